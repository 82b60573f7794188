"""Whom a room is waiting for, and the clock on that wait."""

from msgspec.structs import replace

from fleetfire.clock import Millis
from fleetfire.games.facts import Action, Next
from fleetfire.games.seats import SEATS, Seat
from fleetfire_rooms.room.state import Room, Wait

# Setting up takes longer than a turn, however short the turn clock is.
LEAST_SETUP_MS = 60_000


def awaited_in(room: Room) -> Next | None:
    if room.finished_at is not None:
        return None
    if room.claim is not None:
        return Next(action="REVEAL", seats=unproven_claimants(room))
    awaited = room.referee.awaited(room.position)
    return awaited if room.full or awaited.action in room.referee.setup_actions else None


def claimants(winner: Seat | None) -> tuple[Seat, ...]:
    return SEATS if winner is None else (winner,)


def unproven_claimants(room: Room) -> list[Seat]:
    assert room.claim is not None
    return [seat for seat in claimants(room.claim.winner) if room.player(seat).honest is None]


def allowance(room: Room, action: Action) -> Millis | None:
    if room.setup.relaxed:
        return room.setup.read_ms if room.full else None
    if is_automatic(room, action):
        return room.setup.read_ms
    if room.setup.turn_ms is None or not room.full:
        return None
    return max(room.setup.turn_ms, LEAST_SETUP_MS if action in room.referee.setup_actions else 0)


def with_wait(room: Room, awaited: Next | None, now: Millis) -> Room:
    """The room with its wait brought up to date: kept, paused, resumed or begun anew."""
    wait = room.wait
    if wait and awaited and wait.action == awaited.action and set(awaited.seats) <= set(wait.seats):
        wait = replace(wait, seats=awaited.seats)
    else:
        room = _charged(room, now)
        if awaited is None:
            return replace(room, wait=None)
        limit = allowance(room, awaited.action)
        wait = Wait(awaited.action, awaited.seats, now, None if limit is None else now + limit)
    if is_automatic(room, wait.action) and not room.setup.relaxed:
        running = any(room.player(seat).present for seat in wait.seats)
        if running and wait.paused is not None:
            wait = replace(wait, deadline=now + wait.paused, paused=None)
        elif not running and wait.deadline is not None:
            wait = replace(wait, deadline=None, paused=max(wait.deadline - now, 0))
    return replace(room, wait=wait)


def with_clock_restarted(room: Room, now: Millis, *, not_before: Millis = 0) -> Room:
    """For time lost through our fault. Nobody is charged for the wait so far, or loses a grace."""
    wait = room.wait
    if wait is None or (limit := allowance(room, wait.action)) is None:
        return room
    deadline = max(now + limit, not_before, wait.deadline or 0)
    return replace(room, wait=Wait(wait.action, wait.seats, now, deadline))


def time_used(room: Room, seat: Seat, now: Millis) -> Millis:
    waiting = now - room.wait.since if room.wait and seat in room.wait.seats else 0
    # The clock may have been set back.
    return room.player(seat).time_used + max(waiting, 0)


def is_automatic(room: Room, action: Action) -> bool:
    """A client does these by itself, so a live room times them only while it is connected."""
    return action == "REVEAL" or action in room.referee.automatic_actions


def _charged(room: Room, now: Millis) -> Room:
    """The room with the wait that is ending added to the time used by those who were awaited."""
    if room.wait is None or room.setup.turn_ms is None or not room.full:
        return room
    charged = {seat: replace(room.player(seat), time_used=time_used(room, seat, now)) for seat in SEATS}
    return replace(room, **charged)
