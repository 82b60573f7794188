"""What the HTTP routes ask of the services behind the gateway."""

import asyncio
from contextlib import suppress

from fastapi import Request
from msgspec import json
from msgspec.structs import replace

from fleetfire.clock import now
from fleetfire.protocol.events import for_spectator
from fleetfire.protocol.features import check_playable, required_by_game
from fleetfire.protocol.http import CreateRoom, FindMatch, Maintenance, MatchQueues, TakeSeat, Ticket
from fleetfire.protocol.room_code import RoomCode, parse_room_code
from fleetfire.server.addresses import IpAddress, client_address
from fleetfire.server.admin.orders import Orders
from fleetfire.server.ai_jobs import AI_SEATS, SeatJob, job_version
from fleetfire.server.broker import Broker, Unavailable
from fleetfire.server.refusal import Refusal
from fleetfire.server.rpc import messages
from fleetfire.server.rpc.client import R, RoomsClient, unavailable
from fleetfire.server.tokens import hash_token, mint_token, token_for
from fleetfire.settings import Settings

# Time to pass over a dead replica, and still well within a client's own timeout.
PATIENCE_SECONDS = 4
# Quick matches are made one at a time, so a crowd's last request waits for the others.
MATCH_PATIENCE_SECONDS = 8
QUEUE_ATTEMPTS = 2
# Menus ask often, and against no limit, so a gateway reads the store for them only this often.
MAINTENANCE_SECONDS = 1


class RoomsApi:
    def __init__(self, settings: Settings, broker: Broker, rooms: RoomsClient) -> None:
        self._settings = settings
        self._rooms = rooms
        self._ai_seats = broker.queue(AI_SEATS)
        self._orders = Orders(broker)
        self._reading_orders = asyncio.Lock()
        self._maintenance = Maintenance(message=None)
        self._maintenance_due = 0.0
        self._counting: asyncio.Future[messages.Waiting] | None = None

    def address_of(self, request: Request) -> IpAddress:
        peer = request.client.host if request.client else ""
        return client_address(
            peer, request.headers.getlist("x-forwarded-for"), self._settings.trusted_proxies
        )

    async def create_v1(self, address: IpAddress) -> RoomCode:
        request = messages.Create(str(address), hash_token(mint_token()), options=None)
        return (await self._ask(request, messages.Seated)).code

    async def create(
        self, address: IpAddress, options: CreateRoom, key: str | None, features: frozenset[str]
    ) -> Ticket:
        requires = required_by_game(options.game, options.rules)
        check_playable(requires, features)
        token, relaxed = token_for(key, "rooms"), options.pace == "relaxed"
        if relaxed and self._rooms.replicas.record_version == 1:
            raise Refusal("room-cap", "The server is being upgraded, and has no relaxed rooms yet.")
        # Not from the key, whose holder could then take the AI's seat.
        job = options.ai and SeatJob(job_version("guest", requires), "", options.ai, mint_token(), now())
        request = messages.Create(
            str(address),
            hash_token(token),
            options.model_dump_json(exclude_defaults=True),
            ai_token_hash=hash_token(job.token) if job else None,
            ai_job=json.encode(job).decode() if job else None,
        )
        seated = await self._ask(request, messages.Seated)
        if seated.ai_job:
            await self._summon_ai(replace(json.decode(seated.ai_job, type=SeatJob), room_code=seated.code))
        elif job and not relaxed:
            # A replica of release 0.1 keeps no job.
            await self._summon_ai(replace(job, room_code=seated.code))
        return Ticket(room_code=seated.code, seat=seated.seat, token=token)

    async def join(
        self, address: IpAddress, code: RoomCode, guest: TakeSeat, key: str | None, features: frozenset[str]
    ) -> Ticket:
        token = token_for(key, f"rooms/{code}/seats")
        await self._ask(
            messages.Join(code, str(address), hash_token(token), guest.name, features), messages.Seated
        )
        return Ticket(room_code=code, seat="guest", token=token)

    async def match(
        self, address: IpAddress, wish: FindMatch, key: str | None, features: frozenset[str]
    ) -> Ticket:
        check_playable(required_by_game(wish.game), features)
        token = token_for(key, "matches")
        request = messages.Match(
            wish.game,
            str(address),
            hash_token(token),
            wish.name,
            client=wish.client and hash_token(wish.client),
            bot=wish.bot,
            after=None if wish.after is None else parse_room_code(wish.after),
        )
        seated = await self._rooms.ask(request, messages.Seated, patience=MATCH_PATIENCE_SECONDS)
        return Ticket(room_code=seated.code, seat=seated.seat, token=token)

    async def withdraw(self, address: IpAddress, key: str) -> None:
        self._require_upgraded_rooms()
        await self._ask(messages.Withdraw(str(address), hash_token(token_for(key, "matches"))), messages.Done)

    async def count_waiting(self) -> MatchQueues:
        """Menus ask often, so it counts against no limit. Instead, all who ask at once share one answer."""
        self._require_upgraded_rooms()
        if self._counting is None or self._counting.done():
            self._counting = self._ask(messages.CountWaiting(), messages.Waiting)
        return MatchQueues(waiting=(await asyncio.shield(self._counting)).by_game)

    async def maintenance(self) -> Maintenance:
        """While the store does not answer, it is the last that was known."""
        clock = asyncio.get_running_loop().time
        async with self._reading_orders:
            if clock() >= self._maintenance_due:
                with suppress(Unavailable):
                    self._maintenance = Maintenance(message=await self._orders.maintenance())
                self._maintenance_due = clock() + MAINTENANCE_SECONDS
        return self._maintenance

    async def look(self, address: IpAddress, code: RoomCode, token: str | None = None) -> messages.Seen:
        request = messages.Look(code, str(address), hash_token(token) if token else None)
        return await self._ask(request, messages.Seen)

    async def replay(self, address: IpAddress, code: RoomCode, token: str | None) -> str:
        request = messages.ReadReplay(code, str(address), hash_token(token) if token else None)
        backlog = await self._ask(request, messages.Backlog)
        return "".join(f"{for_spectator(event)}\n" for event in backlog.events)

    async def about_tournament(self, request: messages.OpenTournament | messages.AskTournament) -> str:
        self._require_upgraded_rooms()
        return (await self._ask(request, messages.Told)).text

    def _require_upgraded_rooms(self) -> None:
        """Replicas of release 0.1 would decline the request until our patience ran out."""
        if self._rooms.replicas.record_version == 1:
            raise Refusal("unavailable", "The server is being upgraded, and cannot do that yet.")

    def _ask(self, request: messages.Request, expected: type[R]) -> asyncio.Future[R]:
        return self._rooms.ask(request, expected, patience=PATIENCE_SECONDS)

    async def _summon_ai(self, job: SeatJob) -> None:
        for _ in range(QUEUE_ATTEMPTS):
            try:
                return await self._ai_seats.put(job.room_code, json.encode(job))
            except Unavailable:
                continue
        # Unless the request is repeated, the room closes by itself as an empty one.
        raise unavailable()
