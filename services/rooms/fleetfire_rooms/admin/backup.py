"""Rooms and tournaments in a backup. A room is its state and its events.

Records point to each other by sequence numbers, which another store would not give out again. So a room is
written anew, and so is all that follows from it: its places, its alarm and its AI's job.
"""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress
from itertools import islice
from random import SystemRandom

from msgspec import Raw, Struct, json
from msgspec.structs import replace

from fleetfire.clock import now
from fleetfire.games.errors import Malformed
from fleetfire.protocol.room_code import RoomCode
from fleetfire.server.admin.backup import from_a_later_release
from fleetfire.server.admin.lasting import CopiedStream, Item
from fleetfire.server.ai_jobs import AI_SEATS, SeatJob
from fleetfire.server.broker import Broker
from fleetfire.settings import Settings
from fleetfire_rooms.limits.places import RestoredPlaces
from fleetfire_rooms.limits.quota import AWAKE, CAP, RELAXED, RELAXED_SHARES, SHARES
from fleetfire_rooms.limits.shared import TOURNAMENT_CAP, TOURNAMENT_SHARES
from fleetfire_rooms.organising.tournament_log import TOURNAMENTS, TournamentLog
from fleetfire_rooms.room.context import Context, Policy
from fleetfire_rooms.room.deadlines import after_restore, next_deadline
from fleetfire_rooms.room.sleep import is_asleep
from fleetfire_rooms.room.state import Room, Setup
from fleetfire_rooms.storage.alarms import Alarms
from fleetfire_rooms.storage.changes import Fields
from fleetfire_rooms.storage.history import Purged
from fleetfire_rooms.storage.records import RECORD_VERSION, ROOM_LOG, Damaged, TooNew, checked_room, reading
from fleetfire_rooms.storage.room_log import RoomLog

LOADS_AT_ONCE = 16


class _Saved(Struct):
    # The record version, whose state this is.
    version: int
    room: Fields
    events: list[Raw]


class LastingRooms:
    def __init__(self, settings: Settings, broker: Broker) -> None:
        self.name = ROOM_LOG.name
        self.damaged: list[str] = []
        self._policy = Policy.of(settings)
        self._log = RoomLog(broker)
        self._alarms = Alarms(broker)
        self._awake = broker.stream(AWAKE)
        self._ai_seats = broker.queue(AI_SEATS)
        self._places = {
            False: RestoredPlaces(broker, CAP, SHARES),
            True: RestoredPlaces(broker, RELAXED, RELAXED_SHARES),
        }

    async def save(self) -> AsyncIterator[Item]:
        """Scattered reads hold up NATS's writes. So it takes one room at a time, and then rests as long."""
        self.damaged, clock = [], asyncio.get_running_loop().time
        for code in await self._log.revisions():
            began = clock()
            item = await self._save(code)
            self._log.cache.keep_only(set())
            await asyncio.sleep(clock() - began)
            if item:
                yield item

    def check(self, item: Item) -> None:
        try:
            _unpack(item)
        except TooNew:
            raise from_a_later_release() from None
        except Damaged:
            raise Malformed("That backup holds a room that cannot be read.") from None

    async def is_in_use(self) -> bool:
        return bool(await self._log.revisions())

    async def load(self, items: Iterable[Item]) -> None:
        rest = iter(items)
        while batch := list(islice(rest, LOADS_AT_ONCE)):
            await asyncio.gather(*(self._load(*_unpack(item)) for item in batch))
            self._log.cache.keep_only(set())

    async def _save(self, code: RoomCode) -> Item | None:
        try:
            if stored := await self._log.find(code):
                events = list(map(Raw, await self._log.history.after(stored, 0)))
                return Item(
                    code, json.encode({"version": RECORD_VERSION, "room": stored.room, "events": events})
                )
        except Purged:
            # It has just closed, and the archive is saved after this.
            pass
        except Damaged:
            self.damaged.append(code)
        return None

    async def _load(self, room: Room, events: list[str]) -> None:
        if room.closed:
            return await self._log.packed.put(room, events)
        code, context = room.setup.code, Context(now(), SystemRandom(), self._policy, 0, {})
        found = await self._log.find(code)
        if found and found.room.closed:
            # While the backup was being taken.
            return None
        if found is None or found.room.head <= room.head:
            if found:
                # A long room, which an earlier try left half written.
                await self._log.purge(code)
            outcome = after_restore(replace(room, setup=await self._placed(room.setup)), context)
            room = outcome.room
            await self._log.write_whole(room, events + outcome.events)
        if room.setup.relaxed:
            due = min(next_deadline(room, self._policy).due, context.now + room.setup.read_ms)
            await self._alarms.set(code, max(due, context.now))
            if is_asleep(room):
                return None
            await self._awake.append(code, b"")
        if room.setup.ai_job:
            job = replace(
                json.decode(room.setup.ai_job, type=SeatJob), room_code=code, summoned_at=context.now
            )
            await self._ai_seats.put(code, json.encode(job))
        return None

    async def _placed(self, setup: Setup) -> Setup:
        cap_entry, share_entry = await self._places[setup.relaxed].take(setup.code, setup.client, now())
        return replace(setup, cap_entry=cap_entry, share_entry=share_entry)


class LastingTournaments(CopiedStream):
    """Each is one entry, which is copied. Its places are taken anew."""

    def __init__(self, broker: Broker) -> None:
        super().__init__(broker, TOURNAMENTS)
        self._log = TournamentLog(broker)
        self._places = RestoredPlaces(broker, TOURNAMENT_CAP, TOURNAMENT_SHARES)

    async def load(self, items: Iterable[Item]) -> None:
        await super().load(items)
        for code in await self._log.codes():
            with suppress(Damaged, TooNew):
                if (tournament := await self._log.find(code)) and not tournament.discarded:
                    await self._places.take(code, tournament.terms.client, now())


def _unpack(item: Item) -> tuple[Room, list[str]]:
    with reading():
        saved = json.decode(item.data, type=_Saved)
        if saved.version > RECORD_VERSION:
            raise TooNew(f"record version {saved.version}")
        return checked_room(saved.room), [bytes(event).decode() for event in saved.events]
