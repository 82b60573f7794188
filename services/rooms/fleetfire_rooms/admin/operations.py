"""`Operations` on a broker. Each change is asked of a rooms replica, which makes it and logs it."""

import asyncio
import math
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from time import perf_counter

from msgspec.structs import asdict

from fleetfire.clock import millis, now
from fleetfire.games.errors import Malformed
from fleetfire.protocol.room_code import RoomCode, is_room_code
from fleetfire.protocol.text import MAX_TEXT, clean_text
from fleetfire.server.admin.backup import write_backup
from fleetfire.server.admin.lasting import Lasting
from fleetfire.server.admin.orders import Orders
from fleetfire.server.admin.reports import (
    STUCK_SECONDS,
    BlockReport,
    RoomDetails,
    RoomPage,
    RoomQuery,
    Status,
    StoreReport,
    TournamentReport,
)
from fleetfire.server.admin.survey import Survey
from fleetfire.server.broker import Broker, NoSpace, StreamSpec, Unavailable
from fleetfire.server.broker.reading import each_entry
from fleetfire.server.refusal import Refusal
from fleetfire.server.rpc.client import RoomsClient
from fleetfire.server.rpc.messages import CloseRoom, Done, RemoveTournament, Request, SetBlock, SetMaintenance
from fleetfire.settings import Settings
from fleetfire_rooms import reporting
from fleetfire_rooms.admin.inspection import Inspector, Look
from fleetfire_rooms.admin.paging import is_stuck, page_of
from fleetfire_rooms.admin.tournaments import TournamentList
from fleetfire_rooms.limits.entries import code_in
from fleetfire_rooms.limits.quota import RELAXED_SHARES, SHARES
from fleetfire_rooms.storage.cache import Stored
from fleetfire_rooms.storage.records import Damaged, TooNew
from fleetfire_rooms.storage.room_log import RoomLog

# A service waits for ever. A person wants to be told.
PATIENCE_SECONDS = 5
# All who ask within this time share one look, so more operators cost the replicas no more.
LOOK_SECONDS = 0.5
MOST_BLOCK_MINUTES = 365 * 24 * 60


