"""The chaos benchmark in short, and proof that its checker and its stopwatch can fail."""

import json
from copy import deepcopy

import pytest

from benchmarks.chaos.checker import Harm, check
from benchmarks.chaos.evidence import Blow, Evidence, Frame, GameTape, SocketTape
from benchmarks.chaos.faults import Fault
from benchmarks.chaos.report import judge
from benchmarks.chaos.run import Plan, run

FAULTS = [
    Fault("gateway", "SIGKILL", for_good=True),
    Fault("rooms", "SIGKILL", for_good=True),
    Fault("ai", "SIGTERM", for_good=True),
    Fault("nats-leader", "SIGKILL", for_good=True),
]


@pytest.fixture(scope="module")
def evidence(tmp_path_factory):
    # A long clock, since on a crowded machine these players really can be slow.
    plan = Plan(tables=8, faults=FAULTS, seed=1, pause_seconds=0.1, clock_seconds=20)
    return run(plan, tmp_path_factory.mktemp("chaos"))


class Forgery:
    """A copy of one real game between two players, and one of the host's shots in it."""

    def __init__(self, evidence):
        games = [game for game in evidence.games if len(game.seats) == 2]
        self.game = deepcopy(max(games, key=lambda game: len(evidence.log[game.code])))
        self.records = deepcopy(evidence.log[self.game.code])
        self.record = next(r for r in self.records if r["events"] and r["events"][0]["type"] == "FIRED")
        self.shot = self.record["events"][0]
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
    assert check(evidence) == []
    assert len(evidence.blows) == len(FAULTS)
    assert {len(game.seats) for game in evidence.games} == {1, 2}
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
    events = [event for record in forgery.records for event in record["events"]]
    next(event for event in events if event["type"] == "FINISHED")["reason"] = "timed_out"
    assert {Harm.TIMED_OUT, Harm.GAME_LOST} <= forgery.harms()


def test_checker_catches_a_room_that_has_vanished(forgery):
    forgery.records.clear()
    assert {Harm.GAME_LOST, Harm.MOVE_LOST} <= forgery.harms()


def test_wait_lasts_until_the_slower_player_has_the_move_and_leaves_out_the_pause():
    def tape(*times):
        moves = [json.dumps({"type": "FIRED", "n": n, "id": n}) for n in (1, 2)]
        return [SocketTape([Frame(0, "{}")], list(map(Frame, times, moves)))]

    game = GameTape("ABC234", {"host": tape(1, 2), "guest": tape(1, 5.5)}, ended=20)
    report = judge(Evidence([game], [Blow("rooms", "SIGKILL", 1.5, 10)], {}, 1), least_games=2)
    assert "SIGKILL to rooms: p99 3.50 s, over 3 s." in report.misses
    assert "Only 1 games were under way at one point, not 2." in report.misses
