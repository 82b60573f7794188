"""An AI replica that is older than its gateway, as in a rolling upgrade."""

import pytest
from structlog.testing import capture_logs

from devtools import eventually
from fleetfire import Player, Ready
from tests.lib.client.newer_server import (
    UPDATE,
    NewerServer,
    with_a_feature,
    with_a_new_action,
    with_new_reasons,
)
from tests.lib.client.playing import SMALL, until


async def test_it_plays_to_an_unknown_ending_and_tidies_up(harbour):
    async with NewerServer(harbour.server.url, with_new_reasons) as newer:
        await harbour.start_ai(newer.url)
        async with harbour.server.connect(await harbour.server.create(rules=SMALL, ai="easy")) as seat:
            assert (await Player(seat, "easy").play()).round.result.reason == "sunk"
            await seat.leave()
        await eventually(harbour.is_tidy)


@pytest.mark.parametrize("change", [with_a_feature, with_a_new_action("guest")], ids=["feature", "action"])
async def test_it_leaves_what_it_cannot_play_to_a_newer_replica(harbour, change):
    async with NewerServer(harbour.server.url, change) as newer:
        with capture_logs() as logs:
            await harbour.start_ai(newer.url)
            ticket = await harbour.server.create(rules={"first": "guest"}, ai="easy")
            async with harbour.server.connect(ticket) as seat:
                await seat.send(Ready())
                await until(seat, "AWAY", seat="guest")
                await eventually(lambda: any(UPDATE in entry.get("reason", "") for entry in logs))
    assert await harbour.jobs.size() == 1
    assert not {"FIRED", "FINISHED"} & {event.type for event in await harbour.server.replay(ticket)}