class BrokerOperations:
    def __init__(self, settings: Settings, broker: Broker, lasting: Callable[[], Sequence[Lasting]]) -> None:
        self._settings = settings
        self._broker = broker
        self._lasting = lasting
        self._survey = Survey(broker)
        self._inspector = Inspector(broker, self._survey)
        self._log = RoomLog(broker)
        self._tournaments = TournamentList(broker)
        self._orders = Orders(broker)
        self._shares = [broker.stream(StreamSpec(n, keeps_limits=True)) for n in (SHARES, RELAXED_SHARES)]
        self._looking = asyncio.Lock()
        self._last_look: Look | None = None
        self._looked_at = -math.inf

    async def rooms(self, query: RoomQuery) -> RoomPage:
        with explaining():
            return page_of(await self._look(), query)

    async def room(self, code: RoomCode, events: int) -> RoomDetails:
        with explaining():
            stored = await self._load(code)
            room, client = stored.room, stored.room.setup.client
            last = await self._log.history.after(stored, max(room.head - events, 0))
            listed = None if room.closed else (await self._look()).rooms.get(code)
            report = reporting.report(room, now(), listed.replica if listed else None)
            report.stuck = is_stuck(report, STUCK_SECONDS)
            return RoomDetails(
                **asdict(report),
                boards=reporting.boards(room),
                events=list(map(reporting.discreet, last)),
                client_rooms=len(await self._rooms_of(client)) if client else None,
            )

    async def status(self) -> Status:
        replicas = (await self._survey.ask(wants_rooms=False)).replicas
        replicas.sort(key=lambda replica: (replica.service, replica.host, replica.id))
        status = Status(replicas, "nats" if self._settings.nats else "embedded", self._broker.connected)
        with suppress(Unavailable):
            store, status.maintenance = await self._measure_store(), await self._orders.maintenance()
            blocks = sorted((await self._orders.blocks()).values(), key=lambda block: block.until)
            status.blocks = [BlockReport(b.room_code, b.until) for b in blocks if b.until > now()]
            status.store = store
        return status

    async def close_room(self, code: RoomCode) -> None:
        await self._ask(CloseRoom(code))

    async def close_client(self, code: RoomCode) -> list[str]:
        with explaining():
            codes = await self._rooms_of(await self._opener_of(code))
        await self._ask(*map(CloseRoom, codes), may_be_gone=True)
        return list(codes)

    async def tournaments(self) -> list[TournamentReport]:
        with explaining():
            return await self._tournaments.reports()

    async def remove_tournament(self, code: RoomCode) -> None:
        await self._ask(RemoveTournament(code))

    async def block(self, code: RoomCode, minutes: float) -> None:
        if not 0 < minutes <= MOST_BLOCK_MINUTES:
            raise Malformed(f"A block lasts for more than 0 minutes, and {MOST_BLOCK_MINUTES:,} at most.")
        with explaining():
            await self._ask(SetBlock(code, await self._opener_of(code), millis(minutes * 60)))

    async def unblock(self, code: RoomCode) -> None:
        with explaining():
            blocks = await self._orders.blocks()
        client = next((client for client, block in blocks.items() if block.room_code == code), None)
        if client is None:
            raise Refusal("no-such-room", f"There is no block that was made from room {code}.")
        await self._ask(SetBlock(code, client, 0))

    async def start_maintenance(self, message: str) -> None:
        cleaned = clean_text(message)
        if not cleaned or cleaned != clean_text(message, MAX_TEXT + 2):
            raise Malformed(f"The message for players must be 1 to {MAX_TEXT} characters long.")
        await self._ask(SetMaintenance(cleaned))

    async def end_maintenance(self) -> None:
        await self._ask(SetMaintenance(None))

    async def backup(self) -> AsyncIterator[bytes]:
        with explaining():
            async for chunk in write_backup(self._lasting()):
                yield chunk

    async def _look(self) -> Look:
        clock = asyncio.get_running_loop().time
        async with self._looking:
            if self._last_look is None or clock() - self._looked_at >= LOOK_SECONDS:
                self._last_look = await self._inspector.look()
                self._looked_at = clock()
            return self._last_look

    async def _load(self, code: RoomCode) -> Stored:
        """The one room stays cached, since a page that shows it asks again and again."""
        self._log.cache.keep_only({code})
        return await self._log.load(code)

    async def _opener_of(self, code: RoomCode) -> str:
        client = (await self._load(code)).room.setup.client
        if client is None:
            why = "it came from one of UNLIMITED_NETWORKS, or release 0.1 opened the room"
            raise Refusal("not-now", f"The client that opened {code} is not known: {why}.")
        return client

    async def _rooms_of(self, client: str) -> list[RoomCode]:
        codes = {code_in(entry) for stream in self._shares async for entry in each_entry(stream, client)}
        return [RoomCode(code) for code in sorted(codes) if is_room_code(code)]

    async def _measure_store(self) -> StoreReport:
        began = perf_counter()
        await self._orders.stream.size()
        answer_ms = round((perf_counter() - began) * 1000, 1)
        live, closed = await self._log.usage(), await self._log.packed.usage()
        bounds = [] if live.free is None else [live.free]
        if (limit := self._settings.store_max_bytes) is not None:
            bounds.append(max(limit - live.used - closed.used, 0))
        free = min(bounds, default=None)
        return StoreReport(live.used, closed.used, free, live.copies, live.lagging, answer_ms)

    async def _ask(self, *requests: Request, may_be_gone: bool = False) -> None:
        """The client lasts no longer than the requests, since it listens and ticks all the while."""
        rooms = RoomsClient(self._broker)
        await rooms.start()
        try:
            answers = [rooms.ask(request, Done, patience=PATIENCE_SECONDS) for request in requests]
            outcomes = await asyncio.gather(*answers, return_exceptions=True)
        finally:
            await rooms.stop()
        async with self._looking:
            self._last_look = None
        for refusal in outcomes:
            if isinstance(refusal, Refusal) and refusal.reason == "unavailable":
                detail = "No rooms replica answers, or the store takes no writes. That needs both."
                raise Refusal("unavailable", detail)
            if isinstance(refusal, Refusal) and not (may_be_gone and refusal.reason == "no-such-room"):
                raise refusal


@contextmanager
def explaining() -> Iterator[None]:
    """Puts what the store raises into an operator's words."""
    try:
        yield
    except NoSpace:
        raise Refusal("unavailable", "The store is full. Free some space, and try again.") from None
    except Unavailable:
        raise Refusal(
            "unavailable", "The store does not answer. Check that NATS runs, with a quorum."
        ) from None
    except TooNew:
        raise Refusal("not-now", "A later release of Fleetfire wrote that room. Use its `admin`.") from None
    except Damaged as damage:
        detail = f"That room is damaged ({clean_text(damage.why)}). `fleetfire admin close` removes it."
        raise Refusal("not-now", detail) from None
