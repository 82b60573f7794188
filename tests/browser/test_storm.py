"""Wind, islands and joined edges together, against the Python library's idea of them."""

from playwright.sync_api import expect

from devtools.waiting import TIMEOUT_SECONDS
from tests.browser.player import ENEMY, OWN
from tests.browser.rival import Sparring

RULES = {
    "size": 5,
    "columns": 6,
    "islands": ["C3"],
    "wrap": True,
    "wind": {"every": 1, "gusts": 3},
    "fleet": [{"ship": "CRUISER", "shape": ["***"]}, {"ship": "TUG", "shape": ["**"]}],
}


def test_verified_game_in_a_storm(new_player):
    player = new_player(phone=True)

    def fire_and_wait_for_gust(cell, gusts):
        player.shoot(cell)
        expect(player.page.get_by_text("A gust blew")).to_have_count(gusts)
        assert player.has_turn()
        assert rival.gusts.acquire(timeout=TIMEOUT_SECONDS)

    fleet = [{"ship": "CRUISER", "cells": ["A1", "A2", "A6"]}, {"ship": "TUG", "cells": ["E4", "E5"]}]
    secret = {"round": 1, "salt": "ab" * 16, "fleet": fleet}
    with Sparring(
        player, "storm", targets=["A1", "B1", "B2", "B3", "B4", "B5", "B6"], rules=RULES, secret=secret
    ) as rival:
        player.sees("First gust: ")
        player.press("Ready")
        assert player.has_turn()
        player.sees("in 1 turn")
        player.act(player.cell(ENEMY, "C3"))
        player.sees("C3 is an island.")

        water = next(cell for cell in rival.rules.board.names if cell not in rival.cells)
        fire_and_wait_for_gust(water, 1)
        assert player.board(ENEMY)[water] in ("unknown", "no ship can be here")
        assert player.board(OWN)["A1"] == "Cruiser, at anchor, hit"
        assert player.ships()["Tug"] != ["E4", "E5"]
        fire_and_wait_for_gust(water, 2)
        before = player.board(ENEMY), player.board(OWN)
        player.page.reload()
        assert player.has_turn()
        assert (player.board(ENEMY), player.board(OWN)) == before

        fire_and_wait_for_gust(next(cell for cell in rival.cells if cell != water), 3)
        player.sees("Calm")
        for cell in rival.cells:
            if not player.board(ENEMY)[cell].endswith(("hit", "sunk")):
                player.fire(cell)
        player.waits_for("You win!")
        player.sees("checked both fleets")

    played = player.board(ENEMY), player.board(OWN)
    player.act(player.page.get_by_role("link", name="Replay"))
    player.press("Last move")
    player.waits_for("Heron wins")
    assert (player.board("Gull's fleet"), player.board("Heron's fleet")) == played
