"""The rules of a room and the commands, for a player to read."""

from fleetfire.games.catalog import Rules
from fleetfire.games.naval.rules import NavalRules
from fleetfire.games.naval.shapes import is_straight
from fleetfire.protocol.events import Opened
from fleetfire_cli.play.wording import time_left

COMMANDS = (
    "say TEXT   chat, at any time",
    "end        surrender this round",
    "quit       stop for now without giving up, as Ctrl-C and Ctrl-D do",
    "leave      give the game up, and close the room",
    "log        show earlier messages",
    "board      show the boards again",
)

_SALVOES = {
    1: "One shot a turn.",
    "enemy_ships": "A turn has one shot for each enemy ship afloat.",
    "own_ships": "A turn has one shot for each ship of yours afloat.",
    "desperation": "A turn has one shot, and one more for each ship that you have lost.",
}
_AGAIN = {"never": "", "hit": " A hit earns another turn.", "sunk": " A sinking earns another turn."}


def rules_in_words(rules: Rules) -> list[str]:
    if not isinstance(rules, NavalRules):
        return [
            "Take turns to grow one path. Whoever draws the last line loses.",
            "A line runs straight along a row, a column or a diagonal, at any length.",
            "The first goes anywhere. Each later one starts from an end of the path.",
            "It may not touch or cross the path.",
        ]
    sizes = ", ".join(str(ship.cell_count) for ship in rules.fleet)
    fleet = f"ships of {sizes}" if all(is_straight(s.shape) for s in rules.fleet) else "shaped ships"
    sentences = [
        f"Sink the enemy's {fleet}. {'Ships may touch.' if rules.touching else 'Ships never touch.'}",
        _SALVOES.get(rules.salvo, f"A turn has {rules.salvo} shots.") + _AGAIN[rules.again],
    ]
    if rules.announce == "hit":
        sentences.append("A sinking is reported as a plain hit.")
    if rules.islands:
        sentences.append("No ship or shot goes on an island.")
    if rules.wrap:
        sentences.append("Opposite edges are joined, so a ship may lie across one.")
    if rules.wind:
        sentences.append(
            f"Every {rules.wind.every} turns, {rules.wind.gusts} times in all, a gust moves each unhit ship "
            "one cell, unless it is blocked. Old misses may then hide a ship."
        )
    if rules.ammo is not None:
        sentences += [
            f"You have {rules.ammo} ammo, and a shot costs 1. When both run out, more hits win.",
            f"A bomb ({rules.price('bomb')}) strikes 3x3 cells. An incendiary ({rules.price('incendiary')}) "
            "sets a hit on fire, which spreads with each later shot.",
        ]
    return sentences


def terms(turn_seconds: float | None, *, has_proof: bool) -> list[str]:
    clock = [f"A turn may take {turn_seconds:g} s."] if turn_seconds else []
    return clock + ["Fleets are shown afterwards, to prove fair play."] * has_proof


def limits_in_words(opened: Opened) -> list[str]:
    wait = time_left(opened.read_seconds * 1000)
    if opened.pace == "relaxed":
        return [f"The game waits {wait} for each move. You can quit, and go on later."]
    if not opened.away_seconds:
        return []
    answer = f", or leaves a shot unanswered for {wait}," * isinstance(opened.rules, NavalRules)
    return [f"Whoever is away for {time_left(opened.away_seconds * 1000)}{answer} loses."]
