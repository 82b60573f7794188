"""One game between two bots, under the referee that a room uses."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from random import Random
from typing import Any

from msgspec import Struct

from fleetfire.client.secret import Secret, commitment_to
from fleetfire.games.catalog import Rules, referee_for
from fleetfire.games.errors import RuleError
from fleetfire.games.facts import Ending, Fact, Gust, Next
from fleetfire.games.moves import Move, Ready, Report
from fleetfire.games.naval.fleet import Defence
from fleetfire.games.naval.placement import random_fleet
from fleetfire.games.naval.referee import NavalReferee
from fleetfire.games.naval.rules import NavalRules
from fleetfire.games.seats import SEATS, Seat, other
from fleetfire.protocol.events import Finished, Resigned, Revealed, Started
from fleetfire.strategies.levels import opening_view
from fleetfire_cli.arena.entrants import BuiltIn
from fleetfire_cli.bots.bot import Bot, BotFault

GameLog = list[tuple[Fact, Next | None]]


class GameResult(Struct):
    winner: Seat | None = None
    # For each seat that sank the whole fleet: the cells that it had struck by then.
    shots: dict[Seat, int] = {}
    # The seat at fault, and the reason.
    forfeit: tuple[Seat, str] | None = None
    out_of_time: Seat | None = None
    replay: str | None = None


class _Forfeit(Exception):
    def __init__(self, seat: Seat, fault: BotFault) -> None:
        self.seat = seat
        self.fault = fault


class ArenaGame:
    """The host moves first. The fleets stay here, and a bot is handed nothing but its seat's view."""

    def __init__(self, rules: Rules, bots: Mapping[Seat, Bot | BuiltIn], seed: str) -> None:
        self._rules = rules
        self._bots = bots
        self._seed = seed
        self._referee = referee_for(rules)
        self._rng = Random(f"{seed}/referee")
        self._position: Any = self._referee.start("host", self._rng)
        forecast = self._referee.forecast(self._position)
        self._views = {seat: opening_view(rules, seat, forecast=forecast) for seat in SEATS}
        self._secrets: dict[Seat, Secret] = {}
        self._defences: dict[Seat, Defence] = {}
        self._result = GameResult()
        self._log: GameLog = [
            (Started(round=1, first="host", forecast=forecast), self._referee.awaited(self._position))
        ]

    def play(self) -> tuple[GameResult, GameLog]:
        """The result, and the facts from STARTED on."""
        try:
            winner, reason = self._play_to_verdict()
        except _Forfeit as forfeit:
            self._result.forfeit = forfeit.seat, str(forfeit.fault)
            winner, reason = other(forfeit.seat), "timed_out" if forfeit.fault.timed_out else "resigned"
            if reason == "resigned":
                self._log.append((Resigned(seat=forfeit.seat), None))
        self._result.winner = winner
        log = [*self._log, (Finished(winner=winner, reason=reason), None), *self._reveals()]
        if winner is not None and reason == "sunk":
            self._count_shots(winner)
        return self._result, log

    def _play_to_verdict(self) -> tuple[Seat | None, Ending]:
        for seat in SEATS:
            with self._forfeit_on_fault(seat):
                self._bots[seat].begin(self._chance(seat, "bot").getrandbits(64))
        while (verdict := self._referee.verdict(self._position)) is None:
            self._step()
        self._log[-1] = self._log[-1][0], None
        return verdict

    def _step(self) -> None:
        awaited = self._referee.awaited(self._position)
        seat = awaited.seats[0]
        with self._forfeit_on_fault(seat):
            move = self._move(seat, awaited)
            try:
                self._referee.check(move)
                self._position, facts = self._referee.play(self._position, seat, move, self._rng)
            except RuleError as error:
                raise self._bots[seat].blame(str(error)) from None
        for fact in facts:
            if isinstance(fact, Gust):
                for defence in self._defences.values():
                    defence.drift(fact.toward)
            self._tell(fact, self._referee.awaited(self._position) if fact is facts[-1] else None)

    def _tell(self, fact: Fact, awaited: Next | None) -> None:
        self._log.append((fact, awaited))
        self._views = {seat: view.after(fact, awaited) for seat, view in self._views.items()}

    def _move(self, seat: Seat, awaited: Next) -> Move:
        if awaited.action == "REPORT":
            return Report(results=self._defences[seat].answer(awaited.cells or ()))
        if awaited.action != "READY":
            return self._bots[seat].move(self._views[seat])
        assert isinstance(self._rules, NavalRules)
        bot, forecast = self._bots[seat], self._referee.forecast(self._position)
        placed = bot.place(self._rules, forecast) if isinstance(bot, BuiltIn) else bot.place(self._rules)
        fleet = placed or random_fleet(self._rules, self._chance(seat, "fleet"))
        self._secrets[seat] = Secret(salt=self._chance(seat, "salt").randbytes(16).hex(), fleet=list(fleet))
        self._defences[seat] = Defence(self._rules, fleet)
        return Ready(commitment=commitment_to(self._secrets[seat]))

    def _reveals(self) -> GameLog:
        return [
            (Revealed(seat=seat, **dict(kept), honest=self._referee.audit(self._position, seat, kept)), None)
            for seat, kept in self._secrets.items()
        ]

    def _count_shots(self, winner: Seat) -> None:
        """The loser fires on alone. A mean over wins only would flatter whoever wins least."""
        referee, loser = self._referee, other(winner)
        assert isinstance(referee, NavalReferee)
        try:
            while referee.shots_to_sink(self._position, loser) is None:
                self._position = referee.give_turn(self._position, loser)
                if (awaited := referee.awaited(self._position)).weapons == []:
                    break
                # A view learns of its turn only along with a fact. This one reaches no replay.
                self._tell(Fact(type="AGAIN"), awaited)
                self._step()  # Its shot,
                self._step()  # and the answer.
        except _Forfeit as forfeit:
            self._result.forfeit = loser, str(forfeit.fault)
        self._result.shots = {s: shots for s in SEATS if (shots := referee.shots_to_sink(self._position, s))}

    def _chance(self, seat: Seat, purpose: str) -> Random:
        return Random(f"{self._seed}/{seat}/{purpose}")

    @contextmanager
    def _forfeit_on_fault(self, seat: Seat) -> Iterator[None]:
        try:
            yield
        except BotFault as fault:
            if fault.timed_out:
                self._result.out_of_time = seat
            raise _Forfeit(seat, fault) from None
