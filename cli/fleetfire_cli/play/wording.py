"""A room's events and state, in sentences."""

from fleetfire import Table
from fleetfire.games.facts import Result
from fleetfire.games.moves import Weapon
from fleetfire.games.seats import Seat, other
from fleetfire.protocol import events
from fleetfire.protocol.events import Event
from fleetfire_cli.play.notation import Notation
from fleetfire_cli.play.text import harmless, shorten
from fleetfire_cli.seated_player import is_closing_match, result_to_tell

# With this, the longest status line still fits 80 columns.
_NAME_COLUMNS = 20

_DOING = {
    "READY": "is placing ships",
    "FIRE": "is aiming",
    "DRAW": "is thinking",
    "REVEAL": "is proving their fleet",
}
_NO_WINNER = {
    "out_of_ammo": "The ammunition ran out with the hits level.",
    "timed_out": "Time ran out.",
    "cheated": "Neither side could prove its answers.",
}
# By the limit on time that ended the round: with a loser, and with none.
_LIMITS = {
    "away": ("{loser} stayed away for too long.", "The game was left alone for too long."),
    "answer": ("{loser} did not answer a shot in time.", "A shot was not answered in time."),
    "placing": ("{loser} did not place a fleet in time.", "Neither fleet was placed in time."),
    "turn": ("{loser} did not move in time.", "A move was not made in time."),
    "proof": ("{loser} did not show the fleet in time.", "The winning fleet was not shown in time."),
    "lifetime": (
        "The round reached its time limit, and {loser} had taken longer.",
        "The round reached its time limit.",
    ),
    "join": ("Nobody joined in time.", "Nobody joined in time."),
}


def ship_name(name: str) -> str:
    return name.replace("_", " ").capitalize()


def minutes_and_seconds(milliseconds: float) -> str:
    minutes, seconds = divmod(max(0, int(milliseconds / 1000)), 60)
    return f"{minutes}:{seconds:02}"


def time_left(milliseconds: float) -> str:
    """A countdown reaches 0:00 only when its time is up."""
    hours = milliseconds / 3_600_000
    if hours < 1.5:
        return minutes_and_seconds(milliseconds + 999)
    return f"{round(hours)} hours" if hours < 48 else f"{round(hours / 24)} days"


def is_awaited_and_away(table: Table, seat: Seat) -> bool:
    """In a relaxed room, whether nothing more can happen until that seat's person is back."""
    if table.opened.pace != "relaxed" or seat not in table.away or table.players[seat].bot:
        return False
    return list(table.next.seats) == [seat] if table.next else other(seat) in table.round.rematch_offers


def name_of(table: Table, seat: Seat) -> str:
    joined = table.players.get(seat)
    name = shorten(harmless(joined.name or ""), _NAME_COLUMNS) if joined else ""
    if seat == table.seat:
        return name or "You"
    if joined and joined.bot and table.opened.quick_match:
        name = f"{shorten(name, _NAME_COLUMNS - 6) or 'Stranger'} (bot)"
    # Messages about the player start with "You", and an opponent's must not.
    if name.lower().split()[:1] == ["you"]:
        return f'"{name}"'
    return name or ("Computer" if joined and joined.bot else "Opponent")


def headline(table: Table, seat: Seat) -> str:
    """What is going on while the player is asked nothing, or how the round ended."""
    rival, awaited = name_of(table, other(seat)), table.next
    if is_closing_match(table):
        return "The room is closing"
    if (result := table.round.result) is not None:
        return {seat: "You win!", None: "Nobody wins."}.get(result.winner, f"{rival} wins.")
    if other(seat) not in table.players:
        return "Waiting for an opponent"
    if other(seat) in table.away and not table.players[other(seat)].bot:
        return f"Waiting for {rival}"
    if awaited is not None and awaited.action == "REPORT":
        return f"{rival} {_DOING['FIRE']}" if seat in awaited.seats else "Shot fired"
    if awaited is None or seat in awaited.seats:
        return "One moment"
    return f"{rival} {_DOING.get(awaited.action, 'is playing')}"


