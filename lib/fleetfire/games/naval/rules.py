"""Naval rules as data."""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field, PlainValidator, StringConstraints, field_validator, model_validator

from fleetfire.games.board import Board, Cell, board_of
from fleetfire.games.errors import Malformed
from fleetfire.games.model import Model
from fleetfire.games.moves import ShipName, Weapon
from fleetfire.games.referee import First

# These two keep every REVEAL and REPORT within one frame of 4096 bytes.
MAX_SHIPS = 20
MAX_FLEET_CELLS = 300

SalvoRule = Literal["enemy_ships", "own_ships", "desperation"]
_SALVOES = (*range(1, 11), *get_args(SalvoRule))


def _check_salvo(salvo: object) -> object:
    if type(salvo) not in (int, str) or salvo not in _SALVOES:
        raise ValueError("must be 1 to 10, 'enemy_ships', 'own_ships' or 'desperation'")
    return salvo


Salvo = Annotated[int | SalvoRule, PlainValidator(_check_salvo, json_schema_input_type=int | SalvoRule)]
Row = Annotated[str, StringConstraints(pattern=r"^[*.]{1,26}$")]
Price = Annotated[int, Field(ge=1, le=100)]


class Ship(Model):
    ship: ShipName
    shape: Annotated[tuple[Row, ...], Field(min_length=1, max_length=26)]

    @field_validator("shape")
    @classmethod
    def _has_a_cell(cls, shape: tuple[str, ...]) -> tuple[str, ...]:
        if not any("*" in row for row in shape):
            raise ValueError("a shape needs at least one '*'")
        return shape

    @property
    def cell_count(self) -> int:
        return sum(row.count("*") for row in self.shape)


class Prices(Model):
    """What the special weapons cost. The gun costs 1 for each cell."""

    bomb: Price
    incendiary: Price


# Measured, so that each weapon is sometimes the best choice: see docs/reference/games.md.
STANDARD_PRICES = Prices(bomb=11, incendiary=4)


class Wind(Model):
    every: Annotated[int, Field(ge=1, le=20)]
    """The turns that each seat has between two gusts."""
    gusts: Annotated[int, Field(ge=1, le=30)]


def _is_unset(value: object) -> bool:
    return not value


class NavalRules(Model):
    size: Annotated[int, Field(ge=5, le=26)]
    """The number of rows, and of columns unless that is given."""
    fleet: Annotated[tuple[Ship, ...], Field(min_length=1, max_length=MAX_SHIPS)]
    touching: bool
    """False: ships may not touch, not even at corners."""
    first: First
    salvo: Salvo
    again: Literal["never", "hit", "sunk"]
    announce: Literal["ship", "sunk", "hit"]
    ammo: Annotated[int, Field(ge=1, le=10_000)] | None
    prices: Prices | None = Field(default=None, exclude_if=lambda prices: prices is None)
    """Present exactly when there is ammunition."""
    columns: Annotated[int, Field(ge=5, le=26)] | None = Field(default=None, exclude_if=_is_unset)
    islands: Annotated[tuple[Cell, ...], Field(max_length=26 * 26)] | None = Field(
        default=None, exclude_if=_is_unset
    )
    """No ship lies on one, and no shot is aimed at one."""
    wrap: bool | None = Field(default=None, exclude_if=_is_unset)
    """True joins opposite edges."""
    wind: Wind | None = Field(default=None, exclude_if=_is_unset)

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if len({ship.ship for ship in self.fleet}) < len(self.fleet):
            raise ValueError("Two ships of the fleet have the same name")
        if self.fleet_cells > MAX_FLEET_CELLS:
            raise ValueError(f"The fleet has {self.fleet_cells} cells, and the most is {MAX_FLEET_CELLS}")
        if self.announce == "hit" and (self.again == "sunk" or isinstance(self.salvo, str)):
            rule = "again 'sunk'" if self.again == "sunk" else f"salvo {self.salvo!r}"
            raise ValueError(f"With announce 'hit' no sinking is reported, but {rule} depends on them")
        self._check_islands()
        if self.columns == self.size:
            self.__dict__["columns"] = None
        # Written into the rules, so that a stored room keeps its prices when the standard ones change.
        self.__dict__["prices"] = (self.prices or STANDARD_PRICES) if self.ammo else None
        return self

    def _check_islands(self) -> None:
        try:
            board = self.board
        except Malformed as error:
            raise ValueError(f"The island {str(error).removesuffix('.')}") from None
        if (count := board.islands.bit_count()) > board.area / 4:
            raise ValueError(f"{count} islands are more than a quarter of a sea of {board}")

    @property
    def board(self) -> Board:
        return board_of(self.size, self.columns, self.islands or (), bool(self.wrap))

    @property
    def fleet_cells(self) -> int:
        return sum(ship.cell_count for ship in self.fleet)

    def price(self, weapon: Weapon) -> int:
        if weapon == "gun" or self.prices is None:
            return 1
        return self.prices.bomb if weapon == "bomb" else self.prices.incendiary
