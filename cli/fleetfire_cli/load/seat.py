"""A player that follows a script: it places, fires when a shot is due, answers truly, and plays again."""

import asyncio
from collections.abc import Iterator
from time import perf_counter

from fleetfire.client.address import ServerAddress
from fleetfire.protocol.http import Ticket
from fleetfire_cli.load.connection import Connection
from fleetfire_cli.load.frames import Next, ServerFrame
from fleetfire_cli.load.schedule import Schedule
from fleetfire_cli.load.scripts import Script
from fleetfire_cli.load.tally import Tally

# The event loop's timers count whole milliseconds.
_TIMER_GRAIN_SECONDS = 0.001


class ScriptedSeat(Connection):
    def __init__(
        self,
        ticket: Ticket,
        addresses: Iterator[ServerAddress],
        tally: Tally,
        scripts: Iterator[Script],
        schedule: Schedule,
        *,
        against_ai: bool,
    ) -> None:
        super().__init__(ticket, addresses, tally)
        self._scripts = scripts
        self._schedule = schedule
        self._against_ai = against_ai
        self._next: Next | None = None
        self._incoming = ""
        self._wants_rematch = self._asleep = False
        self._sent_at: float | None = None
        self._ai_began_at: float | None = None
        # Of the shot that this seat is to fire, or has fired and had no result of.
        self.due: float | None = None
        self.holds_fire = self.leaving = self.has_opponent = self.room_closed = False
        self._new_round()

    def notice(self, event: ServerFrame) -> None:
        self._next = event.next
        kind, mine = event.type, event.seat == self.name
        if kind == "FIRED":
            if mine:
                self._fired += 1
            else:
                self._on_incoming(event)
        elif kind == "REPORTED":
            if mine:
                self._on_answered()
            else:
                self._on_result()
        elif kind == "STARTED":
            self._new_round()
        elif kind == "READIED" and not mine:
            self.has_opponent = True
        elif kind == "FINISHED":
            self._on_finished(event.reason)
        elif kind == "REMATCH_OFFERED" and mine:
            self._wants_rematch = False
        elif kind == "CLOSED":
            self.room_closed = True

    def act(self) -> None:
        awaited = self._next
        if self.room_closed:
            return
        if self.leaving:
            self.command("LEAVE")
        elif self._wants_rematch:
            self.command("REMATCH")
        elif awaited is None or self.name not in awaited.seats:
            return
        elif awaited.action == "REPORT":
            self.command("REPORT", f',"results":[{self._answer()}]')
        elif awaited.action == "FIRE":
            self._fire_when_due()
        elif awaited.action == "READY":
            self.command("READY", f',"commitment":"{self._script.commitment}"')

    def _new_round(self) -> None:
        self._script = next(self._scripts)
        self._afloat = dict(self._script.lengths)
        self._fired = 0
        self._wants_rematch = False

    def _fire_when_due(self) -> None:
        if self._asleep or self.holds_fire:
            return
        now = perf_counter()
        if self.due is None:
            self.due = self._schedule.take(now)
        if self.due >= self.tally.ends:
            return
        if self.due - now > _TIMER_GRAIN_SECONDS:
            self._asleep = True
            asyncio.get_running_loop().call_later(self.due - now, self._wake)
            return
        self._sent_at = self._sent_at or now
        self.command("FIRE", f',"cells":["{self._script.targets[self._fired]}"]')

    def _wake(self) -> None:
        self._asleep = False
        self.prompt()

    def _answer(self) -> str:
        ship = self._script.ship_at.get(self._incoming)
        if ship is None:
            return '{"outcome":"MISS"}'
        return '{"outcome":"HIT"}' if self._afloat[ship] > 1 else f'{{"outcome":"SUNK","ship":"{ship}"}}'

    def _on_incoming(self, event: ServerFrame) -> None:
        self._incoming = event.next.cells[0] if event.next and event.next.cells else ""
        if self._ai_began_at is not None and self.tally.measures(self._ai_began_at):
            self.tally.ai_turns.add(perf_counter() - self._ai_began_at)
        self._ai_began_at = None

    def _on_answered(self) -> None:
        if ship := self._script.ship_at.get(self._incoming):
            self._afloat[ship] -= 1
        # No other seat of ours sees the AI's shots.
        self.tally.shots += self._against_ai

    def _on_result(self) -> None:
        now, tally = perf_counter(), self.tally
        tally.shots += 1
        if self.due is not None and self._sent_at is not None and tally.measures(self.due):
            tally.from_due.add(now - min(self.due, self._sent_at))
            tally.from_sent.add(now - self._sent_at)
        self.due = self._sent_at = None
        if self._against_ai:
            self._ai_began_at = now

    def _on_finished(self, reason: str) -> None:
        self._wants_rematch, self._ai_began_at = True, None
        if self.name == "host" and reason == "sunk":
            self.tally.games += 1
        elif self.name == "host" and not self.leaving:
            self.tally.errors["game-cut-short"] += 1
