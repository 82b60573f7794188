"""The embedded broker's front: messages, and handles on streams and queues."""

from collections.abc import Callable
from pathlib import Path

from fleetfire.server.broker.checks import check_name, check_payload, check_queue, check_stream, check_subject
from fleetfire.server.broker.embedded.database import Database
from fleetfire.server.broker.embedded.log import Log
from fleetfire.server.broker.embedded.messages import Subscriptions
from fleetfire.server.broker.embedded.queue import EmbeddedQueue, Jobs
from fleetfire.server.broker.embedded.stream import EmbeddedStream
from fleetfire.server.broker.embedded.transactions import Transactions
from fleetfire.server.broker.interface import Queue, QueueSpec, Stream, StreamSpec, Subscription


class EmbeddedBroker:
    """With no folder, what it holds ends with the process.

    It is connected from the start, or raises `Misconfigured`. `close` unlocks the folder, and keeps data and
    subscriptions, so `connect` ends it like an outage.
    """

    def __init__(self, folder: Path | None = None, *, max_bytes: int | None = None) -> None:
        self.generation = 0
        self._database = Database(folder, max_bytes)
        self._transactions = Transactions(self._database)
        self._subscriptions = Subscriptions()
        self._logs: dict[str, Log] = {}
        self._jobs: dict[str, Jobs] = {}

    @property
    def max_bytes(self) -> int | None:
        """A hard limit on all streams and queues together, counted as `Usage.used` is."""
        return self._database.max_bytes

    @max_bytes.setter
    def max_bytes(self, limit: int | None) -> None:
        self._database.max_bytes = limit

    @property
    def connected(self) -> bool:
        return self._transactions.is_open

    async def connect(self) -> None:
        if await self._transactions.reopen():
            self.generation += 1

    async def close(self) -> None:
        await self._transactions.close()

    async def publish(self, subject: str, data: bytes) -> None:
        check_subject(subject)
        check_payload(data)
        if self.connected:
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
        log = self._logs.setdefault(spec.name, Log(self._database, spec.name))
        return EmbeddedStream(log, spec, self._transactions)

    def queue(self, spec: QueueSpec) -> Queue:
        check_queue(spec)
        # No stream's name has a colon.
        log = Log(self._database, f"queue:{spec.name}")
        return EmbeddedQueue(self._jobs.setdefault(spec.name, Jobs(log, self._transactions)), spec)
