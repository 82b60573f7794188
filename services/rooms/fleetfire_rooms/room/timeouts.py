"""When a room's own limits on time run out. The clock on an awaited action is in its `Wait`."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from fleetfire.clock import Millis
from fleetfire.games.seats import SEATS, Seat
from fleetfire.protocol.events import Expiries
from fleetfire_rooms.room.context import Policy
from fleetfire_rooms.room.state import Player, Room

# A stranger who has not connected by then is not coming, and the other should not be kept waiting.
NO_SHOW_MS = 10_000

Kind = Literal["join", "round", "host", "guest", "room", "proof", "no_show"]


class Timeout(NamedTuple):
    kind: Kind
    since: Millis
    due: Millis


def timeouts(room: Room, policy: Policy, *, as_told: bool = False) -> Iterator[Timeout]:
    """`as_told`: a seat that has yet to connect counts as present, since no event will say when it has."""
    limits = _relaxed(room, policy) if room.setup.relaxed else _live(room, policy, as_told)
    for kind, since, duration in limits:
        since = max(since, room.reprieved_at)
        yield Timeout(kind, since, since + duration)


def expiries(room: Room, policy: Policy) -> dict[str, Millis]:
    """The fields of an event's `expires`."""
    latest_first = sorted(timeouts(room, policy, as_told=True), key=lambda timeout: -timeout.due)
    return {kind: due for kind, _, due in latest_first if kind in Expiries.model_fields}


def _relaxed(room: Room, policy: Policy) -> Iterator[tuple[Kind, Millis, Millis]]:
    if not room.full:
        yield "join", room.setup.opened_at, policy.relaxed_join
    elif room.finished_at is not None:
        yield "room", room.finished_at, room.setup.read_ms


def _live(room: Room, policy: Policy, as_told: bool) -> Iterator[tuple[Kind, Millis, Millis]]:
    setup = room.setup
    if room.claim:
        # In place of the lifetime, which must not cut a proof short.
        yield "proof", room.claim.since, setup.read_ms + policy.idle
    else:
        yield "round", room.started_at, policy.lifetime

    if room.host is None:
        yield "room", setup.opened_at, policy.idle
        return
    if room.guest is None:
        if not room.host.speaks_v1:
            yield "join", setup.opened_at, policy.join
        if setup.quick_match and room.host.absent_since is not None:
            # It has sent no link, so nobody is on the way to it.
            yield "no_show", room.host.absent_since, NO_SHOW_MS
        return

    absent = {
        seat: max(_away_since(room, seat, player), room.guest.seated_at)
        for seat, player in room.players.items()
        if not (player.present or player.gone or (as_told and player.connection is None))
    }
    if len(absent) == len(SEATS):
        yield "room", max(absent.values()), policy.idle
    else:
        for seat, since in absent.items():
            yield seat, since, policy.idle
    if absent and room.in_play and not room.has_begun:
        yield "no_show", min(absent.values()), NO_SHOW_MS
    if room.finished_at is not None and (setup.kept or any(p.speaks_v1 for p in room.players.values())):
        yield "room", room.finished_at, policy.handshake


def _away_since(room: Room, seat: Seat, player: Player) -> Millis:
    """While its clock stands still, all of a seat's absences during that wait count as one."""
    since, wait = player.absent_since or 0, room.wait
    if wait is None or wait.paused is None or seat not in wait.seats:
        return since
    return min(since, wait.since + max(room.setup.read_ms - wait.paused, 0))
