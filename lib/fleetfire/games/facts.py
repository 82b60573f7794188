"""What a referee announces. The protocol adds a number and a time to make each fact an event."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import Field

from fleetfire.games.board import Cell, Direction
from fleetfire.games.model import OR_NEWER, Model, fields_of
from fleetfire.games.moves import Commitment, Outcome, ShipName, Weapon
from fleetfire.games.seats import Seat

Action = Literal["READY", "FIRE", "REPORT", "DRAW", "REVEAL"]
Ending = Literal["sunk", "last_line", "out_of_ammo", "resigned", "timed_out", "abandoned", "cheated"]


class CachedJson(Model):
    """A model that is turned into JSON values only once, since a referee hands out the same one often."""

    @cached_property
    def json_fields(self) -> Mapping[str, Any]:
        return fields_of(self)


class Next(CachedJson):
    """What is awaited, and from whom."""

    action: Annotated[Action, OR_NEWER]
    seats: list[Seat]
    deadline: int | None = None
    """Epoch milliseconds."""
    shots: int | None = None
    """FIRE: the most cells allowed."""
    weapons: list[Weapon] | None = None
    """FIRE, with ammunition: the weapons that the seat can pay for."""
    cells: list[Cell] | None = None
    """REPORT: the cells to answer. DRAW: the path's ends from which a line can be drawn."""


class Result(Model):
    cell: Cell
    outcome: Outcome
    ship: ShipName | None = None


class Fact(CachedJson):
    type: str


class Readied(Fact):
    type: Literal["READIED"] = "READIED"
    seat: Seat
    commitment: Commitment | None = None


class Fired(Fact):
    type: Literal["FIRED"] = "FIRED"
    seat: Seat
    cells: list[Cell]
    """All that the defender must answer."""
    weapon: Weapon | None = None
    aflame: list[Cell] | None = None
    """Those of `cells` where a hit will burn."""
    ammo: int | None = None
    """What the seat has left."""


class Reported(Fact):
    type: Literal["REPORTED"] = "REPORTED"
    seat: Seat
    """The defender."""
    results: list[Result]


class Gust(Fact):
    type: Literal["GUST"] = "GUST"
    toward: Direction
    forecast: Direction | None = None
    """Of the next gust. The last has none."""


class Drew(Fact):
    type: Literal["DREW"] = "DREW"
    seat: Seat
    start: Cell = Field(alias="from")
    end: Cell = Field(alias="to")
