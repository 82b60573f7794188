"""Keeping a link to some server, for as long as the process runs."""

import asyncio
import random
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

import structlog

from fleetfire.broker.interface import Misconfigured, Unavailable
from fleetfire.broker.nats.access import NatsAccess
from fleetfire.broker.nats.address import Address, parse_addresses
from fleetfire.broker.nats.link import Link
from fleetfire.broker.nats.listener import Listener
from fleetfire.broker.nats.requirements import check_jetstream, check_replicas, check_server

log = structlog.get_logger()

_RETRY_SECONDS = 0.2


class Connection:
    def __init__(self, servers: Sequence[str], replicas: int, access: NatsAccess) -> None:
        self.links_made = 0
        self._servers = servers
        self._replicas = replicas
        self._access = access
        self._link: Link | None = None
        self._listeners: set[Listener] = set()
        self._keeper: asyncio.Task[None] | None = None

    @property
    def connected(self) -> bool:
        return self._link is not None and self._link.client.is_connected

    @property
    def link(self) -> Link:
        if self._link is None:
            raise Unavailable("There is no connection to NATS.")
        return self._link

    async def open(self) -> None:
        if self._keeper is not None:
            return
        check_replicas(self._replicas)
        addresses = parse_addresses(self._servers, self._access)
        random.shuffle(addresses)
        await self._reach_any(addresses, starting=True)
        self._keeper = asyncio.create_task(self._keep(addresses))

    async def close(self) -> None:
        keeper, self._keeper = self._keeper, None
        if keeper is not None:
            keeper.cancel()
            await asyncio.wait([keeper])
        link, self._link = self._link, None
        if link is not None:
            try:
                with suppress(Unavailable):
                    await link.round_trip()
            finally:
                await link.close()

    async def subscribe(self, subject: str, handler: Callable[[bytes], None], group: str | None) -> Listener:
        listener = Listener(subject, handler, group, self._listeners.discard)
        self._listeners.add(listener)
        try:
            await listener.attach(self.link)
            await self.link.round_trip()
        except Unavailable:
            pass  # The next link attaches it.
        except asyncio.CancelledError:
            await listener.cancel()
            raise
        return listener

    async def _keep(self, configured: list[Address]) -> None:
        while True:
            link = self.link
            await link.client.ended.wait()
            self._link = None
            log.warning("lost NATS, reconnecting", server=str(link.address))
            await link.close()
            await self._reach_any(_next_choices(link, configured), starting=False)

    async def _reach_any(self, addresses: list[Address], *, starting: bool) -> None:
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

    async def _reach(self, address: Address, *, starting: bool) -> None:
        link = Link(address)
        try:
            await link.open()
            check_server(link, self._replicas)
            # Not on a reconnect: messages and most streams work while a cluster elects its API's leader.
            if starting:
                await check_jetstream(link)
            attached: set[Listener] = set()
            while missing := self._listeners - attached:
                for listener in missing:
                    await listener.attach(link)
                attached |= missing
                await link.round_trip()
        except BaseException:
            await link.close()
            raise
        self._link = link
        self.links_made += 1


def _next_choices(lost: Link, configured: list[Address]) -> list[Address]:
    """The servers that we were given, those that the cluster announced, and last the one that failed."""
    announced = [
        replace(lost.address, host=url.hostname, port=url.port)
        for url in lost.client.discovered_servers
        if url.hostname and url.port
    ]
    others = dict.fromkeys(address for address in (*configured, *announced) if address != lost.address)
    return [*others, lost.address]
