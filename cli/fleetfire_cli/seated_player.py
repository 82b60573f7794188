"""What a person and a bot's file share in a seat: a saved fleet, and a match that may come to nothing."""

import asyncio

from fleetfire import Connection, Player, Secret, Table
from fleetfire.games.seats import Seat
from fleetfire.protocol.events import Closed, Drew, Event, Finished, Fired, Readied, Reported
from fleetfire_cli.seat_file import SeatFile


class SeatedPlayer(Player):
    def __init__(self, connection: Connection, seat_file: SeatFile | None, *, rounds: int = 1) -> None:
        super().__init__(connection, rounds=rounds)
        self._seat_file = seat_file
        # The seats that have made a move since both were taken.
        self.movers: set[Seat] = set()

    @property
    def is_awaiting_match(self) -> bool:
        """Whether this is a quick match that has not begun, and so is better left than kept."""
        is_known = self.connection.caught_up and bool(self.table.players)
        return is_known and self.table.opened.quick_match and len(self.movers) < 2

    def notice(self, event: Event) -> None:
        if isinstance(event, Readied | Fired | Reported | Drew) and len(self.table.players) == 2:
            self.movers.add(event.seat)

    async def again(self) -> bool:
        if is_closing_match(self.table):
            # Until the room's closing cancels it.
            await asyncio.Event().wait()
        return await self.wants_rematch()

    async def wants_rematch(self) -> bool:
        return await super().again()

    async def keep(self, round_number: int, secret: Secret) -> Secret:
        if self._seat_file and (saved := self._seat_file.saved):
            self._seat_file.save(saved.with_secret(round_number, secret))
        return secret

    async def recall(self, round_number: int) -> Secret | None:
        return self._saved_secret(round_number)

    def _saved_secret(self, round_number: int) -> Secret | None:
        saved = self._seat_file.saved if self._seat_file else None
        return saved.secret_of(round_number) if saved else None


def fell_through(table: Table) -> bool:
    return table.opened.quick_match and table.closed is not None and table.closed.reason == "no_show"


def is_closing_match(table: Table) -> bool:
    """Whether a quick match has finished only because its room is closing. CLOSED will say if it counts."""
    result = table.round.result
    is_void = result and (result.winner, result.reason) == (None, "abandoned") and result.limit != "proof"
    return bool(is_void) and table.opened.quick_match


def result_to_tell(table: Table, event: Event) -> Finished | None:
    """The round's result, at the event that makes it certain. A match that fell through has none."""
    if is_closing_match(table):
        return table.round.result if isinstance(event, Closed) and not fell_through(table) else None
    return event if isinstance(event, Finished) else None
