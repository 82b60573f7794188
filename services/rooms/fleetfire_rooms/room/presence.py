"""Sockets coming and going: who holds each seat, and which gateways must hear of the room."""

from msgspec import json
from msgspec.structs import replace

from fleetfire.clock import MINUTE_MS, Millis
from fleetfire.games.seats import Seat
from fleetfire.protocol.events import Away, Back, Extended, Left
from fleetfire.server.refusal import Refusal
from fleetfire.server.rpc.messages import Attach, Detach, Sync
from fleetfire_rooms.room.change import Change, Outcome, unchanged
from fleetfire_rooms.room.context import DOUBTFUL_MS, MAX_CONNECTS, Context
from fleetfire_rooms.room.endings import depart
from fleetfire_rooms.room.seating import require_open
from fleetfire_rooms.room.state import Connection, Player, Room
from fleetfire_rooms.room.waits import with_clock_restarted

# A connection that is dated further ahead than this was dated by another clock than ours.
AHEAD_MS = 1000
# An event that a gateway has not had after this long was lost, and is not merely on its way.
LATE_MS = 1000


def attach(room: Room, seat: Seat, gateway: str, hello: Attach, context: Context) -> Outcome:
    require_open(room)
    player, now = room.player(seat), context.now
    held = player.connection
    if held and held.is_same(gateway, hello.connection):
        return unchanged(room)
    if held:
        _refuse_if_late(held, gateway, hello, now)
    recent = tuple(at for at in player.recent_connects if at > now - MINUTE_MS)
    if len(recent) >= context.policy.connects_per_minute or player.connects >= MAX_CONNECTS:
        raise Refusal("rate-limited", "This seat has reconnected too often.", limit="seat_connects")

    change = Change(room, context)
    change.update_player(
        seat,
        connection=Connection(gateway, hello.connection, hello.at, hello.client, hello.attempt),
        absent_since=None,
        recent_connects=(*recent, now),
        connects=player.connects + 1,
    )
    was_told_away = held or (room.setup.has_visiting_ai and not player.bot)
    if was_told_away and not player.present:
        change.tell(Back(seat=seat))
    elif held and _has_faltered(held.gateway, room, context) and _restart_clock(change, seat):
        change.tell(Extended())
    return change.outcome()


def watch(room: Room, gateway: str, hello: Attach) -> Outcome:
    require_open(room)
    if hello.token_hash is not None:
        raise Refusal("bad-token", "That token is not for a seat in this room.")
    if not room.setup.watchable:
        raise Refusal("bad-token", "This room cannot be watched.")
    return unchanged(_with_watcher(room, gateway))


def detach(room: Room, gateway: str, request: Detach, context: Context) -> Outcome:
    change = Change(room, context)
    for seat, player in room.players.items():
        if not room.closed and player.connection and holder(room, seat, gateway, request.connection):
            change.update_player(seat, connection=replace(player.connection, closed=True))
            if player.present:
                lose_socket(
                    change, seat, our_fault=request.our_fault or _has_faltered(gateway, room, context)
                )
    return change.outcome()


def sync(room: Room, gateway: str, request: Sync, context: Context) -> Outcome:
    """Take back the sockets of a gateway that had been given up for silent."""
    if room.closed:
        return unchanged(room)
    change = Change(_with_watcher(room, gateway) if request.has_spectators else room, context)
    for seat, number in request.seats:
        if holder(room, seat, gateway, number):
            note_presence(change, seat)
    return change.outcome()


def seats_behind(room: Room, gateway: str, request: Sync, events: list[str], now: Millis) -> list[Seat]:
    """The awaited seats whose clocks have run without their knowing. `events` end at the room's head."""
    wait = room.wait
    if wait is None or now - wait.since < LATE_MS:
        return []
    return [
        seat
        for seat, number in request.seats
        if seat in wait.seats
        and holder(room, seat, gateway, number)
        and (seen := request.seen.get(number, room.head)) < room.head
        and json.decode(events[seen - room.head])["at"] <= wait.since
    ]


def make_up_for_delay(room: Room, seats: list[Seat], context: Context) -> Outcome:
    change = Change(room, context)
    # Another copy of the request may have done it.
    is_old = room.wait is not None and context.now - room.wait.since >= LATE_MS
    if is_old and not room.closed and any(_restart_clock(change, seat) for seat in seats):
        change.tell(Extended())
    return change.outcome()


def holder(room: Room, seat: Seat, gateway: str, number: int) -> Player | None:
    """The seat's player, if this connection is the one that holds the seat."""
    player = room.host if seat == "host" else room.guest
    held = player.connection if player else None
    return player if held and not held.closed and held.is_same(gateway, number) else None


def note_presence(change: Change, seat: Seat) -> None:
    if not change.room.player(seat).present:
        change.update_player(seat, absent_since=None)
        change.tell(Back(seat=seat))


def lose_socket(change: Change, seat: Seat, *, our_fault: bool) -> None:
    if change.room.player(seat).speaks_v1:
        change.tell(Left(seat=seat))
        depart(change, seat, "left")
        return
    change.update_player(seat, absent_since=change.now)
    if our_fault:
        # Noticing, and finding a gateway that works, may take longer than a short clock.
        _restart_clock(change, seat, least=change.context.policy.recovery)
    change.tell(Away(seat=seat))


def _has_faltered(gateway: str, room: Room, context: Context) -> bool:
    """Whether it is missing its heartbeats, or has missed some since the present wait began."""
    contact = context.gateways.get(gateway)
    has_woken = contact is not None and room.wait is not None and contact.since > room.wait.since
    return has_woken or context.quiet_for(gateway) > DOUBTFUL_MS


def _restart_clock(change: Change, seat: Seat, *, least: Millis = 0) -> bool:
    before = change.room
    if before.wait and seat in before.wait.seats:
        change.room = with_clock_restarted(before, change.now, not_before=change.now + least)
    return change.room is not before


def _refuse_if_late(held: Connection, gateway: str, hello: Attach, now: Millis) -> None:
    """A HELLO that was held up on its way must not unseat the socket that has replaced it."""
    same_client = hello.client is not None and hello.client == held.client
    if same_client and hello.attempt is not None and held.attempt is not None:
        if hello.attempt < held.attempt:
            raise Refusal("replaced", "A newer connection holds this seat.")
        return
    # A gateway numbers its sockets in order. Two gateways share a clock, to within the time that a message
    # takes. No margin is given: a newer socket that is refused in error connects again, and an unseated one
    # does not.
    if gateway == held.gateway:
        is_late = hello.connection < held.number
    else:
        is_late = hello.at < held.at <= now + AHEAD_MS
    if is_late:
        raise Refusal("unavailable", "This connection took too long to arrive.")


def _with_watcher(room: Room, gateway: str) -> Room:
    return room if gateway in room.watchers else replace(room, watchers=(*room.watchers, gateway))
