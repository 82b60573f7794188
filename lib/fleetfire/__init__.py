"""Fleetfire: Battleship and its relatives. The names here are the public API.

docs/reference/python.md describes them.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fleetfire.client.connection import Connection
    from fleetfire.client.errors import ClientError, Ended, FleetLost, Refused, Replaced, Unreachable
    from fleetfire.client.fleets import random_fleet
    from fleetfire.client.player import Player
    from fleetfire.client.secret import Secret
    from fleetfire.client.server import Server
    from fleetfire.client.table import Table
    from fleetfire.client.timing import Timing
    from fleetfire.client.tournament import Entrant, Tournament
    from fleetfire.games.errors import RuleError
    from fleetfire.games.moves import Answer, Draw, Fire, PlacedShip, Ready, Report
    from fleetfire.protocol.http import Ticket

__all__ = [
    "Answer",
    "ClientError",
    "Connection",
    "Draw",
    "Ended",
    "Entrant",
    "Fire",
    "FleetLost",
    "PlacedShip",
    "Player",
    "Ready",
    "Refused",
    "Replaced",
    "Report",
    "RuleError",
    "Secret",
    "Server",
    "Table",
    "Ticket",
    "Timing",
    "Tournament",
    "Unreachable",
    "random_fleet",
]

# Loaded on first use: every service imports this package, and most need neither the client nor NumPy.
_HOMES = {
    "client.connection": ("Connection",),
    "client.errors": ("ClientError", "Ended", "FleetLost", "Refused", "Replaced", "Unreachable"),
    "client.fleets": ("random_fleet",),
    "client.player": ("Player",),
    "client.secret": ("Secret",),
    "client.server": ("Server",),
    "client.table": ("Table",),
    "client.timing": ("Timing",),
    "client.tournament": ("Entrant", "Tournament"),
    "games.errors": ("RuleError",),
    "games.moves": ("Answer", "Draw", "Fire", "PlacedShip", "Ready", "Report"),
    "protocol.http": ("Ticket",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"fleetfire.{home}"), name)
        raise AttributeError(f"module 'fleetfire' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
