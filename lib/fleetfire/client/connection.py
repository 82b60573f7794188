"""A seat or a spectator in a room: events in, commands out."""

import asyncio
import time
from typing import Self, cast

from pydantic import ValidationError

from fleetfire.client.errors import Ended, Refused, needs_update
from fleetfire.client.route import Identity, Route
from fleetfire.client.session import Session
from fleetfire.games.errors import explain
from fleetfire.games.moves import Draw, Fire, Move, Ready, Report, Reveal, Weapon
from fleetfire.games.seats import Seat
from fleetfire.protocol import events
from fleetfire.protocol.events import Event
from fleetfire.protocol.text import clean_text

_KINDS: dict[type[Move], str] = {
    Ready: "READY",
    Fire: "FIRE",
    Report: "REPORT",
    Draw: "DRAW",
    Reveal: "REVEAL",
}


class _Chat(Move):
    text: str


class Connection:
    """Iterate over it for every event, once and in order, until the room closes. It reconnects by itself.

    If the server goes back to an older copy of the room, the iteration yields `Restored`, and starts again.
    A command returns its own event, which the iteration yields too, or raises `Refused`. Commands from
    several tasks go one at a time. One that is cancelled after it was sent may still take effect.
    """

    def __init__(self, route: Route, seat: Seat | None, since: int, identity: Identity) -> None:
        self.room_code: str = route.code
        self.seat = seat
        self._session = Session(route, seat, since, identity)
        self._task: asyncio.Task[None] | None = None

    @property
    def connected(self) -> bool:
        """False between sockets. Commands then wait for the next one."""
        return self._session.connected

    @property
    def outage(self) -> bool:
        """Whether the server has said that it cannot take moves for now. Commands wait until it can."""
        return self._session.outage

    @property
    def is_restore_next(self) -> bool:
        """Whether the next event is `Restored`, so that all which has been read is out of date."""
        inbox = self._session.inbox
        return bool(inbox) and isinstance(inbox[0], events.Restored)

    @property
    def caught_up(self) -> bool:
        """Whether the iteration has yielded every event that is known to exist."""
        session = self._session
        return not session.inbox and session.resumption.caught_up

    @property
    def now(self) -> float:
        """The server's time, in epoch milliseconds: what `at` and `deadline` are measured against."""
        return time.time() * 1000 + self._session.clock_lead_ms

    async def open(self) -> None:
        session = self._session
        if self._task is None:
            self._task = asyncio.create_task(session.run())
        try:
            while not session.welcomes:
                if session.ending is not None:
                    raise session.ending
                await self._change()
        except BaseException:
            await self.close()
            raise

    async def close(self) -> None:
        """Hang up, and keep the seat: its ticket resumes it. `leave` gives it up."""
        self._session.end(Ended("The connection is closed."))
        if self._task is not None:
            self._task.cancel()
            await asyncio.wait([self._task])
            if not self._task.cancelled():
                self._task.result()

    async def send(self, move: Move) -> Event:
        kind = next((_KINDS[base] for base in type(move).__mro__ if base in _KINDS), None)
        if kind is None:
            raise Refused(f"A move is a Ready, Fire, Report, Draw or Reveal, not {move!r:.40}.", "VALIDATION")
        return await self._command(kind, move)

    async def fire(self, *cells: str, weapon: Weapon | None = None) -> events.Fired:
        try:
            move = Fire(cells=[cell.strip().upper() for cell in cells], weapon=weapon)
        except ValidationError as error:
            wrong_cell = error.errors()[0]["loc"][0] == "cells"
            raise Refused("Name cells like B7." if wrong_cell else explain(error), "VALIDATION") from None
        return cast(events.Fired, await self.send(move))

    async def draw(self, start: str, end: str) -> events.Drew:
        try:
            move = Draw(start=start.strip().upper(), end=end.strip().upper())
        except ValidationError:
            raise Refused("Name dots like B3.", "VALIDATION") from None
        return cast(events.Drew, await self.send(move))

    async def chat(self, text: str) -> events.Chatted:
        """Say something, without the characters that the protocol forbids, and cut to its limit."""
        if not (cleaned := clean_text(text)):
            raise Refused("There is nothing to say in that text.", "VALIDATION")
        return cast(events.Chatted, await self._command("CHAT", _Chat(text=cleaned)))

    async def resign(self) -> events.Resigned:
        return cast(events.Resigned, await self._command("RESIGN"))

    async def rematch(self) -> events.RematchOffered:
        return cast(events.RematchOffered, await self._command("REMATCH"))

    async def leave(self) -> events.Left:
        """Give up the seat, which closes the room."""
        return cast(events.Left, await self._command("LEAVE"))

    async def __aenter__(self) -> Self:
        await self.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Event:
        """Safe to cancel: no event is lost."""
        session = self._session
        while not session.inbox:
            if isinstance(session.ending, Ended):
                raise StopAsyncIteration
            self._check_open()
            await self._change()
        if isinstance(session.inbox[0], events.UnknownGame):
            # It stays unread, so that nothing after it is played. The socket stays open, for `leave`.
            raise needs_update()
        return session.inbox.popleft()

    async def _command(self, kind: str, fields: Move | None = None) -> Event:
        self._check_open()
        if self.seat is None:
            raise Refused("A spectator can only watch.", "VALIDATION")
        return await self._session.outbox.put(kind, fields)

    def _check_open(self) -> None:
        if self._session.ending is not None:
            raise self._session.ending
        if self._task is None:
            raise RuntimeError("Open the connection first, with `async with`.")

    async def _change(self) -> None:
        self._session.changed.clear()
        await self._session.changed.wait()
