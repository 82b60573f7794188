"""Whole games typed into a terminal of 80x24, with no server running."""

import re
import signal
from itertools import cycle

import pytest

from devtools import free_port, wait_until
from tests.cli.play.terminal import KEPT

SPELLINGS = {
    "classic": ["{r}{c}", "{r} {c}", "{c}{r}", "({c},{n})"],
    "streak": ["{r}{c}"],
    "arsenal": ["bomb {r}{c}", "{r}{c} incendiary", *["{r}{c}"] * 100],
    "xl": ["{r}x{c}"],
}


@pytest.mark.parametrize("game", SPELLINGS)
def test_naval_game_is_played_to_its_end(play, game):
    terminal = play("--game", game, "--ai", "hard", FLEETFIRE_AI_DECISION_BUDGET_MS="20")
    terminal.sees(f"Rules of {game}")
    terminal.sees("# ship  o miss  X hit  @ sunk")
    terminal.type("convoy", "")
    spellings, fired = cycle(SPELLINGS[game]), set()
    while terminal.has_turn():
        shots = int(match[1]) if (match := re.search(r"Shot 1 of (\d)", terminal.text)) else 1
        cells = [cell for cell, mark in terminal.sea("Enemy waters").items() if mark == "."][:shots]
        typed = [next(spellings).format(r=r.lower(), c=c, n=ord(r) - 64) for r, c in cells]
        terminal.fire(" ".join(typed), cells[0])
        fired.update(cells)

    terminal.sees(r"(You win!|AI \(hard\) wins\.|Nobody wins\.) .*(fleet|ammunition)")
    enemy = terminal.sea("Enemy waters")
    assert len(enemy) == (256 if game == "xl" else 100)
    assert all(enemy[cell] in "oX@^" for cell in fired)
    terminal.type("no")
    status, lines = terminal.ends()
    assert (status, lines[-1]) == (0, "You have left the room.")
    assert "Enemy waters" in lines[0]


def test_line_is_played_to_its_end_and_again(play):
    terminal = play("--game", "line", "--ai", "easy", "--name", "Heron")
    terminal.sees("Heron vs AI")
    while terminal.has_turn():
        line = terminal.sees(r"^Draw> +two dots such as (\w+) (\w+)")
        terminal.type(f"{line[1]}-{line[2]}".lower())
        terminal.sees(f"You draw {line[1]} to {line[2]}")
        terminal.sees(rf"^(Rematch|Draw> +two dots such as (?!{line[1]} {line[2]}))")
    terminal.sees("drew the last line")
    terminal.type("y")
    terminal.sees("score (1-0|0-1)")
    assert terminal.has_turn()
    terminal.type("end")
    terminal.sees("You surrendered")


def test_mistakes_cost_no_turn_and_the_boards_read_without_colour(play):
    terminal = play(NO_COLOR="1", FLEETFIRE_NATS=f"127.0.0.1:{free_port()}", FLEETFIRE_LOG_LEVEL="debug")
    terminal.type("a1 down", "a2 a5", "j9", "j1", "undo", "c3 across", "e5 v", "j9", "")
    terminal.sees("Cruiser would reach off the board from J9")
    terminal.sees("^Fire at>")
    ships = ["".join(cell) for cell, mark in terminal.sea("Your fleet").items() if mark == "#"]
    assert " ".join(ships) == "A1 A2 A3 A4 A5 B1 C1 C3 C4 C5 D1 E1 E5 F5 G5 J9 J10"

    terminal.fire("b7", ("B", "7"))
    assert terminal.has_turn()
    terminal.type("(7,2)", "k1", "torpedo")
    terminal.sees(r'You have already fired at B7.\nK1 is off the board.*\n"torpedo" is no cell.*\nFire at>')
    assert sum(mark != "." for mark in terminal.sea("Enemy waters").values()) == 1
    assert sum(mark in "oX" for mark in terminal.sea("Your fleet").values()) == 1
    terminal.press("\x1b[A")
    terminal.sees("^Fire at> torpedo$")
    assert not re.search(rb"\x1b\[[\d;]*\b[349]\d[;m]", terminal.output)

    terminal.press("\x03")
    assert terminal.ends() == (130, [KEPT, "Interrupted."])


def test_sea_too_large_for_the_window_scrolls_and_follows_a_resize(play):
    terminal = play("--rule", "size=26")
    terminal.type("coast", "")
    terminal.sees("Enemy waters")
    terminal.sees("PageUp and PageDown show more")
    terminal.press("\x1b[6~" * 4)
    terminal.sees("# ship  o miss")
    terminal.resize(5, 12)
    terminal.sees("^ Your turn$")
    terminal.resize(40, 120)
    terminal.sees("Your fleet .* Enemy waters")
    ship = wait_until(lambda: next((c for c in terminal.screen.buffer[4].values() if c.data == "#"), None))
    assert ship.fg == "green"

    terminal.press("\x04")
    assert terminal.ends() == (1, [KEPT, "fleetfire: The input ended before the game did."])


def test_sea_of_16_with_ammunition_fits_and_termination_gives_the_terminal_back(play):
    terminal = play("--game", "arsenal", "--rule", "size=16")
    terminal.type("coast", "")
    terminal.sees("^Your fleet  5 afloat  ammo 100 +Enemy waters  5 afloat  ammo 100$")
    terminal.sees("^P .* P .*\n# ship")

    terminal.process.send_signal(signal.SIGTERM)
    assert terminal.ends() == (1, [KEPT, "fleetfire: Stopped by a signal."])


def test_legend_with_wind_and_islands_fits_and_goes_with_the_screen(play):
    terminal = play("--game", "storm", "--rule", 'islands=["E5"]')
    legend = "^# ship  o miss  X hit  @ sunk  % island  : drifted  - empty\nsay, end, quit, help$"
    terminal.sees(legend)
    terminal.type("coast", "")
    terminal.sees("Enemy waters")
    terminal.sees(legend)

    terminal.press("\x03")
    terminal.ends()
    assert not re.search("# ship|say, end", terminal.text)
