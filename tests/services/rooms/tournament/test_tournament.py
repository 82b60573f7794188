"""The pure tournament, with results made up by chance."""

from collections import Counter
from itertools import combinations, count
from random import Random

import pytest

from fleetfire.games.catalog import PRESETS
from fleetfire.server.refusal import Refusal
from fleetfire.server.rpc import tournament_orders as orders
from fleetfire_rooms.tournament import progress
from fleetfire_rooms.tournament.orders import obey
from fleetfire_rooms.tournament.standings import standings
from fleetfire_rooms.tournament.state import Moment, Terms, TournamentState

NO_SHOW_MS, KEPT_MS = 120_000, 10**9


class Club:
    def __init__(self, form, names, seed=0):
        rules = PRESETS["line"].model_dump_json()
        terms = Terms("ABCDEF", "organiser", 1, "Cup", "line", rules, form, 60_000, NO_SHOW_MS, KEPT_MS)
        self.state, self.now, self.rng, self._rooms = TournamentState(terms, [], []), 1, Random(seed), count()
        for name in names:
            self.enter(name)
        self.order(orders.Start())

    @property
    def moment(self):
        return Moment(self.now, self.rng)

    def order(self, order, token="organiser"):
        self.state = obey(self.state, order, token, self.moment)
        for match in self.state.under_way:
            if match.room is None:
                self.state = progress.note_room(self.state, match.id, match.attempt, f"R{next(self._rooms)}")

    def enter(self, name):
        self.order(orders.Admit(name, name, "person"), None)

    def ready(self, *names):
        for name in names:
            self.order(orders.SetReady(True), name)

    def id_of(self, name):
        return self.state.holder_of(name).id

    def finish(self, match, result):
        self.state = progress.note_results(self.state, {match.room: result}, self.moment)

    def beat(self, winner, loser):
        self.ready(winner, loser)
        match = self.state.game_of(self.id_of(winner))
        self.finish(match, "host" if match.seats[0] == self.id_of(winner) else "guest")
        return match

    def wait(self, ms, back_by=0):
        self.now += ms
        self.state = progress.tick(self.state, Moment(self.now, self.rng, back_by))

    def table(self):
        return {row.name: (row.rank, row.played, row.points) for row in standings(self.state)}

    def play_out(self, results):
        """Returns the seats of each game that was played."""
        games = []
        self.ready(*(entrant.name for entrant in self.state.entrants))
        while self.state.phase == "playing":
            busy = [side for match in self.state.under_way for side in match.sides]
            assert len(busy) == len(set(busy)) > 0
            match = self.rng.choice(self.state.under_way)
            games.append(match.seats)
            self.finish(match, self.rng.choice(results))
            due = {side for m in self.state.matches if m.is_due for side in m.sides}
            woken = due if self.state.is_knockout else match.sides
            self.ready(*(self.state.entrant(side).name for side in woken))
        return games


@pytest.mark.parametrize("size", range(2, 33))
def test_each_pair_meets_once_and_first_moves_are_even(size):
    club = Club("round_robin", [f"P{n}" for n in range(size)], seed=size)
    games = club.play_out(["host", "guest", "draw"])
    ids = [entrant.id for entrant in club.state.entrants]
    assert sorted(tuple(sorted(game)) for game in games) == list(combinations(ids, 2))
    firsts = Counter(host for host, _ in games)
    assert all(abs(2 * firsts[each] - (size - 1)) <= 1 for each in ids)
    assert sum(row.points for row in standings(club.state)) == len(games)


@pytest.mark.parametrize("size", range(2, 33))
def test_a_knockout_has_one_winner_who_never_lost(size):
    club = Club("knockout", [f"P{n}" for n in range(size)], seed=size)
    club.play_out(["host", "guest", "draw", "void", "lost"])
    winner, *others = standings(club.state)
    assert (winner.rank, winner.lost) == (1, 0)
    assert all(row.rank > 1 and row.lost == 1 for row in others)
    assert sum(match.decision != "bye" for match in club.state.matches) == size - 1


