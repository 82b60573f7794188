"""Brings a room's events to its sockets with no gap and no repeat.

Rooms pushes each event once, and a push may be lost or repeated. So each socket's last `n` is noted, and on a
gap the gateway *syncs*: it asks rooms for all that came after that `n`.

A store that is restored from an older copy may lack events that a socket has had, or hold others under their
numbers. So a sync also fetches each socket's last event, to compare. After an outage, a socket gets no event
and gives no command until that is done.
"""

import asyncio
from collections import OrderedDict
from itertools import takewhile
from typing import NamedTuple, Protocol

from fleetfire.clock import Millis
from fleetfire.games.seats import Seat
from fleetfire.protocol.events import is_same_event
from fleetfire.protocol.room_code import RoomCode
from fleetfire.server.refusal import Refusal
from fleetfire.server.rpc.client import RoomsClient
from fleetfire.server.rpc.messages import Push, Sync, Synced, Unseat
from fleetfire.server.tasks import Tasks
from fleetfire_gateway.metrics import SYNCS

# After a replica dies every room asks at once. Moves must not queue behind them.
SYNCS_AT_ONCE = 64
PATIENCE_SECONDS = 5
RETRY_SECONDS = 0.25


class Subscriber(Protocol):
    number: int
    seat: Seat | None
    # The last `n` that it has been given. None until it is attached.
    seen: int | None
    # That event, unless its client had it from another socket.
    latest: str | None
    # The `at` of its `Attach`.
    dated: Millis
    # The count of outages when the room was last known to hold all that it has been given.
    checked: int

    def deliver(self, events: list[str]) -> None: ...

    def turn_away(self, refusal: Refusal) -> None: ...


class _Place(NamedTuple):
    """How far a subscriber had come when rooms was asked. It may go further before the answer."""

    subscriber: Subscriber
    seen: int
    latest: str | None


class Feed:
    """One room's sockets on this gateway."""

    def __init__(self, code: RoomCode, now: float) -> None:
        self.code = code
        self.subscribers: list[Subscriber] = []
        # The newest `n` that the room is known to have.
        self.head = 0
        self.heard_at = now
        self.is_syncing = False
        self.wants_sync = False


