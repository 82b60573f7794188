"""What each release stored still opens, whole."""

import asyncio
import json

import httpx
import pytest

from fleetfire import Server, Table, Ticket
from fleetfire.protocol.events import parse_server_frame
from fleetfire.server.broker.nats import NatsBroker
from fleetfire.settings import Settings
from fleetfire_cli.assembly import local_server
from tests.formats.capture import QUICK, SAVED
from tests.formats.restoring import finish, restore

releases = pytest.mark.parametrize("folder", sorted(SAVED.iterdir()), ids=lambda folder: folder.name)


async def restore_on_nats(folder, nats_url):
    broker = NatsBroker([nats_url])
    await broker.connect()
    await restore(folder, broker)
    await broker.close()


@releases
async def test_games_that_were_under_way_are_played_to_a_fair_end(folder, nats_node):
    await restore_on_nats(folder, nats_node.url)
    seats = json.loads((folder / "seats.json").read_text())
    async with local_server(Settings(nats=nats_node.url, **QUICK)) as url, Server(url) as server:
        tables = await asyncio.gather(*(finish(server, saved) for saved in seats if "secret" in saved))
    assert {table.opened.game for table in tables} >= {"classic", "streak", "xl", "arsenal", "line"}
    for table in tables:
        assert table.players["host"].name == "Zoë"
        assert table.round.result.reason in ("sunk", "out_of_ammo", "last_line")
        assert all(reveal.honest for reveal in table.round.revealed.values())


@releases
async def test_host_that_waited_for_a_quick_match_gets_the_next_stranger(folder, nats_node):
    await restore_on_nats(folder, nats_node.url)
    (saved,) = (seat for seat in json.loads((folder / "seats.json").read_text()) if "awaits" in seat)
    ticket = Ticket.model_validate(saved["ticket"])
    async with (
        local_server(Settings(nats=nats_node.url)) as url,
        Server(url) as server,
        server.connect(ticket),
    ):
        assert (await server.quick_match(saved["awaits"])).room_code == ticket.room_code


@releases
async def test_closed_room_gives_the_same_replay(folder, nats_node, monkeypatch):
    await restore_on_nats(folder, nats_node.url)
    replay = (folder / "replay.jsonl").read_text(encoding="utf-8")
    events = [json.loads(line) for line in replay.splitlines()]
    # Its retention has long run out by today's clock.
    monkeypatch.setattr("time.time_ns", lambda: events[-1]["at"] * 1_000_000)
    async with local_server(Settings(nats=nats_node.url)) as url, httpx.AsyncClient() as http:
        assert (await http.get(f"{url}/api/v2/rooms/{events[0]['roomCode']}/replay")).text == replay


@releases
def test_replay_file_is_read_to_its_end(folder):
    table = Table()
    for line in (folder / "replay.jsonl").read_text(encoding="utf-8").splitlines():
        table.apply(parse_server_frame(line))
    assert [result.reason for result in table.results] == ["sunk", "sunk"]
    assert table.closed.reason == "left"
