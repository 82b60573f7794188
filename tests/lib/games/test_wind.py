"""Wind, islands and joined edges, against the referee."""

from collections import Counter
from random import Random

import pytest
from msgspec.structs import replace

from fleetfire.games.board import DIRECTIONS
from fleetfire.games.catalog import PRESETS, resolve_rules
from fleetfire.games.errors import Illegal, Malformed
from fleetfire.games.facts import Gust
from fleetfire.games.moves import PlacedShip, Reveal
from fleetfire.games.naval.fleet import Defence, check_fleet
from fleetfire.games.naval.wind import forecast_after
from fleetfire.games.seats import SEATS
from fleetfire.strategies.levels import opening_view
from tests.lib.games.examples import SALT
from tests.lib.games.table import Table

BOATS = [{"ship": "BOAT", "shape": ["**"]}]


def boat(cells):
    return [PlacedShip(ship="BOAT", cells=cells.split())]


def easterly(cells="C1 C2", **changes):
    """Both boats lie on `cells`, and a gust follows each pair of shots. The first is to the east."""
    table = Table(
        resolve_rules("storm", {"size": 5, "fleet": BOATS, "wind": {"every": 1, "gusts": 2}} | changes)
    )
    table.position = replace(table.position, forecast="east")
    return table.place(boat(cells), boat(cells))


def gusts_of(table):
    return [fact for fact, _ in table.history if isinstance(fact, Gust)]


def play_at_random(rules, seed):
    """Each seat fires by its view, which so must agree with the referee on what is open and what burns."""
    rng, table = Random(seed), Table(rules, seed=seed)
    views = {seat: opening_view(rules, seat, forecast=table.position.forecast) for seat in SEATS}
    table.place_at_random(rng)
    told = 0
    while not table.verdict:
        for fact, awaited in table.history[told:]:
            views = {seat: view.after(fact, awaited) for seat, view in views.items()}
            if isinstance(fact, Gust):
                for defence in table.defences.values():
                    check_fleet(rules, defence.fleet)
        told, view = len(table.history), views[table.awaited.seats[0]]
        # Beside its hits, so that games are short.
        near = rules.board.cells(rules.board.with_sides(view.hit_mask) & view.unused_mask)
        spread = rules.board.cells(rules.board.with_sides(view.burning_mask) & view.unused_mask)
        weapon, aim = rng.choice(view.weapons), rng.choice(near or view.unused)
        fired = table.fire(aim, weapon)
        assert weapon == "bomb" or set(fired.cells) == {aim, *spread}
        table.report()
    return table


def test_gust_follows_both_seats_turns_and_opens_misses_but_not_hits():
    table = easterly().shoot("C3")
    assert not gusts_of(table)
    table.shoot("C1")
    (_, before), (gust, after) = table.history[-2:]
    assert (before, gust.toward, after.action) == (None, "east", "FIRE")
    table.fire("C3")
    assert table.report().results[0].outcome == "HIT"
    with pytest.raises(Illegal, match="already fired at C1"):
        table.fire("C1")
    table.shoot("A1", "A1", "A2", "A2")
    assert [each.forecast is None for each in gusts_of(table)] == [False, True]


def test_shot_that_ends_the_round_brings_no_gust():
    table = easterly(salvo=2).shoot("A1", "C1 C2")
    assert (table.verdict.winner, gusts_of(table)) == ("guest", [])


def test_forecast_holds_half_of_the_time_and_never_turns_about():
    rng = Random(1)
    counts = Counter(forecast_after("north", rng) for _ in range(4000))
    assert counts == pytest.approx({"north": 2000, "east": 1000, "west": 1000}, rel=0.1)


@pytest.mark.parametrize(
    ("shots", "lie"),
    [
        pytest.param(("A1", "C1"), "HIT", id="does not drift"),
        pytest.param(("C1", "C3"), "HIT", id="drifts at anchor"),
        pytest.param(("A1", "C3"), "MISS", id="dodges a shot"),
    ],
)
def test_liar_fails_the_audit(shots, lie):
    table = easterly().shoot(shots[0], "A1")
    table.fire(shots[1])
    table.report(lie)
    assert (table.audit("host"), table.audit("guest")) == (True, False)


def test_dodged_shot_is_caught_though_a_gust_has_swept_it_away():
    table = easterly()
    table.fire("C1")
    table.report("MISS")
    assert not table.shoot("A1").audit("guest")


def test_fleet_is_beaten_where_it_has_drifted_to():
    table = easterly(salvo=2).shoot("A1", "A1")
    table.fire("C2 C3")
    assert table.referee.is_beaten(table.position, "guest", Reveal(salt=SALT, fleet=boat("C1 C2")))


def test_no_ship_shot_or_bomb_lands_on_an_island():
    table = easterly(islands=["A2"], ammo=50)
    with pytest.raises(Illegal, match="BOAT lies on an island"):
        check_fleet(table.rules, boat("A1 A2"))
    with pytest.raises(Malformed, match="A2 is an island"):
        table.fire("A2")
    assert table.fire("A1", "bomb").cells == ["A1", "B1", "B2"]


def test_ships_bombs_and_drift_pass_over_joined_edges():
    table = easterly("C1 C5", wrap=True, ammo=50)
    assert set(table.fire("A1", "bomb").cells) == {row + column for row in "EAB" for column in "512"}
    defence = Defence(table.rules, boat("C4 C5"))
    defence.drift("east")
    assert defence.fleet == boat("C1 C5")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"islands": ["K1"]}, "The island K1 is off the board"),
        ({"islands": PRESETS["classic"].board.names[:26]}, "26 islands are more than a quarter"),
        ({"size": 5, "islands": ["A1", "B2", "C3", "D4", "E5"]}, "CARRIER does not fit"),
        ({"wind": {"every": 0, "gusts": 1}}, "wind.every"),
    ],
)
def test_rules_that_cannot_be_played_are_refused_by_name(changes, cause):
    with pytest.raises(Malformed, match=cause):
        resolve_rules("classic", changes)


def test_rule_that_changes_nothing_is_left_out():
    plain = resolve_rules("classic", {"columns": 10, "islands": [], "wrap": False, "wind": None})
    assert plain.model_dump_json() == PRESETS["classic"].model_dump_json()


@pytest.mark.parametrize("seed", range(60))
def test_under_any_mix_of_rules_fleets_stay_legal_and_an_honest_game_ends_and_passes(seed):
    rng = Random(seed)
    changes = {
        "size": 6,
        "columns": rng.randint(6, 8),
        "islands": rng.sample(["A1", "B3", "C5", "E2", "F6"], rng.randint(0, 3)),
        "fleet": [*BOATS, {"ship": "TUG", "shape": ["**", "*."]}, {"ship": "RAFT", "shape": ["*"]}],
        "wrap": rng.random() < 0.5,
        "touching": rng.random() < 0.5,
        "again": rng.choice(["never", "hit"]),
        "ammo": rng.choice([None, 200]),
        "wind": {"every": rng.randint(1, 3), "gusts": rng.randint(1, 30)},
    }
    table = play_at_random(resolve_rules("classic", changes), seed)
    assert table.verdict.reason in ("sunk", "out_of_ammo")
    assert all(map(table.audit, SEATS))
    assert {gust.toward for gust in gusts_of(table)} <= set(DIRECTIONS)
