"""One connection to one server: sending, and requests whose replies share an inbox."""

import asyncio
from contextlib import suppress

from nats.aio.subscription import Subscription

from fleetfire.server.broker.interface import Unavailable
from fleetfire.server.broker.nats.client import SOCKET_ERRORS, OneConnectionClient, Receiver
from fleetfire.server.broker.nats.names import Names
from fleetfire.server.broker.nats.urls import ServerUrl

REQUEST_TIMEOUT_SECONDS = 2.0
_LOST = "The connection to NATS was lost."


class NoResponders(Unavailable):
    """Nothing listens to the subject, so the request surely had no effect."""


class NatsSocket:
    def __init__(self, address: ServerUrl, names: Names) -> None:
        self.address = address
        self.names = names
        self.client = OneConnectionClient()
        self._inbox = self.client.new_inbox().encode()
        self._loop = asyncio.get_running_loop()
        self._requests = 0
        # By reply subject, with deadlines. These come in order, so one timer serves them all.
        self._waiting: dict[bytes, tuple[asyncio.Future[bytes], float]] = {}
        self._timer: asyncio.TimerHandle | None = None

    async def open(self) -> None:
        await self.client.dial(self.address)
        await self.hear(f"{self._inbox.decode()}.*", self._on_reply)

    async def close(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
        for reply in list(self._waiting):
            self._fail(reply, _LOST)
        await self.client.close()

    def send(self, subject: str, data: bytes, reply: str = "") -> None:
        try:
            self.client.post(subject.encode(), reply.encode(), b"", data)
        except SOCKET_ERRORS:
            raise Unavailable(_LOST) from None

    def request(self, subject: str | None, data: bytes, headers: bytes = b"") -> asyncio.Future[bytes]:
        """`headers` is a whole header block. With no subject, the request is its own reply."""
        self._requests += 1
        reply = b"%b.%d" % (self._inbox, self._requests)
        answer: asyncio.Future[bytes] = self._loop.create_future()
        self._waiting[reply] = (answer, self._loop.time() + REQUEST_TIMEOUT_SECONDS)
        if self._timer is None:
            self._timer = self._loop.call_later(REQUEST_TIMEOUT_SECONDS, self._expire)
        try:
            self.client.post(subject.encode() if subject else reply, reply, headers, data)
        except SOCKET_ERRORS:
            self._fail(reply, _LOST)
        return answer

    async def round_trip(self) -> None:
        """Return once the server has read all that was sent. nats-py's `flush` overtakes its own buffer."""
        await self.request(None, b"")

    async def hear(self, subject: str, receive: Receiver, group: str | None = None) -> Subscription:
        try:
            return await self.client.hear(subject, receive, group)
        except SOCKET_ERRORS:
            raise Unavailable(_LOST) from None

    def _on_reply(self, subject: bytes, _reply: bytes, data: bytes, headers: bytes | None) -> None:
        waiter = self._waiting.pop(subject, None)
        if waiter is None or waiter[0].done():
            return
        if headers and headers.startswith(b"NATS/1.0 503"):
            waiter[0].set_exception(NoResponders("JetStream is not answering."))
        else:
            waiter[0].set_result(data)

    def _expire(self) -> None:
        self._timer = None
        now = self._loop.time()
        for reply, (_, deadline) in list(self._waiting.items()):
            if deadline > now:
                # Not sooner than this, or a frozen server would cost a pass for each request.
                self._timer = self._loop.call_later(max(deadline - now, 0.05), self._expire)
                return
            self._fail(reply, "NATS did not answer in time.")

    def _fail(self, reply: bytes, reason: str) -> None:
        waiter = self._waiting.pop(reply, None)
        if waiter is not None and not waiter[0].done():
            waiter[0].set_exception(Unavailable(reason))


async def stop_listening(subscription: Subscription) -> None:
    with suppress(*SOCKET_ERRORS):
        await subscription.unsubscribe()
