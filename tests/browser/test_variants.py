"""Whole games of the other naval presets, each by one kind of input, and each reloaded on the way."""

import re

import pytest
from playwright.sync_api import expect

from fleetfire.games.catalog import LAYOUTS
from tests.browser.player import ENEMY, OWN
from tests.browser.rival import Sparring


def layout(game, name):
    return next(layout.fleet for layout in LAYOUTS[game] if layout.name == name)


def hexadecimal(cell):
    return f"{ord(cell[0]) - ord('A'):X}x{int(cell[1:]) - 1:X}"


def reload_and_find_all_as_it_was(player):
    assert player.has_turn()
    before = player.board(ENEMY), player.board(OWN)
    player.page.reload()
    assert player.has_turn()
    assert (player.board(ENEMY), player.board(OWN)) == before


def replay_ends_as_the_game_did(player):
    expect(player.page.get_by_text("checked both fleets")).to_be_visible()
    played = player.board(ENEMY), player.board(OWN)
    player.act(player.page.get_by_role("link", name="Replay"))
    player.press("Last move")
    player.waits_for("Heron wins")
    assert (player.board("Gull's fleet"), player.board("Heron's fleet")) == played


def test_streak_by_touch_alone(new_player):
    player = new_player(phone=True)
    with Sparring(player, "streak") as rival:
        player.press("Shuffle")
        player.press("Ready")
        for cell in rival.fleet[0].cells:
            player.fire(cell)
        assert player.ships(ENEMY) == {"Battleship": rival.fleet[0].cells}
        assert list(player.board(ENEMY).values()).count("no ship can be here") == 14
        player.sees("9 afloat")
        reload_and_find_all_as_it_was(player)
        for cell in rival.cells[4:]:
            player.fire(cell)
        player.waits_for("You win!")

    shooters = [frame["seat"] for frame in player.received if frame["type"] == "FIRED"]
    assert shooters[-16:] == ["host"] * 16


def test_xl_by_keyboard_alone(player):
    coast = layout("xl", "coast")
    with Sparring(player, "xl", targets=coast[0].cells) as rival:
        player.tab_to(player.page.get_by_label("Layout"))
        player.keys("ArrowDown")
        assert player.ships()["Angle"] == [hexadecimal(cell) for cell in coast[1].cells]
        player.tab_to(player.button("Ready"))
        player.keys("Enter")

        assert player.has_turn()
        # Straight after Ready, an Enter would be taken for the second half of a double one.
        player.keys("Home", "Enter", "ArrowRight", "Enter", "Enter", "PageDown", "Enter", "Tab", "Enter")
        player.outcome("Fx1")
        assert player.fired() == [["A1", "P2"]]
        reload_and_find_all_as_it_was(player)

        field = player.page.get_by_label("Cell to fire at")
        player.tab_to(field)
        for lost, ship in enumerate(rival.fleet):
            cells = [hexadecimal(cell) for cell in ship.cells if cell not in ("A1", "P2")]
            shots = 5 - lost
            for salvo in (cells[start : start + shots] for start in range(0, len(cells), shots)):
                expect(field).to_be_focused()
                player.type_cells(" ".join(salvo).lower())
                if len(salvo) < shots:
                    player.sees(f"Fire {len(salvo)} of {shots}")
                    player.keys("Enter")
                player.outcome(salvo[-1])
        player.waits_for("You win!")
        expect(player.cell(OWN, hexadecimal(coast[0].cells[0]))).to_have_accessible_name(re.compile("sunk"))
        replay_ends_as_the_game_did(player)


def test_arsenal_by_mouse(player):
    with Sparring(player, "arsenal") as rival:
        prices, carrier = rival.rules.prices, rival.fleet[0].cells
        player.press("Ready")
        player.page.get_by_label(f"Incendiary, costs {prices.incendiary}").check()
        assert player.fire(carrier[0]) == "burning"
        assert player.board(ENEMY)[carrier[1]] == "fire spreads here next"

        player.page.get_by_label(f"Bomb, costs {prices.bomb}").check()
        player.cell(ENEMY, "J1").hover()
        expect(player.page.locator(".blast")).to_have_attribute("d", re.compile("^(M[^M]+){4}$"))
        player.fire("J1")
        assert [player.outcome(cell) for cell in ("I1", "I2", "J2", carrier[1])] == ["miss"] * 3 + ["burning"]
        expect(player.page.get_by_label("Gun, costs 1")).to_be_checked()
        reload_and_find_all_as_it_was(player)
        player.sees(f"{rival.rules.ammo - prices.bomb - prices.incendiary} ammo")

        for cell in rival.cells[len(carrier) :]:
            player.fire(cell)
        player.waits_for("You win!")
        replay_ends_as_the_game_did(player)


@pytest.mark.parametrize(
    ("announce", "answer", "score"), [("sunk", "sunk", "1 afloat"), ("hit", "hit", "1 of 3 hit")]
)
def test_browser_tells_no_more_of_a_sinking_than_the_rules_ask(player, announce, answer, score):
    fleet = [{"ship": "RAFT", "shape": ["*"]}, {"ship": "BOAT", "shape": ["**"]}]
    with Sparring(player, "classic", rules={"size": 5, "fleet": fleet, "announce": announce}) as rival:
        player.waits_for("Place your fleet")
        rival.targets = player.ships()["Raft"]
        player.press("Ready")
        assert player.fire(rival.cells[0]) == answer
        player.sees(score)
        for cell in rival.cells[1:]:
            player.fire(cell)
        player.waits_for("You win!")

    first_report = next(frame for frame in player.sent if frame["type"] == "REPORT")
    assert [(told["outcome"], told.get("ship")) for told in first_report["results"]] == [
        (answer.upper(), None)
    ]
