"""Answers each kind of request that a gateway can make, except a seat's command."""

from fleetfire.clock import Clock
from fleetfire.games.errors import Malformed
from fleetfire.games.seats import Seat
from fleetfire.protocol.features import check_playable
from fleetfire.server.refusal import Refusal
from fleetfire.server.rpc import messages
from fleetfire.server.rpc.messages import Attached, Backlog, Done, Reply, RoomRequest, Seated, Seen, Synced
from fleetfire.settings import Settings
from fleetfire_rooms import logs
from fleetfire_rooms.limits.shared import SharedLimits
from fleetfire_rooms.matchmaking.matchmaker import Matchmaker
from fleetfire_rooms.matchmaking.searches import Searches
from fleetfire_rooms.opening import Opener
from fleetfire_rooms.organising.requests import TournamentRequests
from fleetfire_rooms.room import presence, seating, v1_seats
from fleetfire_rooms.storage.archive import Archive
from fleetfire_rooms.storage.cache import Stored
from fleetfire_rooms.storage.commit import Committer
from fleetfire_rooms.storage.room_log import RoomLog


class Handlers:
    def __init__(
        self,
        settings: Settings,
        clock: Clock,
        log: RoomLog,
        committer: Committer,
        opener: Opener,
        matchmaker: Matchmaker,
        searches: Searches,
        limits: SharedLimits,
        archive: Archive,
        tournaments: TournamentRequests,
    ) -> None:
        self._settings = settings
        self._clock = clock
        self._log = log
        self._committer = committer
        self._opener = opener
        self._matchmaker = matchmaker
        self._searches = searches
        self._archive = archive
        self._tournaments = tournaments
        self._count = limits.count_request
        self._orders = limits.orders
        self._twins = limits.twins

    async def answer(self, gateway: str, request: RoomRequest) -> Reply:
        """Raises `Refusal`."""
        match request:
            case messages.Sync():
                return await self._sync(gateway, request)
            case messages.Attach():
                return await self._attach(gateway, request)
            case messages.AttachV1():
                return await self._attach_v1(gateway, request)
            case messages.Detach():
                return await self._detach(gateway, request)
            case messages.Create():
                return await self._twins.in_turn(request.token_hash, lambda: self._create(request))
            case messages.Join():
                return await self._twins.in_turn(request.token_hash, lambda: self._join(request))
            case messages.Match():
                return await self._searches.match(request)
            case messages.Withdraw():
                await self._searches.withdraw(request)
                return Done(0)
            case messages.CountWaiting():
                return messages.Waiting(await self._matchmaker.count_waiting())
            case messages.Look():
                return await self._look(request)
            case messages.ReadReplay():
                return await self._read_replay(request)
            case messages.OpenTournament():
                return await self._tournaments.open(request)
            case messages.AskTournament():
                return await self._tournaments.answer(request)
            case messages.RemoveTournament():
                await self._tournaments.remove(request.code)
                return Done(0)
            case messages.CloseRoom():
                return Done(await self._committer.close(request.code))
            case messages.SetBlock():
                now = self._clock()
                await self._orders.set_block(request.client, request.code, now + request.duration, now)
                logs.log_block(request.code, request.duration)
                return Done(0)
            case messages.SetMaintenance():
                await self._orders.set_maintenance(request.message)
                logs.log_maintenance(request.message)
                return Done(0)

    async def _sync(self, gateway: str, request: messages.Sync) -> Synced:
        stored = await self._committer.change(
            request.code, lambda room, context: presence.sync(room, gateway, request, context)
        )
        events = await self._log.history.after(stored, request.since)
        if behind := presence.seats_behind(stored.room, gateway, request, events, self._clock()):
            # Its event follows as a push.
            await self._committer.change(
                request.code, lambda room, context: presence.make_up_for_delay(room, behind, context)
            )
        room = stored.room
        unseated = [n for seat, n in request.seats if not presence.holder(room, seat, gateway, n)]
        held_at = {seat: player.connection.at for seat, player in room.players.items() if player.connection}
        return Synced(room.head, len(events), events, unseated, held_at)

    async def _attach(self, gateway: str, request: messages.Attach) -> Attached:
        found = await self._log.find(request.code)
        seat = found.room.seat_of(request.token_hash) if found and not found.room.closed else None
        if seat is None:
            await self._count(request.address)
        stored = await self._committer.change(
            request.code,
            lambda room, context: (
                presence.attach(room, seat, gateway, request, context)
                if seat
                else presence.watch(room, gateway, request)
            ),
        )
        return await self._attached(stored, seat, request.since)

    async def _attach_v1(self, gateway: str, request: messages.AttachV1) -> Attached:
        await self._count(request.address)
        code, seat = request.code, request.seat
        if code is None or seat is None:
            raise Refusal("bad-request", "The address needs a room code, and the role host or client.")
        stored = await self._committer.change(
            code, lambda room, context: v1_seats.attach_v1(room, seat, gateway, request.connection, context)
        )
        return await self._attached(stored, seat, since=0)

    async def _attached(self, stored: Stored, seat: Seat | None, since: int) -> Attached:
        events = await self._log.history.after(stored, since)
        return Attached(
            head=stored.room.head,
            count=len(events),
            events=events,
            seat=seat,
            last_id=stored.room.player(seat).last_id if seat else 0,
            now=self._clock(),
            messages_per_second=self._settings.messages_per_second,
            message_burst=self._settings.message_burst,
            max_spectators=self._settings.max_spectators,
            awaits_start=seat is not None and not stored.room.has_begun,
        )

    async def _detach(self, gateway: str, request: messages.Detach) -> Done:
        stored = await self._committer.change(
            request.code, lambda room, context: presence.detach(room, gateway, request, context)
        )
        return Done(stored.room.head)

    async def _create(self, request: messages.Create) -> Seated:
        setup = await self._opener.open(request)
        return Seated(setup.code, "host", None if setup.relaxed else setup.ai_job)

    async def _join(self, request: messages.Join) -> Seated:
        found = await self._log.find(request.code)
        if found is None or found.room.seat_of(request.token_hash) is None:
            await self._count(request.address)
        try:
            check_playable(found.room.setup.requires if found else (), request.features)
        except Malformed as error:
            raise Refusal("bad-request", str(error)) from None
        await self._committer.change(
            request.code, lambda room, context: seating.join(room, request.token_hash, request.name, context)
        )
        return Seated(request.code, "guest")

    async def _look(self, request: messages.Look) -> Seen:
        found = await self._log.find(request.code) if request.token_hash else None
        to_seat = found is not None and found.room.seat_of(request.token_hash) is not None
        if not to_seat:
            await self._count(request.address)
        room = (found or await self._log.load(request.code)).room
        seating.require_open(room)
        info = seating.describe(room, to_seat=to_seat)
        return Seen(info.model_dump_json(exclude_defaults=True), len(room.players))

    async def _read_replay(self, request: messages.ReadReplay) -> Backlog:
        await self._count(request.address)
        stored = await self._log.load(request.code)
        room = stored.room
        if self._archive.has_lapsed(room, self._clock()):
            raise seating.no_such_room()
        if not room.setup.watchable and room.seat_of(request.token_hash) is None:
            raise Refusal("bad-token", "This room's replay needs the token of one of its seats.")
        events = await self._log.history.after(stored, 0)
        return Backlog(room.head, len(events), events)
