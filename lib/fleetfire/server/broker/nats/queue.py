"""A work queue on JetStream: a stream that drops what is acknowledged, and one consumer for all workers."""

import asyncio
from contextlib import suppress
from functools import partial

import msgspec

from fleetfire.server.broker.interface import Conflict, Job, QueueSpec, Unavailable
from fleetfire.server.broker.nats import api
from fleetfire.server.broker.nats.connection import NatsConnection
from fleetfire.server.broker.nats.declaration import Declaration, read_info
from fleetfire.server.broker.nats.names import StreamNames
from fleetfire.server.broker.nats.reservation import Reservation
from fleetfire.server.broker.nats.socket import (
    REQUEST_TIMEOUT_SECONDS,
    NatsSocket,
    NoResponders,
    stop_listening,
)
from fleetfire.server.broker.nats.stream import NatsStream

_CONSUMER = "workers"
# A pull dies silently with its server, so a long wait is made of short pulls.
_PULL_SECONDS = 1.0


class QueueDeclaration(Declaration):
    def __init__(
        self,
        connection: NatsConnection,
        names: StreamNames,
        replicas: int,
        reservation: Reservation,
        spec: QueueSpec,
    ) -> None:
        super().__init__(connection, names, replicas, reservation, {"discard": "new"}, "workqueue")
        self._ack_wait = api.nanoseconds(spec.lease_seconds)

    async def _complete(self, socket: NatsSocket) -> None:
        try:
            config = (await read_info(socket, f"CONSUMER.INFO.{self.name}.{_CONSUMER}"))["config"]
        except api.JetStreamError as refusal:
            if refusal.code != api.NO_CONSUMER:
                raise
            # By default, delivery stops without a word once 1,000 jobs are held.
            config = {"durable_name": _CONSUMER, "ack_policy": "explicit", "max_ack_pending": -1}
        else:
            if self.done or config["ack_wait"] == self._ack_wait:
                return
        body = {"stream_name": self.name, "config": config | {"ack_wait": self._ack_wait}}
        await api.call(socket, f"CONSUMER.DURABLE.CREATE.{self.name}.{_CONSUMER}", body)


class NatsJob:
    def __init__(self, connection: NatsConnection, subject: str, receipt: str, data: bytes) -> None:
        self.key = subject.rpartition(".")[2]
        self.data = data
        # A receipt is $JS.ACK.STREAM.CONSUMER.DELIVERY..., or a longer one with a domain and account first.
        self.delivery = int(receipt.split(".")[4 if receipt.count(".") == 8 else 6])
        self._connection = connection
        self._receipt = receipt

    async def extend(self) -> None:
        with suppress(Unavailable):
            self._connection.socket.send(self._receipt, b"+WPI")

    async def release(self) -> None:
        with suppress(Unavailable):
            await self._connection.socket.request(self._receipt, b"-NAK")

    async def finish(self) -> None:
        with suppress(Unavailable):
            await self._connection.socket.request(self._receipt, b"+ACK")


class NatsQueue:
    def __init__(self, connection: NatsConnection, declaration: QueueDeclaration, stream: NatsStream) -> None:
        self._connection = connection
        self._declaration = declaration
        self._stream = stream

    async def put(self, key: str, data: bytes) -> None:
        with suppress(Conflict):
            await self._stream.append(key, data, after=0)

    async def take(self, most: int, *, wait_seconds: float) -> list[Job]:
        loop = asyncio.get_running_loop()
        deadline = loop.time() + wait_seconds
        if most < 1:
            return []
        jobs = await self._declaration.run(partial(self._pull, most, 0))
        while not jobs and (left := deadline - loop.time()) > 0:
            # For one job only, because the server holds a pull open until its batch is full.
            jobs = await self._declaration.run(partial(self._pull, 1, min(left, _PULL_SECONDS)))
        return jobs

    async def size(self) -> int:
        return await self._stream.size()

    async def _pull(self, batch: int, seconds: float, socket: NatsSocket) -> list[Job]:
        jobs: list[Job] = []
        status = b""
        ended = asyncio.Event()

        def receive(subject: bytes, receipt: bytes, data: bytes, headers: bytes | None) -> None:
            nonlocal status
            if receipt:
                jobs.append(NatsJob(self._connection, subject.decode(), receipt.decode(), data))
            else:
                status = headers or b""
            if status or len(jobs) == batch:
                ended.set()

        inbox = socket.client.new_inbox()
        wait = {"expires": max(api.nanoseconds(seconds), 1)} if seconds else {"no_wait": True}
        subject = f"{socket.names.api}CONSUMER.MSG.NEXT.{self._declaration.name}.{_CONSUMER}"
        subscription = await socket.hear(inbox, receive)
        try:
            socket.send(subject, msgspec.json.encode({"batch": batch, **wait}), inbox)
            with suppress(TimeoutError):
                async with asyncio.timeout(max(REQUEST_TIMEOUT_SECONDS, seconds + 1)):
                    await ended.wait()
        except asyncio.CancelledError:
            await stop_listening(subscription)
            await asyncio.gather(*(job.release() for job in jobs))
            raise
        finally:
            await stop_listening(subscription)

        # 404 and 408 mean that there is no work.
        if jobs or status.startswith((b"NATS/1.0 404", b"NATS/1.0 408")):
            return jobs
        # Silence counts too: that is how 2.9 answers for a consumer that is gone.
        raise NoResponders("The queue's consumer is gone or changing its leader.")
