"""A cap on rooms of one pace, or on tournaments, and on each client's share of them."""

from collections.abc import AsyncIterator, Callable, Set
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple

from fleetfire.clock import MINUTE_MS, Clock, Millis
from fleetfire.protocol.room_code import RoomCode, is_room_code
from fleetfire.server.broker import Broker, Conflict, Entry, Full, Stream, StreamSpec
from fleetfire.server.broker.reading import each_entry
from fleetfire.server.refusal import Refusal
from fleetfire.server.telemetry.refusals import Limit
from fleetfire_rooms.limits.entries import code_in, place_entry, time_in

# A place that is older than this and has no room was taken by a replica that died before opening it.
ORPHAN_MS = 30_000


class Bound(NamedTuple):
    stream: str
    most: int
    limit: Limit


class Places:
    """A room holds a place: one entry in the stream `cap`, and one under its client in `shares`."""

    def __init__(
        self,
        broker: Broker,
        cap: Bound,
        share: Bound,
        what: str,
        clock: Clock,
        *,
        remedy: str = "Finish or leave one first",
    ) -> None:
        self.cap = broker.stream(StreamSpec(cap.stream, max_entries=cap.most))
        self.shares = broker.stream(StreamSpec(share.stream, max_per_key=share.most))
        # Lowering the cap drops the oldest entries. Their rooms live on, and still count.
        self.rooms_without_entry = 0
        self._cap_bound, self._share_bound = cap, share
        self._what, self._remedy = what, remedy
        self._clock = clock

    async def require_one_free(self, others: int) -> None:
        """`others` is how many more rooms count against the cap."""
        if await self.cap.size() + self.rooms_without_entry + others >= self._cap_bound.most:
            raise self._full()

    @asynccontextmanager
    async def unless_held(self, code: RoomCode) -> AsyncIterator[None]:
        """Waives a limit for a room that has its place: another try at the same request has passed it."""
        try:
            yield
        except Refusal:
            if await self.cap.last(code) is None:
                raise

    async def take(self, code: RoomCode, client: str | None) -> tuple[int | None, int | None]:
        """The room's entries in the cap and in the share."""
        data = place_entry(code, self._clock())
        if self.rooms_without_entry:
            async with self.unless_held(code):
                await self.require_one_free(0)
        try:
            cap_entry: int | None = await self.cap.append(code, data, after=0)
        except Conflict:
            # An earlier try at this same room took it, and perhaps its share.
            taken = await self.cap.last(code)
            cap_entry = taken and taken.seq
            if share_entry := await _share_held(self.shares, code, client):
                return cap_entry, share_entry
        except Full:
            raise self._full() from None
        try:
            return cap_entry, await self.shares.append(client, data) if client else None
        except Full:
            if client and (newest := await self.shares.last(client)) and code_in(newest) == code:
                return cap_entry, newest.seq
            await self.give_back(code, cap_entry, None)
            detail = f"Your address has as many open {self._what} as one may. {self._remedy}."
            raise Refusal("rate-limited", detail, MINUTE_MS, limit=self._share_bound.limit) from None

    async def give_back(self, code: RoomCode, cap_entry: int | None, share_entry: int | None) -> None:
        for stream, seq in ((self.cap, cap_entry), (self.shares, share_entry)):
            # After a restore, that number may be another room's.
            if seq and (entry := await stream.get(seq)) and code_in(entry) == code:
                await stream.remove(seq)

    async def give_back_unknown(self, code: RoomCode) -> None:
        """For a room whose record cannot say what it holds."""
        await self._remove_where(lambda entry: code_in(entry) == code, self.cap, self.shares)

    async def holders(self) -> set[str]:
        return set(await self.cap.keys())

    async def reconcile(self, holders: set[str], live: Set[str], as_of: Millis) -> None:
        """Remove the entries that belong to none of the rooms that were live at `as_of`."""

        def is_orphan(entry: Entry) -> bool:
            return code_in(entry) not in live and time_in(entry) < as_of - ORPHAN_MS

        for code in filter(is_room_code, holders - live):
            if (entry := await self.cap.last(code)) and is_orphan(entry):
                await self.cap.remove(entry.seq)
        if not all(map(is_room_code, holders)):
            await self._remove_where(lambda entry: not is_room_code(entry.key), self.cap)
        if await self.shares.size() > len(live):
            await self._remove_where(is_orphan, self.shares)

    async def _remove_where(self, is_unwanted: Callable[[Entry], bool], *streams: Stream) -> None:
        for stream in streams:
            async for entry in each_entry(stream):
                if is_unwanted(entry):
                    await stream.remove(entry.seq)

    def _full(self) -> Refusal:
        detail = f"The server has as many {self._what} as it can hold. Try again shortly."
        return Refusal("room-cap", detail, limit=self._cap_bound.limit)


class RestoredPlaces:
    """For a restore, which leaves the streams' limits as the services have set them."""

    def __init__(self, broker: Broker, cap: str, shares: str) -> None:
        self._cap = broker.stream(StreamSpec(cap, keeps_limits=True))
        self._shares = broker.stream(StreamSpec(shares, keeps_limits=True))

    async def take(self, code: RoomCode, client: str | None, now: Millis) -> tuple[int | None, int | None]:
        """Past a limit it has no entry, and lives on, as when the limit is lowered."""
        data, cap_entry, share_entry = place_entry(code, now), None, None
        with suppress(Full):
            try:
                cap_entry = await self._cap.append(code, data, after=0)
            except Conflict:
                taken = await self._cap.last(code)
                cap_entry, share_entry = taken and taken.seq, await _share_held(self._shares, code, client)
        if client and not share_entry:
            with suppress(Full):
                share_entry = await self._shares.append(client, data)
        return cap_entry, share_entry


async def _share_held(shares: Stream, code: RoomCode, client: str | None) -> int | None:
    if client is None:
        return None
    held = [entry.seq async for entry in each_entry(shares, client) if code_in(entry) == code]
    return max(held, default=None)
