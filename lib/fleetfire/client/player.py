"""Playing a whole seat."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from random import Random
from typing import Any, TypeVar

from fleetfire.client.connection import Connection
from fleetfire.client.errors import Ended, FleetLost, Refused, needs_update
from fleetfire.client.secret import Secret, commitment_to, seal, unpredictable_fleet
from fleetfire.client.table import Table
from fleetfire.games.moves import Move, Ready, Report
from fleetfire.games.naval.fleet import Fleet
from fleetfire.games.naval.placement import random_fleet
from fleetfire.games.naval.rules import NavalRules
from fleetfire.protocol.events import Event, Restored
from fleetfire.strategies.budget import TimeBudget
from fleetfire.strategies.levels import Strategy, placement_for, strategy_for

T = TypeVar("T")

_BUDGET_SECONDS = 1
# A refusal may overtake the event that explains it, such as a clock running out.
_EXPLANATION_SECONDS = 1


class _Overtaken(Exception):
    """The round ended, or the room closed or was restored, while the player was making up its mind."""


class Player:
    """Places, commits, answers, moves and reveals for one seat, from a newly opened connection.

    Give it a strategy or the name of a level, or override the methods from `notice` to `recall`. Events
    keep coming while `place`, `move` or `again` waits, and each is cancelled once it is too late for it.
    """

    # Unverified rooms never ask for a fleet, so showing it there is the player's choice.
    always_reveals = False

    def __init__(self, connection: Connection, strategy: Strategy | str = "hard", *, rounds: int = 1) -> None:
        if connection.seat is None:
            raise ValueError("A spectator cannot play.")
        self.connection = connection
        self.table = Table(connection.seat)
        self._seat = connection.seat
        self._strategy = strategy
        self._rounds = rounds
        self._rng = Random()
        # Of every round: a restore may bring an earlier one back.
        self._secrets_by_commitment: dict[str, Secret] = {}
        self._restores_read = 0
        self._live = True

    def notice(self, event: Event) -> None:
        """Called with each event, once the table has it."""

    async def place(self) -> Fleet:
        """As its level does. With a strategy of your own, any legal fleet is as likely as another."""
        chosen, rules = self._strategy, self._naval_rules
        placement = (
            placement_for(chosen, rules, self.table.round.forecast)
            if isinstance(chosen, str)
            else random_fleet
        )
        return await asyncio.to_thread(unpredictable_fleet, rules, placement)

    async def move(self) -> Move:
        """Runs the strategy in a thread, so that a slow one does not hold up the connection."""
        chosen, view = self._strategy, self.table.view
        strategy = strategy_for(chosen, view.rules) if isinstance(chosen, str) else chosen
        return await asyncio.to_thread(
            lambda: strategy(view, self._rng, TimeBudget(_BUDGET_SECONDS, time.monotonic))
        )

    async def again(self) -> bool:
        """After a round: whether to offer or accept a rematch."""
        return self.table.round.number < self._rounds

    async def keep(self, round_number: int, secret: Secret) -> Secret:
        """Store a round's secret before READY, for another process to resume with. Return the one stored."""
        return secret

    async def recall(self, round_number: int) -> Secret | None:
        """What `keep` stored."""
        return None

    async def play(self) -> Table:
        """Return when the room has closed, or a round has finished and no rematch is wanted or possible."""
        while await self._catch_up():
            asked = (self._stage(), self._progress())
            try:
                if not await self._act():
                    break
            except _Overtaken:
                pass
            except Ended:
                await self._follow(lambda: False)
            except Refused as refusal:
                if refusal.code != "CONFLICT" or not await self._has_moved_on(asked):
                    raise
        return self.table

    async def _act(self) -> bool:
        """Do what the room awaits, or wait for an event. False when there is no more to play."""
        table, send = self.table, self._send_unless_restored
        match table.duty:
            case "READY":
                await send(Ready(commitment=commitment_to(await self._in_time(self._hide()))))
            case "REPORT":
                assert table.next is not None
                secret = await self._placed_secret()
                # Worked out afresh from the public answers, so it is right after a resume and safe to repeat.
                defence = table.round.defence(self._naval_rules, self._seat, secret.fleet)
                await send(Report(results=defence.answer(table.next.cells or ())))
            case "FIRE" | "DRAW":
                await send(await self._in_time(self.move()))
            case "REVEAL":
                await send(await self._placed_secret())
            case str():
                raise needs_update("The game asks for a move")
            case _ if table.round.result is not None and self._seat not in table.round.rematch_offers:
                stage = self._stage()
                await self._show_fleet()
                if not await self._catch_up():
                    return False
                return self._stage() != stage or (await self._in_time(self.again()) and await self._offer())
            case _:
                await self._take_event()
        return True

    @property
    def _naval_rules(self) -> NavalRules:
        """For the steps that only a game with fleets has."""
        rules = self.table.rules
        assert isinstance(rules, NavalRules)
        return rules

    async def _send_unless_restored(self, move: Move) -> None:
        if self.connection.is_restore_next:
            raise _Overtaken
        await self.connection.send(move)

    async def _hide(self) -> Secret:
        secret = await self._known_secret() or await self.keep(
            self.table.round.number, seal(self._naval_rules, await self.place())
        )
        self._secrets_by_commitment[commitment_to(secret)] = secret
        return secret

    async def _known_secret(self) -> Secret | None:
        placed = self.table.round.placed.get(self._seat)
        if placed is not None and placed in self._secrets_by_commitment:
            return self._secrets_by_commitment[placed]
        secret = await self.recall(self.table.round.number)
        if secret is None or placed not in (None, commitment_to(secret)):
            return None
        self._secrets_by_commitment[commitment_to(secret)] = secret
        return secret

    async def _placed_secret(self) -> Secret:
        secret = await self._known_secret()
        if secret is None:
            raise FleetLost("This seat's fleet was placed by another program, and this one cannot recall it.")
        return secret

    async def _show_fleet(self) -> None:
        past = self.table.round
        wanted = self.always_reveals or self.table.opened.verified
        if wanted and self._seat in past.placed and self._seat not in past.revealed:
            # Nothing depends on it any more, and a seat that let a claim lapse is refused.
            with suppress(FleetLost, Refused):
                await self._send_unless_restored(await self._placed_secret())

    async def _offer(self) -> bool:
        try:
            await self.connection.rematch()
        except Refused:
            # The opponent speaks v1, or the room has held all the rounds that it can.
            return self.connection.is_restore_next
        return True

    async def _in_time(self, decision: Coroutine[Any, Any, T]) -> T:
        """Await a decision while following the room."""
        stage = self._stage()
        deciding = asyncio.create_task(decision)
        following = asyncio.create_task(self._follow(lambda: self._stage() != stage))
        try:
            await asyncio.wait([deciding, following], return_when=asyncio.FIRST_COMPLETED)
        finally:
            following.cancel()
            deciding.cancel()
            await asyncio.gather(deciding, following, return_exceptions=True)
        if not following.cancelled():
            following.result()
            raise _Overtaken
        return deciding.result()

    async def _has_moved_on(self, asked: object) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(_EXPLANATION_SECONDS):
                await self._follow(lambda: (self._stage(), self._progress()) != asked)
                return True
        return False

    def _stage(self) -> tuple[int, int, bool]:
        return self._restores_read, self.table.round.number, self.table.round.over

    def _progress(self) -> object:
        past = self.table.round
        moves = len(past.lines) + sum(map(len, past.seas.values()))
        return self.table.duty, moves, self._seat in past.rematch_offers

    async def _catch_up(self) -> bool:
        """False once no more events will come."""
        await self._follow(lambda: self.connection.caught_up)
        return self._live and self.table.closed is None

    async def _follow(self, until: Callable[[], bool]) -> None:
        while self._live and not until():
            await self._take_event()

    async def _take_event(self) -> None:
        event = await anext(self.connection, None)
        if event is None:
            self._live = False
        else:
            self.table.apply(event)
            self.notice(event)
            if isinstance(event, Restored):
                self._restores_read += 1
                # They are all at hand, so nothing else sees the table half built.
                while self.table.n < event.head:
                    await self._take_event()
