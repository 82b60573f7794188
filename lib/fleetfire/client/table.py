"""What a room's events add up to."""

from dataclasses import dataclass, field

from fleetfire.games.board import Direction
from fleetfire.games.catalog import Rules
from fleetfire.games.facts import Next, Result
from fleetfire.games.naval.fleet import Defence, Fleet
from fleetfire.games.naval.rules import NavalRules
from fleetfire.games.seats import SEATS, Seat
from fleetfire.protocol import events
from fleetfire.protocol.events import Event
from fleetfire.strategies.levels import View, opening_view


@dataclass
class Round:
    number: int = 0
    # The seats that have placed, each with its commitment if it gave one.
    placed: dict[Seat, str | None] = field(default_factory=dict)
    # Each seat's own sea: the answers that it has given, in order.
    seas: dict[Seat, list[Result]] = field(default_factory=lambda: {seat: [] for seat in SEATS})
    # In Hold That Line: both seats' lines, in order.
    lines: list[events.Drew] = field(default_factory=list)
    # In a verified room, from the end of play until the winner's fleet has been checked.
    claim: events.Claimed | None = None
    revealed: dict[Seat, events.Revealed] = field(default_factory=dict)
    result: events.Finished | None = None
    rematch_offers: set[Seat] = field(default_factory=set)
    # With wind: where the next gust will blow, if one is to come.
    forecast: Direction | None = None
    # Each gust so far, and how many answers each seat had given before it.
    gusts: list[tuple[Direction, dict[Seat, int]]] = field(default_factory=list)

    def note_gust(self, toward: Direction) -> None:
        self.gusts.append((toward, {seat: len(sea) for seat, sea in self.seas.items()}))

    def defence(self, rules: NavalRules, seat: Seat, fleet: Fleet) -> Defence:
        """A seat's fleet as it was placed, taken through the shots and gusts so far."""
        defence, taken = Defence(rules, fleet), 0
        for toward, answered in self.gusts:
            defence.answer(result.cell for result in self.seas[seat][taken : answered[seat]])
            defence.drift(toward)
            taken = answered[seat]
        defence.answer(result.cell for result in self.seas[seat][taken:])
        return defence

    @property
    def over(self) -> bool:
        return self.claim is not None or self.result is not None


class Table:
    """A room as one seat, or a spectator, knows it. Apply every event, from the first."""

    def __init__(self, seat: Seat | None = None) -> None:
        self.seat = seat
        self._opened: events.Opened | None = None
        self._clear()

    def _clear(self) -> None:
        self.n = 0
        self.next: Next | None = None
        self.players: dict[Seat, events.Joined] = {}
        self.away: set[Seat] = set()
        self.round = Round()
        self.results: list[events.Finished] = []
        self.closed: events.Closed | None = None
        self._view: View | None = None

    @property
    def opened(self) -> events.Opened:
        """The game, and the room's options."""
        if self._opened is None:
            raise ValueError("The table has had no event yet.")
        return self._opened

    @property
    def rules(self) -> Rules:
        return self.opened.rules

    @property
    def view(self) -> View:
        """What a strategy sees from this seat."""
        if self._view is None:
            raise ValueError("Only a seat has a view, and only once a round has started.")
        return self._view

    @property
    def duty(self) -> str | None:
        """The action that the room awaits from this seat. A newer server may name one that we lack."""
        return self.next.action if self.next is not None and self.seat in self.next.seats else None

    def apply(self, event: Event) -> None:
        if event.n != self.n + 1:
            if isinstance(event, events.Restored):
                self._clear()
                return
            raise ValueError(f"The table needs event {self.n + 1} next, not {event.n}.")
        self.n, self.next = event.n, event.next
        match event:
            case events.Reported():
                self.round.seas[event.seat] += event.results
            case events.Gust():
                self.round.note_gust(event.toward)
                self.round.forecast = event.forecast
            case events.Drew():
                self.round.lines.append(event)
            case events.Opened():
                self._opened = event
            case events.Joined():
                self.players[event.seat] = event
            case events.Away():
                self.away.add(event.seat)
            case events.Back():
                self.away.discard(event.seat)
            case events.Started():
                self.round = Round(event.round, forecast=event.forecast)
                self._view = self.seat and opening_view(self.rules, self.seat, self._view, event.forecast)
            case events.Readied():
                self.round.placed[event.seat] = event.commitment
            case events.Claimed():
                self.round.claim = event
            case events.Revealed():
                self.round.revealed[event.seat] = event
            case events.Finished():
                self.round.claim, self.round.result = None, event
                self.results.append(event)
            case events.RematchOffered():
                self.round.rematch_offers.add(event.seat)
            case events.Closed():
                self.closed = event
        if self._view is not None:
            self._view = self._view.after(event, event.next)