def test_a_result_that_is_told_twice_counts_once_and_not_for_the_game_played_in_its_place():
    club = Club("round_robin", "AB")
    first = club.beat("A", "B")
    club.finish(first, "draw")
    assert club.table() == {"A": (1, 1, 1), "B": (2, 1, 0)}
    finished = club.state
    club.order(orders.ReplayMatch(first.id, "key"))
    assert (finished.phase, finished.matches[0].decision) == ("finished", "played")
    club.ready("A", "B")
    club.order(orders.ReplayMatch(first.id, "key"))
    club.finish(first, "host")
    assert [match.games for match in club.state.under_way] == [("R0", "R1")]


def test_the_absent_lose_only_once_the_rest_have_finished_and_never_through_an_outage():
    club = Club("round_robin", "ABXY")
    club.ready("A", "B")
    club.wait(10 * NO_SHOW_MS)
    assert not any(match.decision for match in club.state.matches)
    club.beat("A", "B")
    club.ready("A", "B")
    club.wait(NO_SHOW_MS, back_by=club.now + NO_SHOW_MS + 1)
    assert club.state.phase == "playing"
    club.wait(1)
    assert club.table() == {"A": (1, 3, 3), "B": (2, 3, 2), "X": (3, 3, 0), "Y": (3, 3, 0)}


@pytest.mark.parametrize("form", ["round_robin", "knockout"])
@pytest.mark.parametrize("waiter", "AB")
def test_one_whose_phone_locks_while_waiting_still_beats_one_who_never_came(form, waiter):
    club = Club(form, "AB")
    club.ready(waiter)
    club.order(orders.SetReady(False), waiter)
    club.wait(NO_SHOW_MS)
    assert club.table()[waiter] == (1, 1, 1)


def test_a_knockout_that_nobody_comes_to_still_ends_and_then_expires():
    club = Club("knockout", "ABCDE")
    for _ in range(3):
        club.wait(NO_SHOW_MS)
    assert [row.rank for row in standings(club.state)].count(1) == 1
    assert (club.state.phase, club.state.is_gone(club.now)) == ("finished", False)
    club.wait(KEPT_MS)
    assert club.state.is_gone(club.now)


def test_equal_points_are_split_by_the_games_between_those_entrants():
    club = Club("round_robin", "ABCD")
    for winner, loser in ("BA", "AC", "AD", "BC", "DB", "CD"):
        club.beat(winner, loser)
    assert list(club.table()) == list("BACD")
    assert [rank for rank, _, _ in club.table().values()] == [1, 2, 3, 4]


def test_late_comers_and_withdrawals():
    club = Club("round_robin", "ABC")
    club.beat("A", "B")
    club.enter("L")
    club.order(orders.Remove(club.id_of("C")))
    club.ready("A", "L")
    club.order(orders.Remove(club.id_of("A")), "A")
    assert club.state.to_close == ("R1",)
    club.beat("L", "B")
    assert club.table() == {"L": (1, 2, 2), "A": (2, 2, 1), "B": (3, 2, 0)}
    with pytest.raises(Refusal, match="has begun"):
        Club("knockout", "AB").enter("L")


def test_a_knockouts_result_can_be_corrected_until_its_winner_plays_on():
    club = Club("knockout", "ABC")
    _, semi, _ = club.state.matches
    wrong, right = semi.sides
    club.order(orders.SettleMatch(semi.id, wrong))
    club.order(orders.SettleMatch(semi.id, right))
    assert club.state.matches[-1].sides[1] == right
    club.ready(*"ABC")
    with pytest.raises(Refusal, match="played on"):
        club.order(orders.SettleMatch(semi.id, wrong))


@pytest.mark.parametrize(
    "order",
    [
        *(orders.Start(), orders.End(), orders.Discard(), orders.Remove(2), orders.SettleMatch(3, 1)),
        *(orders.ReplayMatch(3, "key"), orders.Admit("hash", "AI", "ai", "easy", "token")),
    ],
)
def test_an_entrant_cannot_give_the_organisers_orders(order):
    with pytest.raises(Refusal, match="Only the organiser"):
        Club("round_robin", "AB").order(order, "A")
