"""A subscription that outlives connections."""

from collections.abc import Callable
from dataclasses import dataclass

from nats.aio.subscription import Subscription

from fleetfire.server.broker.delivery import deliver
from fleetfire.server.broker.nats.socket import NatsSocket, stop_listening


@dataclass(eq=False)
class NatsSubscription:
    subject: str
    handler: Callable[[bytes], None]
    group: str | None
    forget: Callable[["NatsSubscription"], None]
    _subscription: Subscription | None = None

    async def attach(self, socket: NatsSocket) -> None:
        self._subscription = await socket.hear(self.subject, self._on_message, self.group)

    async def cancel(self) -> None:
        self.forget(self)
        subscription, self._subscription = self._subscription, None
        if subscription is not None:
            await stop_listening(subscription)

    def _on_message(self, _subject: bytes, _reply: bytes, data: bytes, _headers: bytes | None) -> None:
        if self._subscription is not None:
            deliver(self.subject, self.handler, data)
