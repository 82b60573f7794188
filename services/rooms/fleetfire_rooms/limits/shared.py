"""All of the limits, from the settings."""

from fleetfire.clock import Clock
from fleetfire.server.addresses import client_key
from fleetfire.server.admin.orders import Orders
from fleetfire.server.broker import Broker
from fleetfire.settings import Settings
from fleetfire_rooms.limits.per_minute import SlidingMinute
from fleetfire_rooms.limits.places import Bound, Places
from fleetfire_rooms.limits.quota import RoomQuota
from fleetfire_rooms.limits.twins import Twins

TOURNAMENT_CAP, TOURNAMENT_SHARES = "tournament_cap", "tournament_shares"


class SharedLimits:
    def __init__(self, broker: Broker, settings: Settings, clock: Clock) -> None:
        self.creates = SlidingMinute(
            broker, "creates", settings.create_room_permits_per_minute, clock, "rooms"
        )
        self.connects = SlidingMinute(
            broker, "connects", settings.connect_permits_per_minute, clock, "requests"
        )
        self.quota = RoomQuota(broker, settings, clock)
        self.tournaments = Places(
            broker,
            Bound(TOURNAMENT_CAP, settings.max_tournaments, "tournaments"),
            Bound(TOURNAMENT_SHARES, settings.max_tournaments_per_address, "tournaments_per_address"),
            "tournaments",
            clock,
            remedy="Delete one first",
        )
        self.twins = Twins()
        self.orders = Orders(broker)
        self._clock = clock
        self._unlimited = settings.unlimited_networks

    async def count_request(self, address: str) -> None:
        """Charge a request that needs no token to its address, so that room codes cannot be guessed."""
        client = client_key(address, self._unlimited)
        await self.orders.refuse_if_blocked(client, self._clock())
        await self.connects.spend(client)

    async def admit_opener(self, client: str | None, *, is_counted: bool = True) -> None:
        await self.orders.refuse_if_blocked(client, self._clock())
        await self.orders.refuse_in_maintenance()
        if is_counted:
            await self.creates.spend(client)

    async def declare(self) -> None:
        """Write this replica's settings to the broker, where they hold for every replica."""
        places = (*self.quota.streams, self.tournaments.cap, self.tournaments.shares)
        for stream in (self.creates.stream, self.connects.stream, *places, self.orders.stream):
            await stream.size()
