"""What the client's tests and the AI's share."""

import asyncio

from devtools import RAISED_LIMITS
from fleetfire import Fire, Timing
from fleetfire.settings import Settings

# A small sea keeps games short.
SMALL = {"size": 5, "fleet": [{"ship": "CRUISER", "shape": ["***"]}, {"ship": "BOAT", "shape": ["**"]}]}
# Tests count connections, and a crowded machine must not add to them.
HASTY = Timing(longest_backoff_seconds=0.02, brief_seconds=600)


def settings(**changes):
    return Settings(**{name.lower(): value for name, value in RAISED_LIMITS.items()} | changes)


def in_reading_order(view, rng, budget):
    return Fire(cells=view.unused[: view.salvo])


async def until(connection, kind, **fields):
    """Read up to the next such event, and return it."""
    async with asyncio.timeout(30):
        async for event in connection:
            if event.type == kind and all(getattr(event, name) == value for name, value in fields.items()):
                return event
    raise AssertionError(f"The room closed with no {kind}.")


def shots_by(seat, events):
    return [cell for event in events if event.type == "FIRED" and event.seat == seat for cell in event.cells]