class Feeds:
    def __init__(self, rooms: RoomsClient, tasks: Tasks) -> None:
        self._rooms = rooms
        self._tasks = tasks
        # The one that has been quiet for longest is first.
        self._feeds: OrderedDict[RoomCode, Feed] = OrderedDict()
        self._turns = asyncio.Semaphore(SYNCS_AT_ONCE)
        self._now = asyncio.get_running_loop().time()

    def __len__(self) -> int:
        return len(self._feeds)

    def enter(self, code: RoomCode, subscriber: Subscriber) -> None:
        """Call this before asking to attach, so that no push slips between the answer and the subscriber."""
        if code not in self._feeds:
            self._feeds[code] = Feed(code, self._now)
        self._feeds[code].subscribers.append(subscriber)

    def leave(self, code: RoomCode, subscriber: Subscriber) -> None:
        feed = self._feeds.get(code)
        if feed and subscriber in feed.subscribers:
            feed.subscribers.remove(subscriber)
            if not feed.subscribers:
                del self._feeds[code]

    def spectators(self, code: RoomCode) -> int:
        feed = self._feeds.get(code)
        return sum(each.seen is not None and each.seat is None for each in feed.subscribers) if feed else 0

    def receive(self, message: Push | Unseat) -> None:
        if isinstance(message, Push):
            self.offer(message.code, message.head, message.events)
        elif feed := self._feeds.get(message.code):
            for subscriber in tuple(feed.subscribers):
                if subscriber.number == message.connection:
                    subscriber.turn_away(_replaced())

    def offer(self, code: RoomCode, head: int, events: list[str]) -> None:
        """Hand on events that end at `head`, and ask for whatever a subscriber then still lacks."""
        feed = self._feeds.get(code)
        if feed is None:
            return
        feed.head = max(feed.head, head)
        self._note_heard(feed)
        before, outages = head - len(events), self._rooms.outages
        for subscriber in tuple(feed.subscribers):
            seen = subscriber.seen
            if seen is None:
                continue
            if before <= seen < head and subscriber.checked == outages:
                subscriber.seen, subscriber.latest = head, events[-1]
                subscriber.deliver(events[seen - before :])
                seen = head
            if seen < feed.head:
                self._sync_soon(feed)

    async def check(self, code: RoomCode, subscriber: Subscriber) -> None:
        """Make sure that the room is as the subscriber saw it. Raises `Refusal` if it is not."""
        outages = self._rooms.outages
        [place] = places = _places_of([subscriber])
        if refusal := _fault(place, await self._rooms.ask(_sync_from(code, places), Synced), outages):
            raise refusal
        subscriber.checked = outages

    def sync(self, code: RoomCode) -> None:
        if feed := self._feeds.get(code):
            self._sync_soon(feed)

    def sync_all(self) -> None:
        for feed in self._feeds.values():
            self._sync_soon(feed)

    def sync_quiet(self, now: float, quiet_seconds: float) -> None:
        """If the last push was lost, no later one shows the gap. So ask about rooms that have gone quiet."""
        self._now = now
        for feed in list(takewhile(lambda feed: now - feed.heard_at >= quiet_seconds, self._feeds.values())):
            self._note_heard(feed)
            self._sync_soon(feed)

    def _note_heard(self, feed: Feed) -> None:
        feed.heard_at = self._now
        self._feeds.move_to_end(feed.code)

    def _sync_soon(self, feed: Feed) -> None:
        feed.wants_sync = True
        if not feed.is_syncing:
            feed.is_syncing = True
            self._tasks.spawn(self._sync(feed))

    async def _sync(self, feed: Feed) -> None:
        try:
            while feed.wants_sync:
                async with self._turns:
                    feed.wants_sync = False
                    await self._sync_once(feed)
        finally:
            feed.is_syncing = False

    async def _sync_once(self, feed: Feed) -> None:
        places = _places_of(feed.subscribers)
        if not places:
            return
        known_head, outages = feed.head, self._rooms.outages
        SYNCS.inc()
        try:
            synced = await self._rooms.ask(_sync_from(feed.code, places), Synced, patience=PATIENCE_SECONDS)
        except Refusal as refusal:
            if refusal.reason == "unavailable":
                # Give the turn to another room: this one may be waiting for a newer replica.
                await asyncio.sleep(RETRY_SECONDS)
                feed.wants_sync = True
            else:
                for place in places:
                    place.subscriber.turn_away(refusal)
            return
        for place in places:
            if fault := _fault(place, synced, outages):
                place.subscriber.turn_away(fault)
            else:
                place.subscriber.checked = max(place.subscriber.checked, outages)
        if synced.head < known_head:
            # It has gone back. Ask once more, for whatever has been pushed since this answer.
            feed.head, feed.wants_sync = synced.head, True
        self.offer(feed.code, synced.head, synced.events)


def _places_of(subscribers: list[Subscriber]) -> list[_Place]:
    return [_Place(each, each.seen, each.latest) for each in subscribers if each.seen is not None]


def _sync_from(code: RoomCode, places: list[_Place]) -> Sync:
    subscribers = [place.subscriber for place in places]
    return Sync(
        code,
        since=min(place.seen - (place.latest is not None) for place in places),
        seats=[(subscriber.seat, subscriber.number) for subscriber in subscribers if subscriber.seat],
        has_spectators=any(subscriber.seat is None for subscriber in subscribers),
        seen={place.subscriber.number: place.seen for place in places if place.subscriber.seat},
    )


def _fault(place: _Place, synced: Synced, outages: int) -> Refusal | None:
    """Why a socket cannot go on, if it cannot. After `restored`, its client connects again."""
    subscriber, seen, latest = place
    restored = Refusal("internal-error", "The server has gone back to an earlier copy of this room.")
    if subscriber.seat and subscriber.number in synced.unseated:
        # An older connection than this one holds the seat only in a copy from before this one came.
        is_older = synced.held_at is not None and synced.held_at.get(subscriber.seat, 0) < subscriber.dated
        return restored if is_older and subscriber.checked != outages else _replaced()
    if synced.head < seen or (latest and not is_same_event(latest, synced.events[seen - synced.head - 1])):
        return restored
    return None


def _replaced() -> Refusal:
    return Refusal("replaced", "Another connection has taken this seat.")
