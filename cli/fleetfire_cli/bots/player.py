"""A bot's file in a seat of a real room."""

import asyncio
import secrets
from collections.abc import Callable
from typing import TypeVar

from fleetfire import Connection, Refused, Table
from fleetfire.client.errors import MOVES_LOST
from fleetfire.client.secret import unpredictable_fleet
from fleetfire.games.moves import Move
from fleetfire.games.naval.fleet import Fleet
from fleetfire.games.seats import other
from fleetfire.protocol import events
from fleetfire.protocol.text import clean_text
from fleetfire_cli.bots.bot import Bot
from fleetfire_cli.connection_news import tell_of_trouble
from fleetfire_cli.seat_file import SeatFile
from fleetfire_cli.seated_player import SeatedPlayer, result_to_tell

T = TypeVar("T")


class BotPlayer(SeatedPlayer):
    """Raises the bot's `BotFault`. It says who the opponent is, and how each round ended."""

    def __init__(self, connection: Connection, bot: Bot, *, rounds: int, seat_file: SeatFile | None) -> None:
        super().__init__(connection, seat_file, rounds=rounds)
        self._bot = bot
        self._begun_for: int | None = None

    async def play(self) -> Table:
        watching = asyncio.create_task(tell_of_trouble(self, say))
        try:
            return await super().play()
        except Refused as refusal:
            if self.table.duty in ("FIRE", "DRAW") and refusal.code in ("VALIDATION", "CONFLICT"):
                raise self._bot.blame(str(refusal)) from None
            raise
        finally:
            watching.cancel()

    def notice(self, event: events.Event) -> None:
        super().notice(event)
        if isinstance(event, events.Restored):
            # The bot starts afresh, since it may remember shots that no longer count.
            self._begun_for = None
            say(f"{MOVES_LOST} Play goes on from there.")
        elif isinstance(event, events.Joined) and event.seat == other(self._seat):
            label = " (bot)" * (event.bot and self.table.opened.quick_match)
            say(f"Playing {self.table.opened.game} against {event.name or 'a player with no name'}{label}.")
        elif (result := result_to_tell(self.table, event)) and len(self.table.players) == 2:
            say(f"Round {self.table.round.number}: {self._summary(result)}.")

    async def place(self) -> Fleet:
        rules = self._naval_rules
        fleet = await self._ask_bot(lambda: self._bot.place(rules))
        return fleet or await asyncio.to_thread(unpredictable_fleet, rules)

    async def move(self) -> Move:
        view = self.table.view
        return await self._ask_bot(lambda: self._bot.move(view))

    async def _ask_bot(self, question: Callable[[], T]) -> T:
        number = self.table.round.number
        try:
            if self._begun_for != number and not self._bot.is_fresh:
                await asyncio.to_thread(self._bot.begin, secrets.randbits(256))
            self._begun_for = number
            return await asyncio.to_thread(question)
        except asyncio.CancelledError:
            # It is too late for the answer, and the bot may never give one.
            self._bot.interrupt()
            raise

    def _summary(self, result: events.Finished) -> str:
        verb = "no winner" if result.winner is None else "won" if result.winner == self._seat else "lost"
        past = self.table.round
        count, unit = (len(past.lines), "line") if past.lines else (len(past.seas[other(self._seat)]), "shot")
        ending = "" if result.reason in ("sunk", "last_line") else f" ({result.reason.replace('_', ' ')})"
        return f"{verb} after {count} {unit}{'s' * (count != 1)}{ending}"


def say(line: str) -> None:
    print(clean_text(line, 1000), flush=True)
