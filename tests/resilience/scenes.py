"""Steps that several of these tests share."""

import asyncio
import json
from collections import Counter
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

from devtools import eventually
from fleetfire.clock import now


def replica_serving(cluster, code):
    """The rooms replica that stored a room's latest READY."""
    readies = [
        (json.loads(line)["timestamp"], index)
        for index, replica in enumerate(cluster.rooms)
        for line in replica.log.splitlines()
        if code in line and "fleet placed" in line
    ]
    return cluster.rooms[max(readies)[1]]


async def until_past(instant):
    await eventually(lambda: now() > instant)


async def statuses(requests):
    """Make the requests all at once, and count their answers by status."""
    return Counter(response.status_code for response in await asyncio.gather(*requests))


@asynccontextmanager
async def raw_line(url):
    """A bare TCP connection, as a reader and a writer."""
    address = urlsplit(url)
    reader, writer = await asyncio.open_connection(address.hostname, address.port)
    try:
        yield reader, writer
    finally:
        writer.transport.abort()


def raw_frame(opcode, payload=b"", *, fin=True):
    """A client's WebSocket frame. Its mask is zero, which leaves the payload as it is."""
    size = len(payload)
    length = bytes([0x80 | size]) if size < 126 else b"\xfe" + size.to_bytes(2)
    return bytes([fin << 7 | opcode]) + length + bytes(4) + payload
