"""What happens to a room when nobody does anything. An outage of ours is never charged to a player."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from fleetfire.clock import Millis
from fleetfire.games.seats import SEATS, other
from fleetfire.protocol.events import Extended
from fleetfire_rooms.room.change import Change, Outcome, unchanged
from fleetfire_rooms.room.context import Context, Policy
from fleetfire_rooms.room.endings import close, depart, end_round, fail_claimants
from fleetfire_rooms.room.presence import lose_socket
from fleetfire_rooms.room.state import Room
from fleetfire_rooms.room.v1_seats import has_v1_seat
from fleetfire_rooms.room.waits import time_used, with_clock_restarted

# Long enough for a gateway to reconnect to the broker, since its v1 seats end if it is given up.
GATEWAY_SILENT_MS = 10_000
# A stranger who has not connected by then is not coming, and the other should not be kept waiting.
NO_SHOW_MS = 10_000

_close_expired = partial(close, reason="expired")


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
    if deadline.since >= steady_since or deadline.due >= back_by:
        deadline.fire(change)
    elif deadline.is_clock:
        change.room = with_clock_restarted(room, context.now, not_before=back_by)
        change.tell(Extended())
    else:
        change.update(reprieved_at=max(context.now, back_by))
    return change.outcome()


def _deadlines(room: Room, policy: Policy) -> Iterator[Deadline]:
    def after(since: Millis, duration: Millis, fire: Callable[[Change], None]) -> Deadline:
        since = max(since, room.reprieved_at)
        return Deadline(since + duration, since, fire)

    if room.wait and room.wait.deadline is not None:
        yield Deadline(room.wait.deadline, room.wait.since, _time_out, is_clock=True)
    if room.claim:
        # In place of the lifetime, which must not cut a proof short.
        yield after(room.claim.since, room.setup.read_ms + policy.idle, fail_claimants)
    else:
        yield after(room.started_at, policy.lifetime, _end_of_life)

    if room.host is None:
        yield after(room.setup.opened_at, policy.idle, _close_expired)
    elif room.guest is None:
        if not room.host.speaks_v1:
            yield after(room.setup.opened_at, policy.join, _close_expired)
        if room.setup.quick_match and room.host.absent_since is not None:
            # It has sent no link, so nobody is on the way to it.
            yield after(room.host.absent_since, NO_SHOW_MS, partial(close, reason="no_show"))
    else:
        met_at = room.guest.seated_at
        absent = {
            seat: max(player.absent_since, met_at)
            for seat, player in room.players.items()
            if player.absent_since is not None and not player.gone
        }
        if len(absent) == len(SEATS):
            yield after(max(absent.values()), policy.idle, _close_expired)
        else:
            for seat, since in absent.items():
                yield after(since, policy.idle, partial(depart, seat=seat, closing="expired"))
        if room.setup.quick_match and _someone_has_not_shown(room):
            yield after(met_at, NO_SHOW_MS, partial(close, reason="no_show"))
        if room.finished_at is not None and has_v1_seat(room):
            yield after(room.finished_at, policy.handshake, _close_expired)


def _someone_has_not_shown(room: Room) -> bool:
    return any(player.connection is None for player in room.players.values())


def _awaits_our_ai(room: Room) -> bool:
    assert room.wait is not None
    return any(room.player(seat).bot for seat in room.wait.seats)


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
            lose_socket(change, seat, our_fault=True, untold=True)


def _time_out(change: Change) -> None:
    wait = change.room.wait
    assert wait is not None
    if change.room.claim:
        fail_claimants(change)
    else:
        end_round(change, other(wait.seats[0]) if len(wait.seats) == 1 else None, "timed_out")


def _end_of_life(change: Change) -> None:
    room = change.room
    if room.setup.turn_ms is None or room.phase != "playing":
        close(change, "expired")
        return
    host, guest = (time_used(room, seat, change.now) for seat in SEATS)
    change.update(closing="expired")
    end_round(change, None if host == guest else "host" if host < guest else "guest", "timed_out")
