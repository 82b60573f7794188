"""`fleetfire bot FILE LINK` with a tournament's link: it enters, and plays each game that it is given."""

import asyncio
import secrets
from contextlib import suppress
from dataclasses import dataclass

from fleetfire import ClientError, Entrant, Refused, Server, Ticket, Tournament
from fleetfire_cli.bots.bot import Bot
from fleetfire_cli.bots.player import BotPlayer, say
from fleetfire_cli.errors import CommandError
from fleetfire_cli.game_session import LEAVE_SECONDS, ROOM_GONE, cancel_on_signals, leave
from fleetfire_cli.seat_file import SavedSeat, SeatFile, SeatRequest


@dataclass
class TournamentRun:
    bot: Bot
    url: str
    link: str
    name: str
    seat_file: SeatFile | None

    async def go(self) -> None:
        cancel_on_signals()
        async with Server(self.url) as server:
            tournament = server.tournament(self.link)
            entrant = await self._enter(server, tournament)
            try:
                own_id = (await entrant.ready()).id
                info = await tournament.look_up()
                [row] = [row for row in info.standings if row.id == own_id]
                say(f"Entered {info.title} as {row.name}. Follow it at {tournament.link}")
                async for ticket in entrant.games():
                    await self._play(server, ticket)
            except BaseException as error:
                await self._stop(entrant, error)
                raise
            if self.seat_file:
                self.seat_file.discard()
            standings = (await tournament.look_up()).standings
            [row] = [row for row in standings if row.id == own_id]
            if row.status == "withdrawn":
                raise CommandError("The organiser has removed this bot from the tournament.")
            say(
                f"The tournament is over. Rank {row.rank} of {len(standings)}: won {row.won} of {row.played}."
            )

    async def _enter(self, server: Server, tournament: Tournament) -> Entrant:
        """The seat file holds the request's key until the first game, and then each game's seat."""
        if self.seat_file and (saved := self.seat_file.saved):
            entrant = tournament.entrant(saved.ticket.token)
            try:
                await entrant.ready()
            except Refused as refusal:
                if refusal.code != "bad-token":
                    raise
                raise CommandError(
                    "That --seat file holds no place in this tournament. Name another."
                ) from None
            return entrant
        key = secrets.token_urlsafe(24)
        request = SeatRequest(
            server=server.url, key=key, room=tournament.code, options="enter", name=self.name
        )
        if self.seat_file:
            earlier = self.seat_file.request
            request = earlier if earlier and request.repeats(earlier) else request
            self.seat_file.save(request)
        return await tournament.enter(self.name, bot=True, key=request.key)

    async def _play(self, server: Server, ticket: Ticket) -> None:
        if self.seat_file and not (self.seat_file.saved and self.seat_file.saved.ticket == ticket):
            self.seat_file.save(SavedSeat(version=1, server=server.url, ticket=ticket))
        try:
            async with server.connect(ticket) as connection:
                await BotPlayer(connection, self.bot, rounds=1, seat_file=self.seat_file).play()
                await leave(connection)
        except Refused as refusal:
            # The organiser has called the game off.
            if refusal.code not in ROOM_GONE:
                raise

    async def _stop(self, entrant: Entrant, error: BaseException) -> None:
        if isinstance(error, Refused) and error.code == "bad-token":
            raise CommandError("The organiser has removed this bot from the tournament.")
        if self.seat_file:
            # Or it would be paired while it is away, and lose on the clock.
            with suppress(ClientError, TimeoutError):
                await asyncio.wait_for(entrant.step_away(), LEAVE_SECONDS)
            say("The place is kept. Run the same command to go on.")
        else:
            # Or the others would wait for it.
            with suppress(ClientError, TimeoutError):
                await asyncio.wait_for(entrant.withdraw(), LEAVE_SECONDS)
                say("Withdrawn. With --seat, a bot that stops keeps its place.")
