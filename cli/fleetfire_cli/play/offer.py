"""Before the screen opens: offering saved games, and agreeing to a new one."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from fleetfire import Server
from fleetfire.client.address import parse_address, room_code_in
from fleetfire.games.catalog import PRESETS
from fleetfire.games.naval.rules import NavalRules
from fleetfire.games.seats import other
from fleetfire_cli.errors import CommandError
from fleetfire_cli.game_plan import GamePlan
from fleetfire_cli.play import briefing
from fleetfire_cli.play.saved_games import OpenGame, SavedGame, still_open
from fleetfire_cli.play.text import harmless

_YOUR_TURN = "Your turn"


def say(line: str) -> None:
    print(harmless(line), flush=True)


def choose_saved(
    plan: GamePlan, games: Sequence[SavedGame], *, is_typed: bool, resume: bool
) -> SavedGame | None:
    """None for a new game. A script is asked nothing."""
    if plan.server is not None and plan.room is not None:
        place = parse_address(plan.server).url, room_code_in(plan.room)
        games = [game for game in games if game.place == place]
    elif not (is_typed or resume):
        return None
    found = sorted(asyncio.run(still_open(games, say)), key=lambda game: _state(game) != _YOUR_TURN)
    if not found:
        if resume:
            raise CommandError("There is no game to go on with.")
        return None
    if resume and (len(found) == 1 or not is_typed):
        return found[0].game
    if plan.room is None:
        return _ask(found, None if resume else "a new game")
    # The host's own link: to go back by, or to let a second person at this computer in.
    is_own_invitation = found[0].room.free_seat and all(game.game.seat_file.saved for game in found)
    if is_typed and (is_own_invitation or len(found) > 1):
        return _ask(found, "the other seat" if is_own_invitation else None)
    return None if is_own_invitation else found[0].game


def agree(plan: GamePlan, url: str, *, is_typed: bool) -> GamePlan:
    """Says what taking the seat commits the player to, and asks for a name if there is none."""
    lines, has_proof = asyncio.run(_terms(plan, url))
    if lines:
        say(" ".join(lines))
    if is_typed and plan.name is None:
        return replace(plan, name=_input("Your name (Enter for none): "))
    if is_typed and has_proof and not plan.quick:
        _input("Enter takes the seat, and Ctrl-C does not: ")
    return plan


def _ask(games: Sequence[OpenGame], otherwise: str | None) -> SavedGame | None:
    by_number = {str(number): game for number, game in enumerate(games, start=1)}
    print("Your games:")
    for number, game in by_number.items():
        print(f"{number:>3}  {_state(game):<12}{harmless(_description(game))}")
    while True:
        typed = _input(f"Type a number to go on{f', or Enter for {otherwise}' if otherwise else ''}: ").strip(
            " ."
        )
        if typed in by_number:
            return by_number[typed].game
        if otherwise and not typed:
            return None


def _state(game: OpenGame) -> str:
    room, saved = game.room, game.game.seat_file.saved
    if saved is None:
        return "Joining"
    if room.free_seat:
        return "Invitation"
    if room.result is not None:
        return {saved.ticket.seat: "You won", None: "Nobody won"}.get(room.result.winner, "You lost")
    if room.next is None:
        # Release 0.1 tells no more.
        return "Finished" if room.phase == "finished" else "Under way"
    return _YOUR_TURN if saved.ticket.seat in room.next.seats else "Their turn"


def _description(game: OpenGame) -> str:
    room, saved, place = game.room, game.game.seat_file.saved, game.game.place
    rival = getattr(room.names, other(saved.ticket.seat) if saved else "host")
    where = f", room {room.room_code} on {place[0].partition('://')[2]}" if place and place[0] else ""
    return f"{room.game}{f' against {rival}' if rival else ''}{where}"


def _input(prompt: str) -> str:
    try:
        return input(prompt)
    except (KeyboardInterrupt, EOFError):
        # The last word gets a line of its own.
        print()
        raise


async def _terms(plan: GamePlan, url: str) -> tuple[list[str], bool]:
    async with Server(url) as server:
        if plan.room is None:
            # Finds a wrong address out before the player has typed a name.
            await server.games()
            has_proof = plan.quick and isinstance(PRESETS[plan.game], NavalRules)
            clock = ["A quick match has a clock."] * plan.quick
            return clock + briefing.terms(None, has_proof=has_proof), has_proof
        room = await server.look_up(plan.room)
    if not room.free_seat:
        raise CommandError("Both seats of that room are taken.")
    has_proof = room.verified and isinstance(room.rules, NavalRules)
    invitation = f"You are invited to {room.game}{f' by {room.names.host}' if room.names.host else ''}."
    pace = ["The game waits while either of you is away."] * (room.pace == "relaxed")
    return [invitation, *pace, *briefing.terms(room.turn_seconds, has_proof=has_proof)], has_proof
