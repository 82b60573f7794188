"""Prints the games of a server that it starts in the way that the first release's manual showed."""

import asyncio
import json

from fleetfire import Server
from fleetfire.settings import Settings
from fleetfire_cli.assembly import local_server


async def main():
    async with local_server(Settings(ai_move_delay_ms=0)) as url, Server(url) as server:
        return [listed.game for listed in await server.games()]


print(json.dumps(asyncio.run(main())))
