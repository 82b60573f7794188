"""Opening a room: its rules, its code, and its place under the limits."""

import json
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from fleetfire.clock import Millis, millis
from fleetfire.games.catalog import Rules, preset_of, resolve_rules, stored_referee
from fleetfire.games.errors import Malformed
from fleetfire.games.seats import Seat
from fleetfire.protocol.features import required_by
from fleetfire.protocol.http import CreateRoom
from fleetfire.protocol.room_code import RoomCode, room_code_for
from fleetfire.server.addresses import client_key
from fleetfire.server.broker import Conflict
from fleetfire.server.lanes import Lanes
from fleetfire.server.refusal import Refusal
from fleetfire.server.rpc.messages import Create
from fleetfire.settings import Settings
from fleetfire_rooms.limits.shared import SharedLimits
from fleetfire_rooms.room.context import Context
from fleetfire_rooms.room.seating import newcomer, open_room
from fleetfire_rooms.room.state import Player, Room, Setup
from fleetfire_rooms.storage.alarms import Alarms
from fleetfire_rooms.storage.budget import Budget
from fleetfire_rooms.storage.commit import Committer
from fleetfire_rooms.storage.records import Damaged
from fleetfire_rooms.storage.room_log import RoomLog

# Ordinary rules take a millisecond or two.
_CHECKER = Lanes("rules", quick_seconds=0.008)


class KeptRoom(NamedTuple):
    """A verified, watchable game whose two seats are kept for these players."""

    opened_by: str
    game: str
    # Complete and checked, as JSON.
    rules: str
    turn_ms: Millis
    client: str | None
    players: dict[Seat, Player]


class Opener:
    def __init__(
        self,
        settings: Settings,
        log: RoomLog,
        committer: Committer,
        limits: SharedLimits,
        budget: Budget,
        alarms: Alarms,
        context: Callable[[], Context],
    ) -> None:
        self._settings = settings
        self._log = log
        self._committer = committer
        self._limits = limits
        self._quota = limits.quota
        self._budget = budget
        self._alarms = alarms
        self._context = context

    async def find(self, token_hash: str) -> Room | None:
        """The room that was opened with this hash."""
        for attempt in range(self._settings.room_code_attempts):
            with suppress(Damaged):
                stored = await self._log.find(room_code_for(token_hash, attempt))
                if stored is None or stored.room.setup.opened_by == token_hash:
                    return stored.room if stored else None
        return None

    async def open(self, request: Create, *, quick_match: bool = False, says_bot: bool = False) -> Setup:
        """A repeat of a request gets the room that the first opened, and counts against no limit."""
        options = CreateRoom.model_validate_json(request.options or "{}")
        return await self._find_or_open(
            request.token_hash, lambda code: self._open_as(code, request, options, quick_match, says_bot)
        )

    async def open_kept(self, wish: KeptRoom) -> Setup:
        """It takes a place as any room does, but no permit: a class begins sixteen games at once."""
        return await self._find_or_open(wish.opened_by, lambda code: self._open_kept_as(code, wish))

    async def _find_or_open(self, opened_by: str, open_as: Callable[[RoomCode], Awaitable[Setup]]) -> Setup:
        for attempt in range(self._settings.room_code_attempts):
            code = room_code_for(opened_by, attempt)
            try:
                stored = await self._log.find(code)
            except Damaged:
                continue
            if stored is None:
                try:
                    return await open_as(code)
                except Conflict:
                    stored = await self._log.find(code)
            if stored and stored.room.setup.opened_by == opened_by:
                return stored.room.setup
        raise Refusal("room-cap", "The server found no free room code. Try again.")

    async def _open_kept_as(self, code: RoomCode, wish: KeptRoom) -> Setup:
        await self._limits.admit_opener(wish.client, is_counted=False)
        cells = stored_referee(wish.game, wish.rules).board.area
        cap_entry, share_entry = await self._take_place(code, wish.client, cells, relaxed=False)
        context = self._context()
        setup = Setup(
            code=code,
            opened_by=wish.opened_by,
            opened_at=context.now,
            game=wish.game,
            rules=wish.rules,
            requires=tuple(required_by(json.loads(wish.rules))),
            read_ms=millis(self._settings.read_timeout_seconds),
            turn_ms=wish.turn_ms,
            verified=True,
            watchable=True,
            kept=True,
            cap_entry=cap_entry,
            share_entry=share_entry,
            client=wish.client,
        )
        return await self._create(setup, wish.players, context)

    async def _open_as(
        self, code: RoomCode, request: Create, options: CreateRoom, quick_match: bool, says_bot: bool
    ) -> Setup:
        client = client_key(request.address, self._settings.unlimited_networks)
        relaxed = options.pace == "relaxed"
        # First, because proving that a fleet fits is work that a stranger can ask for.
        async with self._quota.places(relaxed=relaxed).unless_held(code):
            await self._limits.admit_opener(client)
        rules = await checked_rules(options.game, options.rules)
        cap_entry, share_entry = await self._take_place(code, client, rules.board.area, relaxed=relaxed)
        context = self._context()
        read_seconds = options.read_seconds or self._settings.read_timeout_seconds
        setup = Setup(
            code=code,
            opened_by=request.token_hash,
            opened_at=context.now,
            game=options.game,
            rules=rules.model_dump_json(),
            requires=tuple(required_by(rules.model_dump())),
            read_ms=millis(self._settings.relaxed_wait_hours * 3600 if relaxed else read_seconds),
            turn_ms=millis(options.turn_seconds) if options.turn_seconds else None,
            verified=options.verified,
            watchable=options.watchable,
            quick_match=quick_match,
            relaxed=relaxed,
            ai_job=request.ai_job,
            cap_entry=cap_entry,
            share_entry=share_entry,
            client=client,
        )
        players: dict[Seat, Player] = {}
        if request.options is not None:
            players["host"] = newcomer(request.token_hash, options.name, context.now, says_bot=says_bot)
        if request.ai_token_hash is not None:
            players["guest"] = newcomer(request.ai_token_hash, f"AI ({options.ai})", context.now, bot=True)
        if relaxed:
            # First, so that no room is ever without one.
            await self._alarms.set(code, context.now + min(context.policy.relaxed_join, setup.read_ms))
        return await self._create(setup, players, context)

    async def _take_place(
        self, code: RoomCode, client: str | None, cells: int, *, relaxed: bool
    ) -> tuple[int | None, int | None]:
        entries = await self._quota.take(code, client, relaxed=relaxed)
        try:
            await self._budget.admit(cells)
        except Refusal:
            await self._quota.places(relaxed=relaxed).give_back(code, *entries)
            raise
        return entries

    async def _create(self, setup: Setup, players: dict[Seat, Player], context: Context) -> Setup:
        try:
            await self._committer.create(open_room(setup, players, context))
        except Conflict:
            # The cap has one entry for each code, so that one is the winner's too. The share's may be.
            winner = await self._log.find(setup.code)
            if winner is None or winner.room.setup.share_entry != setup.share_entry:
                await self._quota.places(relaxed=setup.relaxed).give_back(setup.code, None, setup.share_entry)
            raise
        return setup


async def checked_rules(game: str, changes: Mapping[str, Any] | None) -> Rules:
    """Raises `Refusal` unless they can be played."""
    # The search can take tens of milliseconds, which other rooms' moves should not wait for.
    check = partial(resolve_rules, game, changes)
    try:
        return await _CHECKER.run(check, check) if changes else preset_of(game)
    except Malformed as error:
        raise Refusal("bad-request", str(error)) from None
