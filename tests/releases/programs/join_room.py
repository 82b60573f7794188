"""Try to join the room of a link, and say why not."""

import asyncio
import json
import sys

from fleetfire import ClientError, Server


async def main(url, code):
    async with Server(url) as server:
        games = [game.game for game in await server.games()]
        try:
            await server.join(code)
        except ClientError as error:
            print(json.dumps({"games": games, "refusal": str(error)}))


asyncio.run(main(*sys.argv[1:]))
