"""What happens to a room when nobody does anything. An outage of ours is never charged to a player."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from fleetfire.clock import Millis
from fleetfire.games.seats import SEATS, other
from fleetfire.protocol.events import Extended, TimeLimit
from fleetfire_rooms.room.change import Change, Outcome, unchanged
from fleetfire_rooms.room.context import GATEWAY_SILENT_MS, Context, Policy
from fleetfire_rooms.room.endings import close, depart, end_round, fail_claimants
from fleetfire_rooms.room.presence import lose_socket
from fleetfire_rooms.room.state import Room
from fleetfire_rooms.room.timeouts import Kind, timeouts
from fleetfire_rooms.room.waits import allowance, is_automatic, time_used, with_clock_restarted

# The most that slow seating adds to one wait. A player can slow a server down, and must not gain much by it.
MOST_EXTRA_MS = 60_000


class Deadline(NamedTuple):
    due: Millis
    since: Millis
    fire: Callable[[Change], None]
    # It is the clock on an awaited action, which players see. The others are the room's own timeouts.
    is_clock: bool = False


def next_deadline(room: Room, policy: Policy) -> Deadline:
    return min(_deadlines(room, policy), key=lambda deadline: deadline.due)


def is_silent(gateway: str, context: Context) -> bool:
    recovered = context.now >= context.steady_since + context.policy.recovery
    return recovered and context.quiet_for(gateway) >= GATEWAY_SILENT_MS


def expire(room: Room, context: Context) -> Outcome:
    """Give up on silent gateways, and then act on the earliest deadline if it has come."""
    if room.closed:
        return unchanged(room)
    change = Change(room, context)
    _drop_silent_gateways(change)
    if change.room is not room:
        return change.outcome()

    deadline = next_deadline(room, context.policy)
    if deadline.due > context.now:
        return unchanged(room)
    steady_since = context.steady_since
    if deadline.is_clock and _awaits_our_ai(room):
        # The AI moves in time whenever it is running, so this is an outage of ours.
        change.room = with_clock_restarted(
            room, context.now, not_before=context.now + context.policy.recovery
        )
        change.tell(Extended())
        return change.outcome()
    if deadline.is_clock:
        for gateway in _awaited_gateways(room):
            contact = context.gateways.get(gateway)
            if contact is None or contact.last - contact.lag < deadline.due:
                # The move may be on a slow link, or in a dead gateway's hands. Its beats, or silence, tell.
                return unchanged(room)
            steady_since = max(steady_since, contact.since)
    # A wait that an outage interrupted is not over until players have had time to come back.
    back_by = steady_since + context.policy.recovery
    is_interrupted = deadline.since < steady_since and deadline.due < back_by
    if deadline.is_clock and is_interrupted:
        change.room = with_clock_restarted(room, context.now, not_before=back_by)
    elif deadline.is_clock:
        change.room = _with_time_to_get_in(room, context)
    elif is_interrupted:
        change.update(reprieved_at=max(context.now, back_by))
    if change.room is room:
        deadline.fire(change)
    else:
        change.tell(Extended())
    return change.outcome()


def after_restore(room: Room, context: Context) -> Outcome:
    """The time since a backup was taken is an outage, which a replica that kept running has not seen."""
    back_by = context.now + context.policy.recovery
    change = Change(with_clock_restarted(room, context.now, not_before=back_by), context)
    change.update(reprieved_at=back_by)
    change.tell(Extended())
    return change.outcome()


def _deadlines(room: Room, policy: Policy) -> Iterator[Deadline]:
    wait = room.wait
    if wait and wait.deadline is not None:
        yield Deadline(wait.deadline, wait.since, _time_out, is_clock=True)
    for kind, since, due in timeouts(room, policy):
        # A shot that was fired in time may have won, so the round lasts until it is answered.
        if not (kind == "round" and wait and wait.since <= due and is_automatic(room, wait.action)):
            yield Deadline(due, since, _AT_TIMEOUT[kind])


def _awaits_our_ai(room: Room) -> bool:
    assert room.wait is not None
    return any(room.player(seat).bot for seat in room.wait.seats)


def _with_time_to_get_in(room: Room, context: Context) -> Room:
    """The awaited seat may be trying to connect again, and we may be too slow to let it in."""
    wait, now, grace = room.wait, context.now, context.policy.recovery
    assert wait is not None
    deadline = min(now + grace, wait.since + (allowance(room, wait.action) or 0) + MOST_EXTRA_MS)
    if deadline > now and context.may_have_kept_out(max(wait.since, now - grace)):
        return replace(room, wait=replace(wait, deadline=deadline))
    return room


def _awaited_gateways(room: Room) -> list[str]:
    assert room.wait is not None
    players = [room.player(seat) for seat in room.wait.seats]
    return [player.connection.gateway for player in players if player.connection and player.present]


def _drop_silent_gateways(change: Change) -> None:
    silent = {gateway for gateway in change.room.gateways if is_silent(gateway, change.context)}
    if not silent:
        return
    change.update(watchers=tuple(gateway for gateway in change.room.watchers if gateway not in silent))
    for seat, player in change.room.players.items():
        held = player.connection
        if held and held.gateway in silent and player.present and not change.room.closed:
            lose_socket(change, seat, our_fault=True)


def _time_out(change: Change) -> None:
    wait = change.room.wait
    assert wait is not None
    room = change.room
    if room.claim:
        fail_claimants(change)
        return
    limit: TimeLimit = "placing" if room.phase == "placing" else "turn"
    if is_automatic(room, wait.action):
        limit = "answer"
    end_round(change, other(wait.seats[0]) if len(wait.seats) == 1 else None, "timed_out", limit)


def _end_of_life(change: Change) -> None:
    room = change.room
    if room.setup.turn_ms is None or room.phase != "playing":
        close(change, "expired", "lifetime")
        return
    host, guest = (time_used(room, seat, change.now) for seat in SEATS)
    change.update(closing="expired")
    end_round(change, None if host == guest else "host" if host < guest else "guest", "timed_out", "lifetime")


_AT_TIMEOUT: dict[Kind, Callable[[Change], None]] = {
    "join": partial(close, reason="expired", limit="join"),
    "round": _end_of_life,
    "host": partial(depart, seat="host", closing="expired", limit="away"),
    "guest": partial(depart, seat="guest", closing="expired", limit="away"),
    "room": partial(close, reason="expired", limit="away"),
    "proof": fail_claimants,
    "no_show": partial(close, reason="no_show"),
}
