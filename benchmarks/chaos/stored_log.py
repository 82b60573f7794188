"""Reads the rooms' records straight from JetStream, with none of the services' code."""

import asyncio
import json
import zlib
from base64 import b64decode
from collections import defaultdict
from contextlib import suppress

import nats
from msgspec import msgpack
from nats.aio.client import Client

from benchmarks.chaos.evidence import Json

_AT_ONCE = 500
_ATTEMPTS = 30
_NO_ENTRY = 10037


async def read_log(urls: list[str]) -> dict[str, list[Json]]:
    """A closed room has no records left, so each of its events stands for one."""
    rooms: dict[str, list[Json]] = defaultdict(list)
    async with await nats.connect(urls) as client:
        # In this order, since a room may close meanwhile.
        for code, data in await _entries(client, "rooms"):
            if data.startswith(b"["):
                _, revision, _, events, *_ = json.loads(data)
                rooms[code].append({"revision": revision, "events": events})
        for code, data in await _entries(client, "archive"):
            events = json.loads(zlib.decompress(msgpack.decode(data)[2]))["events"]
            rooms[code] = [{"revision": n, "events": [event]} for n, event in enumerate(events, 1)]
    return dict(rooms)


async def _entries(client: Client, stream: str) -> list[tuple[str, bytes]]:
    """Entry by entry, since only the leader answers for those. A consumer might read a lagging follower."""
    state = (await _ask(client, stream, "INFO", {}))["state"]
    numbers = range(max(state["first_seq"], 1), state["last_seq"] + 1)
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
            if "error" not in reply or reply["error"].get("err_code") == _NO_ENTRY:
                return reply
        await asyncio.sleep(0.5)
    raise TimeoutError(f"JetStream did not answer {verb} {body}.")
