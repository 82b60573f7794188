"""The limits that hold across replicas. Each is a stream that the broker refuses to overfill."""

from collections.abc import Callable

from fleetfire.clock import MINUTE_MS, Clock, Millis
from fleetfire.protocol.room_code import RoomCode, is_room_code
from fleetfire.server.broker import Broker, Conflict, Entry, Full, Stream, StreamSpec
from fleetfire.server.refusal import Refusal
from fleetfire.server.telemetry.refusals import Limit
from fleetfire.settings import Settings

# A place that is older than this and has no room was taken by a replica that died before opening it.
ORPHAN_MS = 30_000


class SharedLimits:
    def __init__(self, broker: Broker, settings: Settings, clock: Clock) -> None:
        self.creates = SlidingMinute(
            broker, "creates", settings.create_room_permits_per_minute, clock, "rooms"
        )
        self.connects = SlidingMinute(
            broker, "connects", settings.connect_permits_per_minute, clock, "requests"
        )
        self.quota = RoomQuota(broker, settings, clock)

    async def declare(self) -> None:
        """Write this replica's settings to the broker, where they hold for every replica."""
        for stream in (self.creates.stream, self.connects.stream, self.quota.cap, self.quota.shares):
            await stream.size()


class SlidingMinute:
    """So many requests for each client in any minute. Each leaves an entry that lasts a minute."""

    def __init__(self, broker: Broker, name: Limit, permits: int, clock: Clock, what: str) -> None:
        self.stream = broker.stream(StreamSpec(name, max_per_key=permits, max_age_seconds=60))
        self._clock = clock
        self._name = name
        self._what = what

    async def spend(self, client: str | None) -> None:
        if client is None:
            return
        try:
            await self.stream.append(client, str(self._clock()).encode())
        except Full:
            oldest = await self.stream.first(client)
            wait = _time_in(oldest) + MINUTE_MS - self._clock() if oldest else 0
            detail = f"Too many {self._what} from your address in the last minute. Try again shortly."
            raise Refusal("rate-limited", detail, min(max(wait, 1000), MINUTE_MS), limit=self._name) from None


class RoomQuota:
    """`MAX_ROOMS` and `MAX_ROOMS_PER_ADDRESS`.

    A live room holds a place: one entry in the stream `cap`, and one under its client in `shares`.
    """

    def __init__(self, broker: Broker, settings: Settings, clock: Clock) -> None:
        self._clock = clock
        self._max_rooms = settings.max_rooms
        self.cap = broker.stream(StreamSpec("cap", max_entries=settings.max_rooms))
        self.shares = broker.stream(StreamSpec("shares", max_per_key=settings.max_rooms_per_address))
        # Lowering the cap drops the oldest entries. Their rooms live on, and still count.
        self.rooms_without_entry = 0

    async def take(self, code: RoomCode, client: str | None) -> tuple[int | None, int | None]:
        """The room's entries in the cap and in the share."""
        data = f"{code} {self._clock()}".encode()
        detail = "The server has as many rooms as it can hold. Try again shortly."
        full = Refusal("room-cap", detail, limit="rooms")
        if self.rooms_without_entry and await self.cap.size() + self.rooms_without_entry >= self._max_rooms:
            raise full
        try:
            cap_entry: int | None = await self.cap.append(code, data, after=0)
        except Conflict:
            # An earlier try at this same room took it.
            taken = await self.cap.last(code)
            cap_entry = taken and taken.seq
        except Full:
            raise full from None
        try:
            return cap_entry, await self.shares.append(client, data) if client else None
        except Full:
            await self.give_back(code, cap_entry, None)
            detail = "Your address has as many open rooms as one may. Finish or leave one first."
            raise Refusal("rate-limited", detail, MINUTE_MS, limit="rooms_per_address") from None

    async def give_back(self, code: RoomCode, cap_entry: int | None, share_entry: int | None) -> None:
        for stream, seq in ((self.cap, cap_entry), (self.shares, share_entry)):
            # After a restore, that number may be another room's.
            if seq and (entry := await stream.get(seq)) and _code_in(entry) == code:
                await stream.remove(seq)

    async def give_back_unknown(self, code: RoomCode) -> None:
        """For a room whose record cannot say what it holds."""
        await self._remove_where(lambda entry: _code_in(entry) == code, self.cap, self.shares)

    async def holders(self) -> set[str]:
        return set(await self.cap.keys())

    async def reconcile(self, holders: set[str], live: set[RoomCode], as_of: Millis) -> None:
        """Remove the entries that belong to none of the rooms that were live at `as_of`."""

        def is_orphan(entry: Entry) -> bool:
            return _code_in(entry) not in live and _time_in(entry) < as_of - ORPHAN_MS

        for code in filter(is_room_code, holders - live):
            if (entry := await self.cap.last(code)) and is_orphan(entry):
                await self.cap.remove(entry.seq)
        if not all(map(is_room_code, holders)):
            await self._remove_where(lambda entry: not is_room_code(entry.key), self.cap)
        if await self.shares.size() > len(live):
            await self._remove_where(is_orphan, self.shares)

    async def _remove_where(self, is_unwanted: Callable[[Entry], bool], *streams: Stream) -> None:
        for stream in streams:
            start = 1
            while entry := await stream.first(start=start):
                if is_unwanted(entry):
                    await stream.remove(entry.seq)
                start = entry.seq + 1


def _code_in(entry: Entry) -> str:
    return entry.data.partition(b" ")[0].decode(errors="replace")


def _time_in(entry: Entry) -> Millis:
    """Each entry ends in the time when it was made. Junk counts as very old."""
    last_word = entry.data.rpartition(b" ")[2]
    return int(last_word) if last_word.isdigit() and len(last_word) < 20 else 0
