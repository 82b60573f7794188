"""Sends what has gathered in one turn of the event loop as one message for each subject."""

import asyncio

from msgspec import Raw, msgpack

from fleetfire.server.broker import Broker
from fleetfire.server.rpc.messages import RPC_VERSION, Delivery, Envelope, Request

# Well under the broker's payload limit, even with one more item of the largest kind.
BATCH_BYTES = 256_000

_encode = msgpack.Encoder().encode


class Batcher:
    def __init__(self, broker: Broker, sender: str) -> None:
        self._broker = broker
        self._sender = sender
        self._gathered: dict[str, list[tuple[int, Raw]]] = {}
        self._has_items = asyncio.Event()

    def send(self, subject: str, message: Request | Delivery, number: int = 0) -> None:
        if subject not in self._gathered:
            self._gathered[subject] = []
            self._has_items.set()
        self._gathered[subject].append((number, Raw(_encode(message))))

    async def run(self) -> None:
        while True:
            await self._has_items.wait()
            await self.flush()

    async def flush(self) -> None:
        self._has_items.clear()
        gathered, self._gathered = self._gathered, {}
        for subject, items in gathered.items():
            start = size = 0
            for end, (_, item) in enumerate(items, 1):
                size += len(item)
                if size >= BATCH_BYTES or end == len(items):
                    envelope = Envelope(RPC_VERSION, self._sender, items[start:end])
                    await self._broker.publish(subject, _encode(envelope))
                    start, size = end, 0
