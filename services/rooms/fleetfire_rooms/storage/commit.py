"""Commit, then tell: how a room changes."""

from collections.abc import Callable
from contextlib import suppress

from fleetfire.protocol.room_code import RoomCode
from fleetfire.server.broker import Unavailable
from fleetfire.server.rpc.batcher import Batcher
from fleetfire.server.rpc.messages import Push, Unseat, inbox_of
from fleetfire_rooms import logs, metrics
from fleetfire_rooms.cluster.outages import OutageTracker
from fleetfire_rooms.room.change import Outcome
from fleetfire_rooms.room.context import Context
from fleetfire_rooms.room.state import Room
from fleetfire_rooms.storage.archive import Archive
from fleetfire_rooms.storage.room_log import Commit, Store, Stored


class Committer:
    def __init__(self, store: Store, archive: Archive, outages: OutageTracker, batcher: Batcher) -> None:
        self._store = store
        self._archive = archive
        self._outages = outages
        self._batcher = batcher

    async def create(self, outcome: Outcome) -> None:
        self.tell(await self._store.create(outcome))

    async def change(self, code: RoomCode, decide: Callable[[Room, Context], Outcome]) -> Stored:
        commit = await self._store.change(code, lambda room: decide(room, self._outages.context()))
        if commit.outcome.room.closed and commit.changed:
            # Before the telling, so that whoever sees CLOSED finds the room's place free.
            with suppress(Unavailable):
                await self._archive.file(commit.outcome.room)
        self.tell(commit)
        return commit.stored

    def tell(self, commit: Commit, asker: str | None = None, number: int = 0) -> None:
        """The push to gateway `asker` also answers its request of that number."""
        before, room = commit.before, commit.outcome.room
        logs.record(commit.outcome)
        metrics.count(commit.outcome)
        # With no events it is still worth sending: this may repeat a change whose first push was lost.
        push = Push(room.setup.code, room.head, commit.outcome.events)
        for gateway in room.gateways:
            self._batcher.send(inbox_of(gateway), push, number if gateway == asker else 0)
        if before is not None:
            for old, new in ((before.host, room.host), (before.guest, room.guest)):
                lost, held = old and old.connection, new and new.connection
                if lost and held and held is not lost and not held.is_same(lost.gateway, lost.number):
                    metrics.RESUMES.inc()
                    self._batcher.send(inbox_of(lost.gateway), Unseat(room.setup.code, lost.number))
