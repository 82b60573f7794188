"""Brings a room's events to its sockets with no gap and no repeat.

Rooms pushes each event once, and a push may be lost or repeated. So each socket's last `n` is noted, and on a
gap the gateway *syncs*: it asks rooms for all that came after that `n`.
"""

import asyncio
from typing import Protocol

from fleetfire.games.seats import Seat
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

    def deliver(self, events: list[str]) -> None: ...

    def turn_away(self, refusal: Refusal) -> None: ...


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
        self._feeds: dict[RoomCode, Feed] = {}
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
        feed.heard_at = self._now
        before = head - len(events)
        for subscriber in tuple(feed.subscribers):
            seen = subscriber.seen
            if seen is None:
                continue
            if before <= seen < head:
                subscriber.seen = head
                subscriber.deliver(events[seen - before :])
                seen = head
            if seen < feed.head:
                self._sync_soon(feed)

    def sync(self, code: RoomCode) -> None:
        if feed := self._feeds.get(code):
            self._sync_soon(feed)

    def sync_all(self) -> None:
        for feed in self._feeds.values():
            self._sync_soon(feed)

    def sync_quiet(self, now: float, quiet_seconds: float) -> None:
        """If the last push was lost, no later one shows the gap. So ask about rooms that have gone quiet."""
        self._now = now
        for feed in self._feeds.values():
            if now - feed.heard_at >= quiet_seconds:
                feed.heard_at = now
                self._sync_soon(feed)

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
        subscribers = [subscriber for subscriber in feed.subscribers if subscriber.seen is not None]
        if not subscribers:
            return
        request = Sync(
            feed.code,
            since=min(subscriber.seen or 0 for subscriber in subscribers),
            seats=[(subscriber.seat, subscriber.number) for subscriber in subscribers if subscriber.seat],
            has_spectators=any(subscriber.seat is None for subscriber in subscribers),
        )
        known_head = feed.head
        SYNCS.inc()
        try:
            synced = await self._rooms.ask(request, Synced, patience=PATIENCE_SECONDS)
        except Refusal as refusal:
            if refusal.reason == "unavailable":
                # Give the turn to another room: this one may be waiting for a newer replica.
                await asyncio.sleep(RETRY_SECONDS)
                feed.wants_sync = True
            else:
                for subscriber in subscribers:
                    subscriber.turn_away(refusal)
            return
        for subscriber in subscribers:
            if subscriber.number in synced.unseated:
                subscriber.turn_away(_replaced())
            elif synced.head < known_head:
                subscriber.turn_away(Refusal("internal-error", "The server has lost this room's last moves."))
        self.offer(feed.code, synced.head, synced.events)


def _replaced() -> Refusal:
    return Refusal("replaced", "Another connection has taken this seat.")
