"""What a player in a terminal, or a bot's log, is told of its connection."""

import asyncio
from collections.abc import Callable

from fleetfire import Player
from fleetfire.client.errors import SERVER_IN_TROUBLE

_WATCH_SECONDS = 0.25
_LOST = "The connection is lost. Reconnecting."
_RECOVERIES = {_LOST: "Connected again.", SERVER_IN_TROUBLE: "The server is back."}


async def tell_of_trouble(player: Player, tell: Callable[[str], None]) -> None:
    """Say when trouble begins and when it ends, until cancelled."""
    connection, told = player.connection, None
    while True:
        await asyncio.sleep(_WATCH_SECONDS)
        trouble = SERVER_IN_TROUBLE if connection.outage else None if connection.connected else told or _LOST
        if trouble != told and player.table.closed is None:
            tell(trouble or _RECOVERIES[told or _LOST])
            told = trouble
