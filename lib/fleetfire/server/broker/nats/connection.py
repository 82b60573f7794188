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
    check_account,
    check_replicas,
    check_server,
    known_fault,
)
from fleetfire.server.broker.nats.socket import NatsSocket
from fleetfire.server.broker.nats.subscription import NatsSubscription
from fleetfire.server.broker.nats.urls import ServerUrl, parse_urls
from fleetfire.server.broker.nats.watch import find_better_node

log = structlog.get_logger()

_RETRY_SECONDS = 0.2


class NatsConnection:
    def __init__(
        self, servers: Sequence[str], replicas: int, access: NatsAccess, names: Names, max_bytes: int | None
    ) -> None:
        # How many sockets came before the present one.
        self.generation = 0
        self._has_connected = False
        self._servers = servers
        self._replicas = replicas
        self._access = access
        self._names = names
        self._max_bytes = max_bytes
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
            better = await _wait_to_leave(socket, configured)
            self._socket = None
            if better:
                log.warning("leaving a NATS node that cannot reach JetStream", server=str(socket.address))
            else:
                log.warning("lost NATS, reconnecting", server=str(socket.address))
            await socket.close()
            others = sorted(_other_nodes(socket, configured), key=lambda address: address != better)
            await self._reach_any([*others, socket.address], starting=False)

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
                await check_account(socket, self._replicas, self._max_bytes)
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
        self.generation += self._has_connected
        self._has_connected = True
        if (fault := known_fault(socket)) and fault not in self._faults_told:
            self._faults_told.add(fault)
            log.warning("old NATS", reason=fault)


async def _wait_to_leave(socket: NatsSocket, configured: list[ServerUrl]) -> ServerUrl | None:
    """A node that is better than this socket's, or None once the socket has ended."""
    ended = asyncio.create_task(socket.client.ended.wait())
    better = asyncio.create_task(find_better_node(socket, lambda: _other_nodes(socket, configured)))
    try:
        done, _ = await asyncio.wait([ended, better], return_when=asyncio.FIRST_COMPLETED)
        return better.result() if better in done else None
    finally:
        ended.cancel()
        better.cancel()
        await asyncio.wait([ended, better])


def _other_nodes(socket: NatsSocket, configured: list[ServerUrl]) -> list[ServerUrl]:
    """The servers that we were given, and then those that the cluster announced."""
    announced = [
        replace(socket.address, host=url.hostname, port=url.port)
        for url in socket.client.discovered_servers
        if url.hostname and url.port
    ]
    return list(dict.fromkeys(address for address in (*configured, *announced) if address != socket.address))
