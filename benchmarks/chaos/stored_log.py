"""Reads the rooms' records straight from the store, with none of the services' code."""

import asyncio
import json
import sqlite3
import zlib
from base64 import b64decode
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path

import nats
from msgspec import msgpack
from nats.aio.client import Client

from benchmarks.chaos.evidence import Json

# Each with its key.
Entries = list[tuple[str, bytes]]

_OF_CLOSED_ROOMS = ("archive", "kept")
_AT_ONCE = 500
_ATTEMPTS = 30
_NO_ENTRY = 10037
_NO_STREAM = 10059


class StoredLog:
    def __init__(self, read_streams: Callable[[Sequence[str]], Awaitable[Entries]]) -> None:
        self._read_streams = read_streams
        self._closed: dict[str, list[Json]] = {}

    async def read(self) -> dict[str, list[Json]]:
        """Every room. One that was closed at an earlier reading is remembered, in case it is dropped."""
        rooms: dict[str, list[Json]] = defaultdict(list)
        for code, data in await self._read_streams(["rooms"]):
            if data.startswith(b"["):
                _, revision, _, events, *_ = json.loads(data)
                rooms[code].append({"revision": revision, "events": events})
            elif data.startswith(b"{"):
                # As release 0.1 wrote it.
                rooms[code].append(json.loads(data))
        # In this order, since a room may close meanwhile.
        for code, data in await self._read_streams(_OF_CLOSED_ROOMS):
            # A packed room has no records left, so each of its events stands for one.
            events = json.loads(zlib.decompress(msgpack.decode(data)[2]))["events"]
            rooms[code] = [{"revision": n, "events": [event]} for n, event in enumerate(events, 1)]
        for code, records in rooms.items():
            if any(event["type"] == "CLOSED" for event in records[-1]["events"]):
                self._closed[code] = records
        return self._closed | rooms


async def entries_in_sqlite(file: Path, streams: Sequence[str]) -> Entries:
    query = "SELECT key, data FROM entries WHERE stream = ? ORDER BY seq"
    with closing(sqlite3.connect(f"{file.absolute().as_uri()}?mode=ro", uri=True)) as database:
        return [entry for stream in streams for entry in database.execute(query, [stream])]


async def entries_in_nats(urls: list[str], streams: Sequence[str]) -> Entries:
    async with await nats.connect(urls) as client:
        return [entry for stream in streams for entry in await _entries(client, stream)]


async def _entries(client: Client, stream: str) -> Entries:
    """Entry by entry, since only the leader answers for those. A consumer might read a lagging follower."""
    state = (await _ask(client, stream, "INFO", {"deleted_details": True})).get("state")
    if state is None:
        return []
    numbers = sorted(
        {*range(max(state["first_seq"], 1), state["last_seq"] + 1)} - {*state.get("deleted", ())}
    )
    entries = []
    for start in range(0, len(numbers), _AT_ONCE):
        reads = (_ask(client, stream, "MSG.GET", {"seq": seq}) for seq in numbers[start : start + _AT_ONCE])
        for reply in await asyncio.gather(*reads):
            if message := reply.get("message"):
                entries.append((message["subject"].rpartition(".")[2], b64decode(message["data"])))
    return entries


async def _ask(client: Client, stream: str, verb: str, body: Json) -> Json:
    subject = f"$JS.API.STREAM.{verb}.fleetfire-stream-{stream}"
    for _ in range(_ATTEMPTS):
        # The cluster may still be settling after the last fault.
        with suppress(nats.errors.TimeoutError, nats.errors.NoRespondersError):
            answer = await client.request(subject, json.dumps(body).encode(), 2)
            reply: Json = json.loads(answer.data)
            if "error" not in reply or reply["error"].get("err_code") in (_NO_ENTRY, _NO_STREAM):
                return reply
        await asyncio.sleep(0.5)
    raise TimeoutError(f"JetStream did not answer {verb} {body}.")
