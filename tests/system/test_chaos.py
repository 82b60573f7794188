"""The chaos benchmark in short, and proof that its checker and its stopwatch can fail."""

import json
from copy import deepcopy

import msgspec
import pytest

from benchmarks.chaos.checker import check
from benchmarks.chaos.evidence import Evidence, Frame, Injection, RecordedGame, RecordedSocket
from benchmarks.chaos.harms import Harm
from benchmarks.chaos.report import judge
from benchmarks.chaos.run import Plan, run
from benchmarks.chaos.schedule import Fault, Kind
from benchmarks.chaos.tally import Tally, tally

FAULTS = [
    Fault("gateway", Kind.SIGKILL, for_good=True),
    Fault("rooms", Kind.SIGKILL, for_good=True),
    Fault("ai", Kind.SIGTERM, for_good=True),
    Fault("nats-leader", Kind.SIGKILL, for_good=True),
]


@pytest.fixture(scope="module")
def evidence(tmp_path_factory):
    # A long clock, since on a crowded machine these players really can be slow.
    plan = Plan(tables=7, faults=FAULTS, seed=1, bots=3, pause_seconds=0.1, clocks=(20,))
    return run(plan, tmp_path_factory.mktemp("chaos"))


class Forgery:
    """A copy of one real game between two players, and one of the host's shots in it."""

    def __init__(self, evidence):
        games = [game for game in evidence.games if len(game.seats) == 2 and not game.returns]
        self.game = deepcopy(max(games, key=lambda game: len(evidence.log[game.code])))
        self.records = deepcopy(evidence.log[self.game.code])
        self.record = next(r for r in self.records if r["events"] and r["events"][0]["type"] == "FIRED")
        self.shot = self.record["events"][0]
        self.result = next(e for r in self.records for e in r["events"] if e["type"] == "FINISHED")
        self.frames, self.place = next(
            (socket.received, place)
            for socket in self.game.seats["guest"]
            for place, frame in enumerate(socket.received)
            if json.loads(frame.text) == self.shot
        )

    def harms(self):
        findings = check(Evidence([self.game], [], {self.game.code: self.records}, 0))
        return {finding.harm for finding in findings}


@pytest.fixture
def forgery(evidence):
    forgery = Forgery(evidence)
    assert forgery.harms() == set()
    return forgery


def test_no_game_and_no_move_is_lost_to_killed_processes(evidence):
    assert check(evidence) == evidence.complaints == []
    assert len(evidence.injections) == len(FAULTS)
    assert {len(game.seats) for game in evidence.games} == {1, 2}
    assert evidence.tournaments
    assert any(len(sockets) > 1 for game in evidence.games for sockets in game.seats.values())


def test_checker_catches_a_move_missing_from_the_log(forgery):
    forgery.records.remove(forgery.record)
    assert Harm.MOVE_LOST in forgery.harms()


def test_checker_catches_a_move_that_was_stored_otherwise_than_it_was_sent(forgery):
    for socket in forgery.game.seats["host"]:
        socket.sent = [Frame(at, text.replace('"cells":["', '"cells":["Z')) for at, text in socket.sent]
    assert forgery.harms() == {Harm.MOVE_LOST}


def test_checker_catches_a_move_stored_twice_under_a_new_number(forgery):
    last = forgery.records[-1]
    twin = forgery.shot | {"n": last["events"][-1]["n"] + 1}
    forgery.records.append({"revision": last["revision"] + 1, "events": [twin]})
    assert forgery.harms() == {Harm.MOVE_DOUBLED}


def test_checker_catches_a_gap_on_a_socket(forgery):
    del forgery.frames[forgery.place]
    assert forgery.harms() == {Harm.GAP}


def test_checker_catches_a_repeat_that_the_client_would_hide(forgery):
    forgery.frames.insert(forgery.place, forgery.frames[forgery.place])
    assert forgery.harms() == {Harm.REPEAT}


def test_checker_catches_a_timeout(forgery):
    forgery.result["reason"] = "timed_out"
    assert {Harm.TIMED_OUT, Harm.GAME_LOST} <= forgery.harms()


def test_checker_catches_a_room_that_has_vanished(forgery):
    forgery.records.clear()
    assert {Harm.GAME_LOST, Harm.MOVE_LOST} <= forgery.harms()


def test_checker_catches_a_second_room_for_one_request(forgery):
    log = {forgery.game.code: forgery.records, "TWIN22": forgery.records}
    assert [finding.harm for finding in check(Evidence([forgery.game], [], log, 0))] == [Harm.GAME_DOUBLED]


def test_checker_catches_a_result_that_is_stored_otherwise_than_it_was_told(forgery):
    forgery.result["winner"] = "guest" if forgery.result["winner"] == "host" else "host"
    assert forgery.harms() == {Harm.RESULT_LOST}


def test_checker_catches_a_second_result(forgery):
    last = forgery.records[-1]["events"]
    last.append(forgery.result | {"n": last[-1]["n"] + 1})
    assert Harm.RESULT_DOUBLED in forgery.harms()


@pytest.mark.parametrize(
    ("plant", "harm"),
    [
        (lambda tournament, log, code: log.pop(code), Harm.GAME_LOST),
        (lambda tournament, log, code: log.update(TWIN22=log[code]), Harm.GAME_DOUBLED),
        (lambda tournament, log, code: tournament["matches"][0].update(winner=None), Harm.RESULT_LOST),
        (lambda tournament, log, code: tournament["matches"][0].update(decision="no_show"), Harm.RESULT_LOST),
        (lambda tournament, log, code: tournament["standings"][0].update(points=0), Harm.RESULT_LOST),
        (lambda tournament, log, code: tournament["standings"][0].update(rank=2), Harm.RESULT_LOST),
        (lambda tournament, log, code: tournament["standings"][0].update(won=3), Harm.RESULT_DOUBLED),
    ],
)
def test_checker_catches_a_tournament_that_differs_from_its_rooms(evidence, plant, harm):
    tournament, log = deepcopy(evidence.tournaments[0]), dict(evidence.log)
    forged = Evidence([], [], log, 0, [tournament, *evidence.tournaments[1:]])
    assert check(forged) == []
    plant(tournament, log, tournament["matches"][0]["games"][0])
    assert harm in {finding.harm for finding in check(forged)}


def test_wait_lasts_until_the_slower_player_has_the_move_and_leaves_out_the_pause():
    def recorded(*times):
        moves = [json.dumps({"type": "FIRED", "n": n, "id": n}) for n in (1, 2)]
        return [RecordedSocket([Frame(0, "{}")], list(map(Frame, times, moves)))]

    game = RecordedGame("ABC234", {"host": recorded(1, 2), "guest": recorded(1, 5.5)}, ended=20)
    figures = tally(Evidence([game], [Injection("rooms", Kind.SIGKILL, 1.5, 10)], {}, 1))
    saved = msgspec.json.decode(msgspec.json.encode(figures), type=Tally)
    report = judge([figures, saved])
    assert "SIGKILL to rooms: p99 3.50 s, over 3 s." in report.misses
    assert "| Faults | 2 |" in report.lines

    game.returns.append(4)
    [fault] = tally(Evidence([game], [Injection("rooms", Kind.SIGKILL, 1.5, 10)], {}, 1)).faults
    assert [stall.seconds for stall in fault.stalls] == [0.5]
