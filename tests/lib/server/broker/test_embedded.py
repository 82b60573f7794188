"""What the embedded broker does beyond the contract: its file, its limits, and a disk in trouble."""

import asyncio
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing
from pathlib import Path

import pytest

from devtools import eventually, find_program
from fleetfire.server.broker import Misconfigured, NoSpace, QueueSpec, StreamSpec, Unavailable, Usage
from fleetfire.server.broker.embedded import UnusableFolder, folder, transactions
from tests.simulation.virtual_time import VirtualTimeLoop

LOG, JOBS = StreamSpec("log"), QueueSpec("jobs", 60)


def from_outside(path, statement):
    with closing(sqlite3.connect(path / "store.sqlite", isolation_level=None)) as sql:
        return sql.execute(statement).fetchall()


async def test_entries_jobs_and_numbers_outlast_the_broker(embed, tmp_path):
    before = embed(tmp_path / "not" / "yet made")
    log, jobs = before.stream(LOG), before.queue(JOBS)
    await log.append("kept", b"\xff")
    await log.remove(await log.append("removed", b""))
    for key in ("finished", "held", "waiting"):
        await jobs.put(key, key.encode())
    finished, _ = await jobs.take(2, wait_seconds=0)
    await finished.finish()
    used = (await log.usage()).used
    await before.close()

    after = embed(tmp_path / "not" / "yet made")
    log, jobs = after.stream(LOG), after.queue(JOBS)
    assert (await log.first(), await log.size(), (await log.usage()).used) == ((1, "kept", b"\xff"), 1, used)
    assert await log.append("removed", b"", after=0) == 3
    await jobs.put("new", b"new")
    taken = await jobs.take(9, wait_seconds=0)
    assert [(job.data, job.delivery) for job in taken] == [(b"held", 2), (b"waiting", 2), (b"new", 1)]


def test_time_is_the_event_loops_and_what_is_too_old_goes_unasked(embed, tmp_path):
    async def scene():
        broker = embed(tmp_path)
        log, jobs = broker.stream(StreamSpec("log", max_age_seconds=60)), broker.queue(JOBS)
        await log.append("aged", b"")
        await jobs.put("seat", b"")
        await jobs.take(1, wait_seconds=0)
        await asyncio.sleep(59)
        assert len(from_outside(tmp_path, "SELECT key FROM entries")) == 2
        await asyncio.sleep(12)
        assert from_outside(tmp_path, "SELECT key FROM entries") == [("seat",)]
        assert [job.delivery for job in await jobs.take(1, wait_seconds=0)] == [2]
        await broker.close()

    with asyncio.Runner(loop_factory=VirtualTimeLoop) as runner:
        runner.run(scene())


@pytest.mark.parametrize(("downtime", "kept"), [(7200, 0), (60, 1), (-86_400, 1)])
async def test_entries_age_while_it_is_down_and_a_clock_set_back_keeps_none_longer(
    embed, tmp_path, monkeypatch, downtime, kept
):
    before = embed(tmp_path)
    await before.stream(LOG).append("a", b"")
    await before.close()
    monkeypatch.setattr(time, "time", lambda real=time.time: real() + downtime)
    after = embed(tmp_path)
    assert await after.stream(StreamSpec("log", max_age_seconds=3600)).size() == kept
    brief = after.stream(StreamSpec("log", max_age_seconds=0.1))

    async def is_empty():
        return not await brief.size()

    await eventually(is_empty)


@pytest.mark.parametrize("on_disk", [False, True])
async def test_limit_refuses_what_would_pass_it_and_can_be_moved(embed, tmp_path, on_disk):
    broker = embed(tmp_path if on_disk else None, max_bytes=2500)
    log, bucket = broker.stream(LOG), broker.stream(StreamSpec("bucket", latest_only=True))
    await bucket.append("a", bytes(900))
    sizes = [("a", 900), ("b", 900), ("c", 400)]
    stored, refused, small = await log.append_all([(key, bytes(size), 0) for key, size in sizes])
    assert (stored, type(refused), small) == (1, NoSpace, 2)
    assert await log.usage() == Usage(used=1500, free=0)
    for write in (log.append("d", b""), bucket.append("a", bytes(901)), broker.queue(JOBS).put("a", b"")):
        with pytest.raises(NoSpace, match="limit of 2500 bytes"):
            await write
    assert await bucket.last("a") == (1, "a", bytes(900))
    assert await bucket.append("a", bytes(900)) == 2

    await log.purge("a")
    assert await log.usage() == Usage(used=500, free=1000)
    broker.max_bytes = 1
    assert await log.usage() == Usage(used=500, free=0)
    broker.max_bytes = None
    await log.append("d", bytes(5000))
    assert ((await log.usage()).free is not None) == on_disk


