"""Clients written from the protocol's documents alone, so that a fault in our models cannot hide itself."""

from tests.wire.fleet import FLEET, SHIP_CELLS, WATER, Sea
from tests.wire.replies import assert_secured, problem
from tests.wire.table import Table
from tests.wire.v1 import V1Client
from tests.wire.v2 import V2Client

__all__ = [
    "FLEET",
    "SHIP_CELLS",
    "WATER",
    "Sea",
    "Table",
    "V1Client",
    "V2Client",
    "assert_secured",
    "problem",
]
