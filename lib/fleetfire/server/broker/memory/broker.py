"""The in-process broker's front: messages, and handles on streams and queues."""

import asyncio
from collections import defaultdict
from collections.abc import Callable

from fleetfire.server.broker.checks import check_name, check_payload, check_queue, check_stream, check_subject
from fleetfire.server.broker.interface import Queue, QueueSpec, Stream, StreamSpec, Subscription, Unavailable
from fleetfire.server.broker.memory.log import Log
from fleetfire.server.broker.memory.messages import Subscriptions
from fleetfire.server.broker.memory.queue import Jobs, MemoryQueue
from fleetfire.server.broker.memory.stream import MemoryStream


class MemoryBroker:
    """Connected from the start. `close` keeps data and subscriptions, so `connect` ends it like an outage."""

    def __init__(self) -> None:
        self.generation = 0
        self._connected = True
        self._subscriptions = Subscriptions()
        self._logs: defaultdict[str, Log] = defaultdict(Log)
        self._backlogs: defaultdict[str, Jobs] = defaultdict(Jobs)

    @property
    def connected(self) -> bool:
        return self._connected

    async def connect(self) -> None:
        if not self._connected:
            self._connected = True
            self.generation += 1

    async def close(self) -> None:
        self._connected = False

    async def publish(self, subject: str, data: bytes) -> None:
        check_subject(subject)
        check_payload(data)
        if self._connected:
            self._subscriptions.send(subject, data)

    async def subscribe(
        self, subject: str, handler: Callable[[bytes], None], *, group: str | None = None
    ) -> Subscription:
        check_subject(subject)
        if group is not None:
            check_name(group)
        return self._subscriptions.add(subject, handler, group)

    def stream(self, spec: StreamSpec) -> Stream:
        check_stream(spec)
        return MemoryStream(self._logs[spec.name], spec, self._travel)

    def queue(self, spec: QueueSpec) -> Queue:
        check_queue(spec)
        return MemoryQueue(self._backlogs[spec.name], spec, self._travel)

    async def _travel(self) -> None:
        """Stand in for the trip to a server, during which other tasks run and may get there first."""
        await asyncio.sleep(0)
        if not self._connected:
            raise Unavailable("The broker is closed.")
