"""Whole games under random rules."""

import msgspec
from hypothesis import given
from hypothesis import strategies as st

from fleetfire.games.moves import Answer, Fire, Report
from fleetfire.games.naval.position import NavalPosition
from fleetfire.games.seats import SEATS, other
from tests.lib.games.examples import playable_rules, rngs, seeded
from tests.lib.games.plain_model import PlainGame, name, point
from tests.lib.games.table import Table, possible_answers


def any_shot(table, rng):
    awaited = table.awaited
    board = table.rules.board
    unused = board.cells(board.water & ~table.position.sea(other(awaited.seats[0])).struck)
    weapon = rng.choice(awaited.weapons or ["gun"])
    count = rng.randint(1, awaited.shots) if weapon == "gun" else 1
    return Fire(cells=rng.sample(unused, count), weapon=weapon)


def play_out(table, rng, answer):
    """`answer` turns the defender's seat and the true answers into those that it gives."""
    while not table.verdict:
        (shooter,) = table.awaited.seats
        defender = other(shooter)
        fired = table.play(shooter, any_shot(table, rng))
        table.play(defender, Report(results=answer(defender, table.defences[defender].answer(fired.cells))))


@seeded(120)
@given(playable_rules(), st.sampled_from(SEATS), rngs)
def test_referee_agrees_with_a_plain_model_on_every_turn_and_on_the_winner(rules, first, rng):
    table = Table(rules, first).place_at_random(rng)
    model = PlainGame(rules, table.fleets, first)
    while not model.verdict():
        awaited = table.awaited
        assert (awaited.action, awaited.seats) == ("FIRE", [model.shooter.seat])
        assert (awaited.shots, awaited.weapons) == (model.shots(), model.weapons())
        shot = any_shot(table, rng)
        fired = table.play(model.shooter.seat, shot)
        struck = model.fire([point(cell) for cell in shot.cells], shot.weapon)
        assert sorted(fired.cells) == sorted(name(*at) for at in struck)
        assert fired.ammo == model.shooter.ammo
        assert (table.awaited.seats, table.awaited.cells) == ([model.target.seat], fired.cells)
        results = table.report().results
        assert [result.cell for result in results] == fired.cells
        assert [(r.outcome, r.ship) for r in results] == model.resolve([point(cell) for cell in fired.cells])
    assert table.verdict == model.verdict()
    assert table.audit("host")
    assert table.audit("guest")


@seeded(120)
@given(playable_rules(), st.floats(0, 0.5), rngs)
def test_audit_fails_exactly_the_seat_that_told_one_lie(rules, temptation, rng):
    table = Table(rules).place_at_random(rng)
    liars = []

    def lie_once(seat, answers):
        if not liars and rng.random() < 0.03 + temptation:
            at = rng.randrange(len(answers))
            answers[at] = rng.choice([answer for answer in possible_answers(rules) if answer != answers[at]])
            liars.append(seat)
        return answers

    play_out(table, rng, lie_once)
    assert [seat for seat in SEATS if not table.audit(seat)] == liars


@seeded(60)
@given(playable_rules(), rngs)
def test_game_ends_whatever_is_answered_and_its_position_can_be_stored(rules, rng):
    table = Table(rules).place_at_random(rng)
    choices = possible_answers(rules) + [Answer(outcome="MISS")] * rng.randrange(100)

    def invent(seat, answers):
        assert msgspec.json.decode(msgspec.json.encode(table.position), type=NavalPosition) == table.position
        return rng.choices(choices, k=len(answers))

    play_out(table, rng, invent)
    assert len(table.history) <= 2 + 4 * rules.size**2
