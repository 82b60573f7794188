"""The rules of Hold That Line as data."""

from typing import Annotated

from pydantic import Field

from fleetfire.games.board import Board, board_of
from fleetfire.games.model import Model
from fleetfire.games.referee import First


class LineRules(Model):
    size: Annotated[int, Field(ge=3, le=6)]
    """Dots along each side."""
    first: First

    @property
    def board(self) -> Board:
        return board_of(self.size)


LINE = LineRules(size=4, first="host")
