"""Reads the rooms' records straight from JetStream, with none of the services' code."""

import asyncio
import json
from base64 import b64decode
from collections import defaultdict
from contextlib import suppress

import nats
from nats.aio.client import Client

from benchmarks.chaos.evidence import Json

_STREAM = "fleetfire-stream-rooms"
_AT_ONCE = 500
_ATTEMPTS = 30
_NO_ENTRY = 10037


async def read_log(urls: list[str]) -> dict[str, list[Json]]:
    """Entry by entry, since only the leader answers for those. A consumer might read a lagging follower."""
    rooms: dict[str, list[Json]] = defaultdict(list)
    async with await nats.connect(urls) as client:
        numbers = range(1, (await _ask(client, "INFO", {}))["state"]["last_seq"] + 1)
        for start in range(0, len(numbers), _AT_ONCE):
            reads = (_ask(client, "MSG.GET", {"seq": seq}) for seq in numbers[start : start + _AT_ONCE])
            for reply in await asyncio.gather(*reads):
                if message := reply.get("message"):
                    record = json.loads(b64decode(message["data"]))
                    code = message["subject"].rpartition(".")[2]
                    rooms[code].append({"revision": record["revision"], "events": record["events"]})
    return dict(rooms)


async def _ask(client: Client, verb: str, body: Json) -> Json:
    for _ in range(_ATTEMPTS):
        # The cluster may still be settling after the last fault.
        with suppress(nats.errors.TimeoutError, nats.errors.NoRespondersError):
            answer = await client.request(f"$JS.API.STREAM.{verb}.{_STREAM}", json.dumps(body).encode(), 2)
            reply: Json = json.loads(answer.data)
            if "error" not in reply or reply["error"].get("err_code") == _NO_ENTRY:
                return reply
        await asyncio.sleep(0.5)
    raise TimeoutError(f"JetStream did not answer {verb} {body}.")
