"""The limits that hold across replicas. Each is a stream that the broker refuses to overfill."""

from fleetfire.clock import MINUTE_MS, Clock, Millis
from fleetfire.protocol.room_code import RoomCode
from fleetfire.server.broker import Broker, Conflict, Entry, Full, StreamSpec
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
            wait = int(oldest.data) + MINUTE_MS - self._clock() if oldest else 0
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
            await self.give_back(cap_entry, None)
            detail = "Your address has as many open rooms as one may. Finish or leave one first."
            raise Refusal("rate-limited", detail, MINUTE_MS, limit="rooms_per_address") from None

    async def give_back(self, cap_entry: int | None, share_entry: int | None) -> None:
        if cap_entry is not None:
            await self.cap.remove(cap_entry)
        if share_entry is not None:
            await self.shares.remove(share_entry)

    async def holders(self) -> set[str]:
        return set(await self.cap.keys())

    async def reconcile(self, holders: set[str], live: set[RoomCode], as_of: Millis) -> None:
        """Remove the entries that belong to none of the rooms that were live at `as_of`."""
        for code in holders - live:
            if (entry := await self.cap.last(code)) and _is_orphan(entry, live, as_of):
                await self.cap.remove(entry.seq)
        if await self.shares.size() > len(live):
            start = 1
            while entry := await self.shares.first(start=start):
                if _is_orphan(entry, live, as_of):
                    await self.shares.remove(entry.seq)
                start = entry.seq + 1


def _is_orphan(entry: Entry, live: set[RoomCode], as_of: Millis) -> bool:
    code, taken_at = entry.data.decode().split()
    return code not in live and int(taken_at) < as_of - ORPHAN_MS