def outcome(table: Table, seat: Seat, result: events.Finished) -> str:
    by_limit = _LIMITS.get(result.limit or "")
    if result.winner is None:
        why = by_limit[1] if by_limit else _NO_WINNER.get(result.reason, "The game was cut short.")
        return f"Nobody wins. {why}"
    rival, won = name_of(table, other(seat)), result.winner == seat
    winner, loser = ("You", rival) if won else (rival, "You")
    why = {
        "sunk": "You sank the whole fleet." if won else "Your whole fleet is sunk.",
        "last_line": f"{loser} drew the last line.",
        "out_of_ammo": f"The ammunition ran out, and {'you' if won else winner} scored more hits.",
        "resigned": f"{loser} surrendered.",
        "timed_out": f"{loser} ran out of time.",
        "abandoned": f"{loser} left the game.",
        "cheated": f"{loser} failed the fair-play check.",
    }.get(result.reason, "The game is over.")
    if by_limit:
        why = by_limit[0].format(loser=loser if won or by_limit[0].startswith("{") else "you")
    return f"You win! {why}" if won else f"{rival} wins. {why}"


def farewell(table: Table, seat: Seat, *, has_rival_left: bool) -> str:
    """Why play has ended, when the player did not end it."""
    if table.closed is None and not has_rival_left:
        return "This room allows no rematch."
    has_met = other(seat) in table.players
    return {
        "left": f"{name_of(table, other(seat))} has left the room.",
        "expired": "The room has expired." if has_met else "Nobody joined in time, so the room has closed.",
        "no_show": "The match fell through, because a player was not there.",
        "operator": "The server's operator closed this room.",
    }.get(table.closed.reason if table.closed else "left", "The room has closed.")


def shot(shooter: str | None, weapon: Weapon | None, results: list[Result], notation: Notation) -> str:
    """`shooter` is None for the player."""
    parts = [
        f"{notation.name(result.cell)} sank {ship_name(result.ship) if result.ship else 'a ship'}"
        for result in results
        if result.outcome == "SUNK"
    ]
    for kind in ("HIT", "MISS"):
        if cells := [result.cell for result in results if result.outcome == kind]:
            parts.append(f"{notation.names(cells)} {kind.lower()}")
    means = {"bomb": " a bomb", "incendiary": " an incendiary"}.get(weapon or "gun", "")
    return f"{f'{shooter} fires' if shooter else 'You fire'}{means}: {'; '.join(parts)}."


def news(table: Table, seat: Seat, event: Event, *, is_past: bool) -> tuple[str, str] | None:
    """The style and the words for any event but a shot. `is_past`: from before this run."""
    rival = name_of(table, other(seat))
    is_own = getattr(event, "seat", None) == seat
    is_relaxed = table.opened.pace == "relaxed"
    if result := result_to_tell(table, event):
        return "good" if result.winner == seat else "bad", outcome(table, seat, result)
    match event:
        case events.Away() | events.Back() if is_past or (is_relaxed and table.players[event.seat].bot):
            return None
        case events.Chatted(text=str(text)):
            return "chat", f"<{name_of(table, event.seat)}> {text}"
        case events.Drew():
            return "", f"{'You draw' if is_own else f'{rival} draws'} {event.start} to {event.end}."
        case events.Started() if event.round > 1:
            return (
                "title",
                f"Round {event.round}. {'You go' if event.first == seat else f'{rival} goes'} first.",
            )
        case events.Extended() if not is_past:
            return "note", "The server was out of service, so the clock has started again."
        case events.RematchOffered() if other(seat) not in table.round.rematch_offers:
            return "note", f"You offer {rival} a rematch."
        case _ if is_own:
            return None
        case events.RematchOffered() if seat not in table.round.rematch_offers:
            return "good", f"{rival} wants a rematch."
        case events.Joined():
            return "good", f"{rival} is in the game." if is_past else f"{rival} is here."
        case events.Readied():
            return "note", f"{rival} has placed a fleet."
        case events.Away():
            return "note", f"{rival} is away." if is_relaxed else f"{rival} has lost the connection."
        case events.Back():
            return "note", f"{rival} is back."
    return None
