"""A seat whose decisions are typed."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from fleetfire import Connection, Ended, Refused, RuleError
from fleetfire.client.errors import MOVES_LOST
from fleetfire.client.secret import commitment_to
from fleetfire.games.moves import Move
from fleetfire.games.naval.fleet import Fleet
from fleetfire.games.seats import other
from fleetfire.protocol.events import Event, Finished, Readied, Restored
from fleetfire.strategies.line.view import LineView
from fleetfire_cli.connection_news import tell_of_trouble
from fleetfire_cli.play import wording
from fleetfire_cli.play.console import Console, Page
from fleetfire_cli.play.notation import plain_words
from fleetfire_cli.play.placing import Placing
from fleetfire_cli.play.questions import Aiming, Drawing, Question, Rematch, split_weapon
from fleetfire_cli.play.scene import Scene
from fleetfire_cli.play.text import harmless
from fleetfire_cli.seat_file import SeatFile
from fleetfire_cli.seated_player import SeatedPlayer

T = TypeVar("T")

_PAGES: dict[str, Page] = {"help": "help", "?": "help", "rules": "help", "log": "log", "board": "board"}
_SURRENDERS = ("end", "surrender", "resign")
_GOODBYES = ("quit", "exit", "leave", "q")
_WATCH_SECONDS = 0.25
# For a move that was typed just before `quit` to reach the room.
_LAST_MOVE_SECONDS = 2


class Quit(Exception):
    """The player stops for now."""


class Leave(Exception):
    """The player gives up the seat."""


class InputEnded(Quit):
    pass


class Person(SeatedPlayer):
    def __init__(
        self, connection: Connection, console: Console, link: str, seat_file: SeatFile | None
    ) -> None:
        super().__init__(connection, seat_file)
        self.scene = Scene(self.table, connection, link)
        self._console = console
        self._answer: asyncio.Future[Any] = asyncio.Future()
        self._changed = asyncio.Event()
        self._tasks = asyncio.TaskGroup()
        # A move typed before its turn.
        self._ahead: str | None = None
        # After a restore, the events up to this one come again, and are no news.
        self._retold_to = 0

    @property
    def has_nothing_to_lose(self) -> bool:
        """Whether a player who stops now would have no reason to come back."""
        table = self.table
        if table.round.result is not None:
            return not (table.opened.pace == "relaxed" and self._seat in table.round.rematch_offers)
        is_against_program = self.scene.has_opponent and table.players[other(self._seat)].bot
        return is_against_program and table.round.number == 1 and self._seat not in self.movers

    async def sit(self) -> None:
        """Play until the room has no more to offer, or raise `Quit` or `Leave`."""
        try:
            async with self._tasks:
                watching = tell_of_trouble(self, partial(self._console.tell, "note"))
                chores = [
                    self._tasks.create_task(chore)
                    for chore in (self._listen(), self._watch_limits(), watching)
                ]
                await self.play()
                for chore in chores:
                    chore.cancel()
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None

    def notice(self, event: Event) -> None:
        super().notice(event)
        if isinstance(event, Finished | Restored):
            self._ahead = None
        if isinstance(event, Restored):
            self._retold_to = event.head
        elif isinstance(event, Readied) and event.seat == self._seat:
            secret = self._secrets_by_commitment.get(event.commitment or "")
            secret = secret or self._saved_secret(self.table.round.number)
            if secret and commitment_to(secret) == event.commitment:
                self.scene.fleet = secret.fleet
        news = self.scene.notice(event)
        if event.n > self._retold_to:
            if news:
                self._console.tell(*news)
        elif event.n == self._retold_to:
            self._console.tell("fault", f"{MOVES_LOST} Play goes on from there.")
        if self.connection.caught_up:
            self._console.refresh()
        self._changed.set()

    async def place(self) -> Fleet:
        game, confirms = self.table.opened.game, not self._console.is_scripted
        placing = Placing(game, self._naval_rules, self.scene.notation, confirms=confirms)
        self.scene.fleet = await self._ask(placing)
        return self.scene.fleet

    async def move(self) -> Move:
        view, notation = self.table.view, self.scene.notation
        if isinstance(view, LineView):
            return await self._ask(Drawing(view, notation))
        return await self._ask(Aiming(view, notation))

    async def wants_rematch(self) -> bool:
        if self.scene.has_rival_left:
            return False
        if not await self._ask(Rematch()):
            raise Leave
        return True

    async def _ask(self, question: Question[T]) -> T:
        answer: asyncio.Future[T] = asyncio.Future()
        self.scene.question, self._answer = question, answer
        self._changed.set()
        try:
            ahead, self._ahead = self._ahead, None
            if ahead is None:
                self._console.ask()
            else:
                self._reply(question, ahead)
            return await answer
        finally:
            self.scene.question = None
            self._changed.set()
            self._console.refresh()

    async def _watch_limits(self) -> None:
        """A limit draws near without any event."""
        shown = None
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            self.scene.watch_connection()
            if (notice := self.scene.standing_notice()) != shown:
                shown = notice
                self._console.refresh()

    async def _listen(self) -> None:
        while True:
            line = await self._console.read()
            while not self.scene.is_set:
                await self._change()
            if line is None:
                # A script's last move may yet win the game.
                while self._console.is_scripted and self._expects_news and not self._question:
                    await self._change()
                await self._finish_move()
                raise InputEnded
            await self._obey(harmless(line))

    async def _obey(self, line: str) -> None:
        words = plain_words(line).removeprefix("/")
        if words.partition(" ")[0] in ("say", "chat"):
            await self._send(self.connection.chat(line.partition(" ")[2]))
        elif words in _PAGES:
            self._console.turn_to(_PAGES[words])
        else:
            while self._is_early(words):
                await self._change()
            await self._play(words)

    def _is_early(self, words: str) -> bool:
        """A script's line waits for the next question, and so does one typed while the room is opening."""
        if self._question or (words in _GOODBYES and not self._expects_news):
            return False
        return self._console.is_scripted or (self.table.duty == "READY" and not self.scene.fleet)

    async def _play(self, words: str) -> None:
        is_playing = self.scene.has_opponent and not self.table.round.over
        if words == "leave" or (words in _SURRENDERS and not is_playing):
            raise Leave
        if words in _GOODBYES:
            await self._finish_move()
            raise Quit
        if words in _SURRENDERS:
            await self._send(self._surrender())
        elif self._question:
            self._reply(self._question, words)
        elif words:
            self._hold(words)

    async def _finish_move(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(_LAST_MOVE_SECONDS):
                while self.table.duty and not self._question:
                    await self._change()

    @property
    def _expects_news(self) -> bool:
        if not self.connection.caught_up:
            return True
        return self.scene.has_opponent and not wording.is_awaited_and_away(self.table, other(self._seat))

    @property
    def _question(self) -> Question[Any] | None:
        return None if self._answer.done() else self.scene.question

    def _reply(self, question: Question[Any], words: str) -> None:
        try:
            answer = question.take(words)
        except RuleError as error:
            self._console.tell("fault", str(error))
            answer = None
        if answer is None:
            self._console.ask()
        else:
            self._answer.set_result(answer)

    def _hold(self, words: str) -> None:
        if words == "undo" and self._ahead:
            self._ahead = None
            self._console.tell("note", "Dropped.")
        elif self._names_cells(words) and not self.table.round.over:
            self._ahead = words
            self._console.tell("note", f'"{words}" waits for your turn. Type undo to drop it.')
        else:
            state = wording.headline(self.table, self.scene.seat).rstrip(".!")
            self._console.tell("fault", f"{state}. To chat, start with say.")

    def _names_cells(self, words: str) -> bool:
        try:
            self.scene.notation.parse(split_weapon(words)[1])
        except RuleError:
            return False
        return True

    async def _surrender(self) -> None:
        overtaken = self.scene.question
        await self.connection.resign()
        # Or a script's next line might answer it.
        if self.scene.question is overtaken:
            self.scene.question = None

    async def _send(self, command: Coroutine[Any, Any, object]) -> None:
        """A script's lines keep their order. A person's prompt stays alive, even while the line is down."""
        sending = self._tasks.create_task(self._explaining_refusal(command))
        if self._console.is_scripted:
            await asyncio.wait([sending])

    async def _explaining_refusal(self, command: Coroutine[Any, Any, object]) -> None:
        try:
            await command
        except (Refused, Ended) as error:
            self._console.tell("fault", str(error))

    async def _change(self) -> None:
        self._changed.clear()
        await self._changed.wait()