@pytest.mark.skipif(sys.platform != "linux", reason="It mounts a small disk in a namespace of its own.")
def test_really_full_disk_is_read_purged_reopened_and_heals(tmp_path):
    mounted = ["sh", "-c", 'mount -t tmpfs -o size=16m small "$0" && exec "$@"', tmp_path]
    scene = [sys.executable, Path(__file__).with_name("full_disk.py"), tmp_path]
    command = [find_program("unshare"), "--map-root-user", "--mount", *mounted, *scene]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (result.stdout, result.returncode) == ("healed\n", 0), result.stderr


async def test_slow_disk_stalls_no_loop_shows_nothing_early_and_groups_what_waits(
    embed, tmp_path, monkeypatch
):
    broker, disk, commits = embed(tmp_path), threading.Event(), []
    log, commit = broker.stream(LOG), broker._database.commit

    def slow_commit():
        commits.append(disk.wait(30))
        commit()

    monkeypatch.setattr(broker._database, "commit", slow_commit)
    first = asyncio.create_task(log.append("a", b""))
    await eventually(lambda: broker._database.sql.in_transaction)
    others = [
        asyncio.create_task(call) for call in (log.last("a"), *(log.append("b", b"") for _ in range(50)))
    ]
    await eventually(lambda: len(broker._transactions._waiting) == 51)
    assert not any(task.done() for task in (first, *others))
    disk.set()
    assert await asyncio.gather(first, *others) == [1, (1, "a", b""), *range(2, 52)]
    assert commits == [True, True]

    disk.clear()
    monkeypatch.setattr(transactions, "PATIENCE_SECONDS", 0.05)
    for key in ("under-way", "never-begun"):
        with pytest.raises(Unavailable, match="has not answered"):
            await log.append(key, b"")
    monkeypatch.undo()
    disk.set()
    assert await eventually(log.keys, ignoring=Unavailable) == {"a": 1, "b": 50, "under-way": 1}


async def test_other_failure_gives_its_reason_spares_reads_and_passes(embed, tmp_path):
    log = embed(tmp_path).stream(LOG)
    await log.append("a", b"")
    with closing(sqlite3.connect(tmp_path / "store.sqlite", isolation_level=None)) as meddler:
        meddler.execute("BEGIN IMMEDIATE")
        write, read = await asyncio.gather(log.append("a", b""), log.size(), return_exceptions=True)
    assert (type(write), read) == (Unavailable, 1)
    assert str(write) == f"The store in {tmp_path} failed: database is locked."
    assert await log.append("a", b"") == 2


async def test_folder_has_one_broker_at_a_time(embed, tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "_LOCK_SECONDS", 0)
    first = embed(tmp_path)
    with pytest.raises(UnusableFolder, match="another server is using it"):
        embed(tmp_path)
    await first.close()
    embed(tmp_path)
    with pytest.raises(UnusableFolder):
        await first.connect()
    assert not first.connected


@pytest.mark.parametrize(
    ("harm", "words"),
    [
        (lambda data: b"Dear diary" * 99, "is damaged (file is not a database)"),
        (lambda data: data[: len(data) // 2], "is damaged"),
        (lambda data: data[:-4096] + b"\xff" * 4096, "is damaged"),
        (lambda data: data[:60] + (2).to_bytes(4) + data[64:], "A later release of Fleetfire wrote"),
        (lambda data: data[:68] + b"else" + data[72:], "is another program's database"),
    ],
    ids=["text", "cut", "bad page", "newer", "foreign"],
)
async def test_file_that_cannot_be_trusted_is_refused_in_one_line_and_left_alone(
    embed, tmp_path, harm, words
):
    broker, file = embed(tmp_path), tmp_path / "store.sqlite"
    await broker.stream(LOG).append_all([("a", bytes(1000), None)] * 50)
    await broker.close()
    whole = file.read_bytes()
    file.write_bytes(harm(whole))
    with pytest.raises(Misconfigured) as refusal:
        embed(tmp_path)
    assert refusal.type is Misconfigured
    assert words in str(refusal.value) and str(file) in str(refusal.value) and "\n" not in str(refusal.value)
    assert file.read_bytes() == harm(whole)
    file.write_bytes(whole)
    assert await embed(tmp_path).stream(LOG).size() == 50


async def test_work_does_not_grow_with_other_keys(embed):
    async def steps_among(others):
        broker, steps = embed(), []
        log = broker.stream(StreamSpec("log", max_per_key=5, max_age_seconds=3600))
        await log.append("early", b"")
        await log.append_all([(f"key{number}", b"", 0) for number in range(others)])
        seq = await log.append("late", b"")
        # It is called at each turn of a loop in SQLite's virtual machine.
        broker._database.sql.set_progress_handler(lambda: steps.append(1), 1)
        for key in ("early", "late", "none"):
            await asyncio.gather(log.last(key), log.first(key), log.append(key, b""), log.purge(key))
        await asyncio.gather(log.first(), log.first(start=seq), log.get(seq), log.remove(seq))
        await asyncio.gather(log.size(), log.usage())
        return len(steps)

    assert 0 < await steps_among(5000) == await steps_among(10)
