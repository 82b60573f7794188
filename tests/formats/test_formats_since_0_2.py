"""The formats that release 0.1 did not have, from each place where a store can be kept."""

import json
import shutil
import time

import pytest

from fleetfire import Player, Secret, Server, Ticket
from fleetfire.server.admin.backup import Backup
from fleetfire.server.admin.orders import Orders
from fleetfire.server.broker.embedded import EmbeddedBroker
from fleetfire.settings import Settings
from fleetfire_cli.assembly import local_server
from fleetfire_cli.lasting import lasting
from fleetfire_cli.seat_file import SeatFile
from tests.formats.capture import MAINTENANCE, QUICK, SAVED
from tests.formats.restoring import finish, restore


@pytest.fixture(params=sorted(SAVED.glob("*/since-0.2.json")), ids=lambda path: path.parent.name)
def folder(request):
    return request.param.parent


@pytest.fixture
def saved(folder, monkeypatch):
    """With the clock set back to the capture, since all of it has long run out by today's."""
    saved = json.loads((folder / "since-0.2.json").read_text())
    real_time = time.time_ns
    shift = saved["at"] * 1_000_000 - real_time()
    monkeypatch.setattr("time.time_ns", lambda: real_time() + shift)
    return saved


@pytest.fixture(params=["broker.jsonl", "backup.zip", "store.sqlite"])
async def broker(request, folder, saved, tmp_path):
    if request.param == "store.sqlite":
        shutil.copy(folder / "store.sqlite", tmp_path)
    broker = EmbeddedBroker(tmp_path)
    if request.param == "broker.jsonl":
        await restore(folder, broker)
        return broker
    if request.param == "backup.zip":
        with (folder / "backup.zip").open("rb") as file:
            await Backup(file).restore(broker, lasting(Settings(), broker))
    assert await Orders(broker).maintenance() == MAINTENANCE
    await Orders(broker).set_maintenance(None)
    return broker


async def test_sleeping_room_tournament_and_block_go_on(broker, saved):
    assert list(await Orders(broker).blocks()) == ["another-client"]
    async with local_server(Settings(**QUICK), broker=broker) as url, Server(url) as server:
        table = await finish(server, saved["asleep"])
        assert table.round.result.reason == "sunk"
        assert all(reveal.honest for reveal in table.round.revealed.values())

        tournament = server.tournament(saved["tournament"]["code"])
        async for ticket in tournament.entrant(saved["tournament"]["entrant"]).games():
            async with server.connect(ticket) as seat:
                await Player(seat, "easy").play()
        info = await tournament.look_up()
        assert (info.title, [match.decision for match in info.matches]) == ("Friday cup", ["played"] * 3)
        assert "FINISHED" in [event.type for event in await server.replay(saved["tournament"]["played"])]


async def test_two_who_waited_for_strangers_get_them_in_order(folder, saved):
    broker = EmbeddedBroker()
    await restore(folder, broker)
    first, second = (Ticket.model_validate(ticket) for ticket in saved["queue"])
    async with (
        local_server(broker=broker) as url,
        Server(url) as server,
        server.connect(first),
        server.connect(second),
    ):
        assert [(await server.quick_match()).room_code for _ in range(2)] == [
            first.room_code,
            second.room_code,
        ]


def test_seat_files_open(folder):
    [first, *_] = json.loads((folder / "seats.json").read_text())
    seat = SeatFile(folder / "seat.json").saved
    assert seat.ticket == Ticket.model_validate(first["ticket"])
    assert seat.secret_of(1) == seat.secret_of(2) == Secret.model_validate(first["secret"])
    request = SeatFile(folder / "seat-request.json").request
    assert (request.key, request.room, request.name) == ("k" * 22, "ABC234", "Zoë")
