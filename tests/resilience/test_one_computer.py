"""A lone `fleetfire serve` remembers its games."""

import asyncio
import json

import pytest

from devtools import RAISED_LIMITS, Fleetfire, eventually
from fleetfire import Player, Server
from tests.resilience.scenes import until_past
from tests.wire import Table


@pytest.mark.parametrize("ending", ["stop", "kill"])
async def test_games_go_on_after_a_restart_and_nobody_pays_for_the_downtime(tmp_path, ending):
    settings = RAISED_LIMITS | {
        "AI_MOVE_DELAY_MS": 10,
        "READ_TIMEOUT_SECONDS": 3,
        "ROOM_IDLE_TIMEOUT_SECONDS": 3,
    }
    with Fleetfire("serve", settings=settings, directory=tmp_path) as serve:
        first_line = json.loads(serve.log.splitlines()[0])
        assert first_line["store"] == str(tmp_path / "data" / "fleetfire" / str(serve.port))

        async with (
            Table(serve.url) as table,
            Server(serve.url) as server,
            server.connect(await server.create(ai="easy")) as seat,
        ):
            player = Player(seat, "easy")
            against_ai = asyncio.create_task(player.play())
            await eventually(lambda: len(player.table.view.shots) >= 3, ignoring=ValueError)
            host, guest = await table.battle(turnSeconds=3)
            fired = await host.fire("A1")
            # It blocks, so the game against the AI stands still meanwhile.
            getattr(serve, ending)()
            assert not against_ai.done()
            await until_past(fired["next"]["deadline"])
            await asyncio.to_thread(serve.start)

            host, guest = await table.resume(host), await table.resume(guest, since=0)
            await guest.defend("A1")
            assert await host.result() == {"outcome": "HIT"}
            assert fired in guest.events and "FINISHED" not in guest.story
            # Had the AI lost its fleet, its answers would not match what it reveals.
            assert [result.reason for result in (await against_ai).results] == ["sunk"]
