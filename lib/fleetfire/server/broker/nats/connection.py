"""Keeping a socket to some server, for as long as the process runs."""

import asyncio
import random
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

import structlog

from fleetfire.server.broker.interface import Misconfigured, Unavailable
from fleetfire.server.broker.nats.access import NatsAccess
from fleetfire.server.broker.nats.names import Names
from fleetfire.server.broker.nats.requirements import (
    check_jetstream,
    check_replicas,
    check_server,
    known_fault,
)
from fleetfire.server.broker.nats.socket import NatsSocket
from fleetfire.server.broker.nats.subscription import NatsSubscription
from fleetfire.server.broker.nats.urls import ServerUrl, parse_urls

log = structlog.get_logger()

_RETRY_SECONDS = 0.2


class NatsConnection:
    def __init__(self, servers: Sequence[str], replicas: int, access: NatsAccess, names: Names) -> None:
        self.sockets_made = 0
        self._servers = servers
        self._replicas = replicas
        self._access = access
        self._names = names
        self._socket: NatsSocket | None = None
        self._faults_told: set[str] = set()
        self._subscriptions: set[NatsSubscription] = set()
        self._reconnecting: asyncio.Task[None] | None = None

    @property
    def connected(self) -> bool:
        return self._socket is not None and self._socket.client.is_connected

    @property
    def socket(self) -> NatsSocket:
        if self._socket is None:
            raise Unavailable("There is no connection to NATS.")
        return self._socket

    async def open(self) -> None:
        if self._reconnecting is not None:
            return
        check_replicas(self._replicas)
        addresses = parse_urls(self._servers, self._access)
        random.shuffle(addresses)
        await self._reach_any(addresses, starting=True)
        self._reconnecting = asyncio.create_task(self._stay_connected(addresses))

    async def close(self) -> None:
        reconnecting, self._reconnecting = self._reconnecting, None
        if reconnecting is not None:
            reconnecting.cancel()
            await asyncio.wait([reconnecting])
        socket, self._socket = self._socket, None
        if socket is not None:
            try:
                with suppress(Unavailable):
                    await socket.round_trip()
            finally:
                await socket.close()

    async def subscribe(
        self, subject: str, handler: Callable[[bytes], None], group: str | None
    ) -> NatsSubscription:
        subscription = NatsSubscription(subject, handler, group, self._subscriptions.discard)
        self._subscriptions.add(subscription)
        try:
            await subscription.attach(self.socket)
            await self.socket.round_trip()
        except Unavailable:
            pass  # The next socket attaches it.
        except asyncio.CancelledError:
            await subscription.cancel()
            raise
        return subscription

    async def _stay_connected(self, configured: list[ServerUrl]) -> None:
        while True:
            socket = self.socket
            await socket.client.ended.wait()
            self._socket = None
            log.warning("lost NATS, reconnecting", server=str(socket.address))
            await socket.close()
            await self._reach_any(_next_choices(socket, configured), starting=False)

    async def _reach_any(self, addresses: list[ServerUrl], *, starting: bool) -> None:
        """A mistake in the set-up stops a start. Later it is waited out, since games are at stake."""
        told: set[str] = set()
        while True:
            for address in addresses:
                try:
                    await self._reach(address, starting=starting)
                except Unavailable as error:
                    reason = str(error)
                except Misconfigured as error:
                    if starting:
                        raise
                    reason = str(error)
                    if reason not in told:
                        told.add(reason)
                        log.error("cannot use NATS", reason=reason)
                else:
                    if told or not starting:
                        log.info("connected to NATS", server=str(address))
                    return
            if starting and not told:
                told.add(reason)
                log.warning("waiting for NATS", servers=", ".join(map(str, addresses)), reason=reason)
            await asyncio.sleep(_RETRY_SECONDS)

    async def _reach(self, address: ServerUrl, *, starting: bool) -> None:
        socket = NatsSocket(address, self._names)
        try:
            await socket.open()
            check_server(socket, self._replicas)
            # Not on a reconnect: messages and most streams work while a cluster elects its API's leader.
            if starting:
                await check_jetstream(socket)
            attached: set[NatsSubscription] = set()
            while missing := self._subscriptions - attached:
                for subscription in missing:
                    await subscription.attach(socket)
                attached |= missing
                await socket.round_trip()
        except BaseException:
            await socket.close()
            raise
        self._socket = socket
        self.sockets_made += 1
        if (fault := known_fault(socket)) and fault not in self._faults_told:
            self._faults_told.add(fault)
            log.warning("old NATS", reason=fault)


def _next_choices(lost: NatsSocket, configured: list[ServerUrl]) -> list[ServerUrl]:
    """The servers that we were given, those that the cluster announced, and last the one that failed."""
    announced = [
        replace(lost.address, host=url.hostname, port=url.port)
        for url in lost.client.discovered_servers
        if url.hostname and url.port
    ]
    others = dict.fromkeys(address for address in (*configured, *announced) if address != lost.address)
    return [*others, lost.address]
