"""The NATS broker's front: messages, and handles on streams and queues."""

from collections.abc import Callable, Sequence

from fleetfire.server.broker.checks import check_name, check_payload, check_queue, check_stream, check_subject
from fleetfire.server.broker.interface import Queue, QueueSpec, Stream, StreamSpec, Subscription, Unavailable
from fleetfire.server.broker.nats.access import NatsAccess
from fleetfire.server.broker.nats.connection import NatsConnection
from fleetfire.server.broker.nats.declaration import Declaration
from fleetfire.server.broker.nats.names import Names
from fleetfire.server.broker.nats.queue import NatsQueue, QueueDeclaration
from fleetfire.server.broker.nats.reservation import Reservation
from fleetfire.server.broker.nats.space import Space
from fleetfire.server.broker.nats.stream import NatsStream, limits

_NO_CREDENTIALS = NatsAccess()


class NatsBroker:
    """`max_bytes` is what the streams divide among them, in an account that makes each reserve its space."""

    def __init__(
        self,
        servers: Sequence[str],
        *,
        replicas: int = 1,
        access: NatsAccess = _NO_CREDENTIALS,
        prefix: str = "fleetfire",
        domain: str | None = None,
        max_bytes: int | None = None,
    ) -> None:
        self._replicas = replicas
        self._names = Names(prefix, domain)
        self._max_bytes = max_bytes
        self._space = Space()
        self._connection = NatsConnection(
            [servers] if isinstance(servers, str) else servers, replicas, access, self._names, max_bytes
        )

    @property
    def connected(self) -> bool:
        return self._connection.connected

    @property
    def generation(self) -> int:
        return self._connection.generation

    async def connect(self) -> None:
        await self._connection.open()

    async def close(self) -> None:
        await self._connection.close()

    async def publish(self, subject: str, data: bytes) -> None:
        check_subject(subject)
        check_payload(data)
        try:
            self._connection.socket.send(self._names.messages + subject, data)
        except Unavailable:
            return

    async def subscribe(
        self, subject: str, handler: Callable[[bytes], None], *, group: str | None = None
    ) -> Subscription:
        check_subject(subject)
        if group is not None:
            check_name(group)
        return await self._connection.subscribe(self._names.messages + subject, handler, group)

    def stream(self, spec: StreamSpec) -> Stream:
        check_stream(spec)
        names, reservation = self._names.of("stream", spec.name), Reservation(spec.share, self._max_bytes)
        declaration = Declaration(
            self._connection, names, self._replicas, reservation, limits(spec), "limits"
        )
        return NatsStream(self._connection, declaration, self._space, names.keys)

    def queue(self, spec: QueueSpec) -> Queue:
        check_queue(spec)
        names, reservation = (
            self._names.of("queue", spec.name),
            Reservation(StreamSpec.share, self._max_bytes),
        )
        declaration = QueueDeclaration(self._connection, names, self._replicas, reservation, spec)
        stream = NatsStream(self._connection, declaration, self._space, names.keys)
        return NatsQueue(self._connection, declaration, stream)
