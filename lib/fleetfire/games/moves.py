"""What a seat can do in a game. The protocol adds an `id` to make each one a command."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from fleetfire.games.board import Cell
from fleetfire.games.model import Model

Weapon = Literal["gun", "bomb", "incendiary"]
Outcome = Literal["MISS", "HIT", "SUNK"]
ShipName = Annotated[str, StringConstraints(pattern=r"^[A-Z][A-Z0-9_]{0,23}$")]
Commitment = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]
Salt = Annotated[str, StringConstraints(pattern=r"^[0-9a-fA-F]{32}$")]


class Answer(Model):
    outcome: Outcome
    ship: ShipName | None = None


class PlacedShip(Model):
    ship: ShipName
    cells: list[Cell]


class Move(Model):
    pass


class Ready(Move):
    commitment: Commitment | None = None


class Fire(Move):
    cells: Annotated[list[Cell], Field(min_length=1)]
    weapon: Weapon | None = None


class Report(Move):
    results: Annotated[list[Answer], Field(min_length=1)]


class Draw(Move):
    start: Cell = Field(alias="from")
    end: Cell = Field(alias="to")


class Reveal(Move):
    salt: Salt
    fleet: list[PlacedShip]
