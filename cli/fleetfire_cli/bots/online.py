"""One run of `fleetfire bot`: loading the file, finding or resuming a seat, and playing it."""

import asyncio
import secrets
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from fleetfire import ClientError, Refused, Server, Ticket
from fleetfire.client.address import is_tournament_link
from fleetfire.protocol.text import clean_text
from fleetfire_cli.bots.bot import Bot, BotFault
from fleetfire_cli.bots.player import BotPlayer, say
from fleetfire_cli.bots.replay_file import ReplayFile
from fleetfire_cli.bots.source import read_source
from fleetfire_cli.bots.tournament import TournamentRun
from fleetfire_cli.errors import CommandError
from fleetfire_cli.game_plan import GamePlan
from fleetfire_cli.game_session import (
    ROOM_GONE,
    cancel_on_signals,
    find_game,
    leave,
    prepare_streams,
    private_server,
)
from fleetfire_cli.seat_file import SavedSeat, SeatFile
from fleetfire_cli.seated_player import fell_through


def run(file: Path, plan: GamePlan, *, rounds: int, seat: Path | None, replay: Path | None = None) -> None:
    prepare_streams()
    seat_file = None if seat is None else SeatFile(seat)
    if seat_file and not seat_file.saved and plan.server is None:
        raise CommandError("With no server, a game ends with this process. Add --server, or drop --seat.")
    link = plan.room if plan.room and is_tournament_link(plan.room) else None
    if link and (rounds > 1 or replay):
        raise CommandError(
            "A tournament sets the games and keeps their replays, so drop --rounds and --replay."
        )
    replay_file = None if replay is None else ReplayFile(replay)
    try:
        with closing(Bot(read_source(file), move_seconds=None, show_output=True)) as bot:
            # A file that does not load takes nobody's seat.
            bot.begin(secrets.randbits(256))
            plan = replace(plan, name=plan.name or bot.name, is_bot=True)
            if link:
                asyncio.run(TournamentRun(bot, plan.server or link, link, plan.name or "", seat_file).go())
            else:
                asyncio.run(_BotRun(bot, plan, rounds, seat_file, replay_file).go())
    except (BotFault, ClientError) as error:
        raise CommandError(clean_text(str(error), 500)) from None
    except asyncio.CancelledError:
        raise CommandError("Stopped by a signal.") from None


@dataclass
class _BotRun:
    bot: Bot
    plan: GamePlan
    rounds: int
    seat_file: SeatFile | None
    replay_file: ReplayFile | None

    async def go(self) -> None:
        cancel_on_signals()
        if self.seat_file and self.seat_file.saved:
            if await self._resume(self.seat_file.saved):
                return
            self.seat_file.discard()
            say("That room has closed.")
        url = self.plan.server
        # No person is there to watch the shots land.
        async with Server(url) if url else private_server(ai_move_delay_ms=0) as server:
            seat_file = self.seat_file if url else None
            await find_game(server, self.plan, seat_file, lambda ticket: self._take_seat(server, ticket), say)

    async def _resume(self, saved: SavedSeat) -> bool:
        say(f"Going back to room {saved.ticket.room_code}.")
        try:
            async with Server(saved.server) as server:
                return await self._play(server, saved.ticket)
        except Refused as refusal:
            if refusal.code not in ROOM_GONE:
                raise
            return False

    async def _take_seat(self, server: Server, ticket: Ticket) -> bool:
        if self.plan.quick:
            say("Waiting for a stranger.")
        elif self.plan.room is None and self.plan.ai is None:
            say(f"The room is open. Send your opponent this link: {server.link(ticket.room_code)}")
        if self.plan.watchable:
            say(f"Anyone can watch at {server.link(ticket.room_code).replace('/join/', '/watch/')}")
        return await self._play(server, ticket)

    async def _play(self, server: Server, ticket: Ticket) -> bool:
        async with server.connect(ticket) as connection:
            player = BotPlayer(connection, self.bot, rounds=self.rounds, seat_file=self.seat_file)
            table = None
            try:
                table = await player.play()
            finally:
                if self.seat_file and (table or player.is_awaiting_match):
                    self.seat_file.discard()
                if self.seat_file and self.seat_file.saved:
                    say("The seat is kept. Run the same command to go on.")
                else:
                    await leave(connection)
        if fell_through(table):
            return False
        if len(table.players) < 2:
            raise CommandError("The room closed before an opponent came.")
        if self.replay_file:
            self.replay_file.save(await server.replay_text(ticket))
        return True
