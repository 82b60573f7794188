"""The client's own commitments, answers and reveals, held against the referee."""

from random import Random

import pytest

from fleetfire.client.secret import Secret, commitment_to
from fleetfire.client.table import Round
from fleetfire.games.catalog import LAYOUTS, PRESETS
from fleetfire.games.facts import Gust
from fleetfire.games.moves import Ready, Report
from fleetfire.games.naval.placement import random_fleet
from fleetfire.games.naval.presets import NAVAL_PRESETS
from fleetfire.games.seats import SEATS, other
from fleetfire.protocol.http import LEVELS
from fleetfire.strategies.budget import UNLIMITED
from fleetfire.strategies.levels import opening_view, strategy_for
from tests.lib.games.table import Table
from tests.lib.games.test_whole_games import any_shot
from tests.thorough import THOROUGH


def play_honestly(game, seed):
    """Most games are shots at random with any weapon, which are quick and strike the most cells."""
    rules, rng = PRESETS[game], Random(seed)
    table, secrets = Table(rules, rng.choice(SEATS)), {}
    for seat in SEATS:
        fleet = rng.choice(LAYOUTS[game]).fleet if rng.random() < 0.1 else random_fleet(rules, rng)
        secrets[seat] = Secret(salt=rng.randbytes(16).hex(), fleet=fleet)
        table.play(seat, Ready(commitment=commitment_to(secrets[seat])))
    strategy = strategy_for(LEVELS[seed % 20], rules) if seed % 20 < len(LEVELS) else None
    views = {seat: opening_view(rules, seat, forecast=table.position.forecast) for seat in SEATS}
    past, told = Round(), 0
    while awaited := table.history[-1][1]:
        (seat,) = awaited.seats
        for fact, then in table.history[told:] if strategy else ():
            views = {owner: view.after(fact, then) for owner, view in views.items()}
        told = len(table.history)
        if awaited.action == "FIRE":
            table.play(seat, strategy(views[seat], rng, UNLIMITED) if strategy else any_shot(table, rng))
            continue
        answers = past.defence(rules, seat, secrets[seat].fleet).answer(awaited.cells)
        past.seas[seat] += table.play(seat, Report(results=answers)).results
        if isinstance(gust := table.history[-1][0], Gust):
            past.note_gust(gust.toward)
    return table, secrets, past.seas


@pytest.mark.timeout(1800 if THOROUGH else 180)
@pytest.mark.parametrize("game", NAVAL_PRESETS)
def test_honest_player_is_never_called_a_cheat(game):
    for seed in range(2000 if THOROUGH else 20):
        table, secrets, seas = play_honestly(game, seed)
        assert all(table.referee.audit(table.position, seat, secrets[seat]) for seat in SEATS), seed
        winner, reason = table.verdict
        assert reason in ("sunk", "out_of_ammo"), seed
        damage = {seat: sum(shot.outcome != "MISS" for shot in seas[seat]) for seat in SEATS}
        assert damage[winner] < damage[other(winner)] if winner else damage["host"] == damage["guest"], seed
