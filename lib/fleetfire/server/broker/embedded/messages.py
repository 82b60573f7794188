"""Who listens to which subject."""

import asyncio
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from fleetfire.server.broker.delivery import deliver


@dataclass(eq=False)
class EmbeddedSubscription:
    subscriptions: "Subscriptions"
    subject: str
    handler: Callable[[bytes], None]
    group: str | None
    cancelled: bool = False

    def hear(self, data: bytes) -> None:
        if not self.cancelled:
            deliver(self.subject, self.handler, data)

    async def cancel(self) -> None:
        if not self.cancelled:
            self.cancelled = True
            self.subscriptions.remove(self)


class Subscriptions:
    def __init__(self) -> None:
        # By subject, then by group. Those in no group are under `None`.
        self._listeners: dict[str, dict[str | None, deque[EmbeddedSubscription]]] = {}

    def add(self, subject: str, handler: Callable[[bytes], None], group: str | None) -> EmbeddedSubscription:
        listener = EmbeddedSubscription(self, subject, handler, group)
        self._listeners.setdefault(subject, {}).setdefault(group, deque()).append(listener)
        return listener

    def remove(self, listener: EmbeddedSubscription) -> None:
        groups = self._listeners[listener.subject]
        groups[listener.group].remove(listener)
        if not groups[listener.group]:
            del groups[listener.group]
        if not groups:
            del self._listeners[listener.subject]

    def send(self, subject: str, data: bytes) -> None:
        call_soon = asyncio.get_running_loop().call_soon
        for group, members in self._listeners.get(subject, {}).items():
            if group is None:
                for member in members:
                    call_soon(member.hear, data)
            else:
                call_soon(members[0].hear, data)
                members.rotate(-1)
