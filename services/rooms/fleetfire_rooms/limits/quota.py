"""How many rooms there may be."""

from fleetfire.clock import Clock
from fleetfire.protocol.room_code import RoomCode
from fleetfire.server.broker import Broker, StreamSpec
from fleetfire.settings import Settings
from fleetfire_rooms.limits.places import Bound, Places
from fleetfire_rooms.room.state import Setup

# The relaxed rooms that are not asleep. It has no limit, because waking is never refused.
AWAKE = StreamSpec("awake", latest_only=True)
CAP, SHARES = "cap", "shares"
RELAXED, RELAXED_SHARES = "relaxed", "relaxed_shares"


class RoomQuota:
    """A relaxed room has a place of its own kind, and counts towards `MAX_ROOMS` only while it is awake."""

    def __init__(self, broker: Broker, settings: Settings, clock: Clock) -> None:
        self.live = Places(
            broker,
            Bound(CAP, settings.max_rooms, "rooms"),
            Bound(SHARES, settings.max_rooms_per_address, "rooms_per_address"),
            "rooms",
            clock,
        )
        self.relaxed = Places(
            broker,
            Bound(RELAXED, settings.max_relaxed_rooms, "relaxed_rooms"),
            Bound(RELAXED_SHARES, settings.max_relaxed_rooms_per_address, "relaxed_rooms_per_address"),
            "relaxed rooms",
            clock,
        )
        self.awake = broker.stream(AWAKE)
        self.streams = (self.live.cap, self.live.shares, self.relaxed.cap, self.relaxed.shares, self.awake)

    def places(self, *, relaxed: bool) -> Places:
        return self.relaxed if relaxed else self.live

    async def take(
        self, code: RoomCode, client: str | None, *, relaxed: bool = False
    ) -> tuple[int | None, int | None]:
        awake, places = await self.awake.size(), self.places(relaxed=relaxed)
        if awake or relaxed:
            async with places.unless_held(code):
                await self.live.require_one_free(awake)
        return await places.take(code, client)

    async def give_back(self, setup: Setup) -> None:
        await self.places(relaxed=setup.relaxed).give_back(setup.code, setup.cap_entry, setup.share_entry)
        if setup.relaxed:
            await self.awake.purge(setup.code)

    async def give_back_unknown(self, code: RoomCode) -> None:
        await self.live.give_back_unknown(code)
        await self.relaxed.give_back_unknown(code)
        await self.awake.purge(code)
