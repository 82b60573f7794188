import asyncio
import io
import json
import zipfile

import pytest

from fleetfire import Player
from fleetfire.games.errors import Malformed
from fleetfire.server.admin.backup import Backup
from fleetfire.server.broker import Unavailable
from fleetfire.server.broker.embedded import EmbeddedBroker
from fleetfire.server.refusal import Refusal
from fleetfire.settings import Settings
from fleetfire_cli.lasting import NOT_BACKED_UP, lasting
from fleetfire_rooms.admin import backup as room_backup
from fleetfire_rooms.storage import packed
from fleetfire_rooms.storage.room_log import RoomLog
from tests.cli.test_admin import admin
from tests.services.console.running import TOKEN, running


class Remembers(Player):
    def __init__(self, connection, secrets):
        super().__init__(connection, "hard")
        self.secrets = secrets

    async def keep(self, round_number, secret):
        self.secrets[round_number] = secret
        return secret

    async def recall(self, round_number):
        return self.secrets.get(round_number)


async def play_a_little(server, ticket, secrets):
    async with server.connect(ticket) as seat:
        player = Remembers(seat, secrets)
        playing = asyncio.create_task(player.play())
        while player.table.n < 30:
            await asyncio.sleep(0.001)
        playing.cancel()
        await asyncio.wait([playing])


async def restore(data, broker):
    await Backup(io.BytesIO(data)).restore(broker, lasting(Settings(), broker))


async def test_games_move_from_a_lone_serve_to_a_running_cluster(nats_node, tmp_path, monkeypatch):
    monkeypatch.setenv("FLEETFIRE_ADMIN_TOKEN", TOKEN)
    file, nats = str(tmp_path / "games.zip"), ("--nats", nats_node.url)
    async with running() as old:
        games = [
            (await old.server.create(ai="hard", verified=True, pace=pace), {}) for pace in ("live", "relaxed")
        ]
        for game in games:
            await play_a_little(old.server, *game)
        closed = await old.server.create(watchable=True)
        await old.console.post(f"/rooms/{closed.room_code}/close")
        await old.console.put("/maintenance", json={"message": "Moving"})
        assert (await admin("backup", file, "--console", old.console_url))[0] == 0

    async with running(nats=nats_node.url) as new:
        status, out, _ = await admin("restore", file, *nats)
        assert status == 0 and "rooms: 2" in out and "Maintenance is on" in out
        assert "--overwrite" in (await admin("backup", file, *nats))[2]

        assert (await new.server.replay(closed.room_code))[-1].reason == "operator"
        for ticket, secrets in games:
            async with new.server.connect(ticket) as seat:
                assert (await Remembers(seat, secrets).play()).round.result.reason == "sunk"
        assert (await new.console.post(f"/rooms/{closed.room_code}/close-client")).status_code == 200
        held = {name.split("-", 2)[2]: s["state"]["messages"] for name, s in nats_node.streams().items()}
    assert [held[name] for name in ("cap", "shares", "relaxed", "relaxed_shares")] == [0] * 4


async def test_every_stream_is_backed_up_or_known_not_to_be():
    names = set()

    class Watched(EmbeddedBroker):
        def stream(self, spec):
            names.add(spec.name)
            return super().stream(spec)

        def queue(self, spec):
            names.add(spec.name)
            return super().queue(spec)

    async with running(broker := Watched()):
        assert names == {part.name for part in lasting(Settings(), broker)} | NOT_BACKED_UP


@pytest.fixture
async def taken():
    """A backup, and the tickets of its rooms, in each of which both seats are on a clock."""
    async with running() as site:
        tickets = [await site.server.create(turn_seconds=60) for _ in range(3)]
        for ticket in tickets:
            await site.server.join(ticket.room_code)
        return (await site.console.post("/backups")).content, tickets


async def test_backup_that_is_not_whole_or_is_too_new_is_refused(taken):
    data, _ = taken

    def with_manifest(**fields):
        file = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w") as new:
            for name in old.namelist()[:-1]:
                new.writestr(name, old.read(name))
            new.writestr("later", b"")
            new.writestr("manifest.json", json.dumps(json.loads(old.read("manifest.json")) | fields))
        return file.getvalue()

    broker = EmbeddedBroker()
    for broken in (
        b"",
        data[:-1],
        data[:200] + bytes([data[200] ^ 1]) + data[201:],
        with_manifest(parts={"rooms": 4}),
    ):
        with pytest.raises(Malformed, match="not a whole"):
            await restore(broken, broker)
    for newer in (with_manifest(version=2), with_manifest(parts={"rooms": 3, "later": 0})):
        with pytest.raises(Malformed, match="later release"):
            await restore(newer, broker)
    assert await RoomLog(broker).revisions() == {}


async def test_restore_that_was_cut_short_runs_again_and_clocks_start_afresh(taken, monkeypatch):
    (data, tickets), broker, append = taken, EmbeddedBroker(), RoomLog.append
    tomorrow, writes = room_backup.now() + 86_400_000, iter(range(3))
    monkeypatch.setattr(room_backup, "now", lambda: tomorrow)
    monkeypatch.setattr(packed, "EVENT_BYTES_PER_ENTRY", 700)

    async def failing(log, steps):
        return [Unavailable()] if next(writes, None) is None else await append(log, steps)

    with monkeypatch.context() as outage, pytest.raises(Unavailable):
        outage.setattr(RoomLog, "append", failing)
        await restore(data, broker)
    await restore(data, broker)
    with pytest.raises(Refusal, match="holds rooms"):
        await restore(data, broker)

    log = RoomLog(broker)
    for ticket in tickets:
        stored = await log.load(ticket.room_code)
        events = [json.loads(event) for event in await log.history.after(stored, 0)]
        assert [event["n"] for event in events] == [1, 2, 3, 4, 5]
        assert stored.room.wait.deadline == tomorrow + 60_000
        assert min(events[-1]["expires"].values()) > tomorrow
