"""The only way out to peers. Strangers choose the addresses, so each is checked and each call bounded."""

import asyncio
import socket
from collections.abc import Sequence
from ipaddress import IPv4Network, IPv6Network
from typing import NamedTuple

import httpx

from fleetfire.server.addresses import parse_ip
from fleetfire_bridges.bodies import read_at_most
from fleetfire_bridges.xl.errors import PeerFault
from fleetfire_bridges.xl.wire import MAX_BODY_BYTES, HostAndPort

_LOOPBACK = (IPv4Network("127.0.0.0/8"), IPv6Network("::1/128"))


class Target(NamedTuple):
    address: HostAndPort
    # Checked. Calls go to these and never to the name, which may mean something else by then.
    hosts: tuple[str, ...]


class PeerReply(NamedTuple):
    status: int
    body: bytes


class Dialler:
    def __init__(self, allowed: Sequence[IPv4Network | IPv6Network] | None, seconds: float) -> None:
        self._allowed = _LOOPBACK if allowed is None else allowed
        self._seconds = seconds
        # A bare transport knows no redirects, proxies, cookies or compression. Each call has a connection
        # of its own, because a salvo lost on a stale one could not safely be sent again.
        limits = httpx.Limits(max_connections=None, max_keepalive_connections=0)
        self._transport = httpx.AsyncHTTPTransport(limits=limits)

    async def resolve(self, address: HostAndPort) -> Target:
        loop = asyncio.get_running_loop()
        try:
            async with asyncio.timeout(self._seconds):
                found = await loop.getaddrinfo(address.hostname, address.port, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError):
            raise PeerFault(f"No host is known as {address.hostname}.") from None
        ips = dict.fromkeys(parse_ip(str(entry[4][0])) for entry in found)
        hosts = tuple(str(ip) for ip in ips if any(ip in network for network in self._allowed))
        if not hosts:
            raise PeerFault(f"This bridge may not call {address}: it is not on --allow-peer.")
        return Target(address, hosts)

    async def call(self, target: Target, method: str, path: str, body: object) -> PeerReply:
        address = target.address
        headers = {"Host": str(address), "Accept": "application/json", "Accept-Encoding": "identity"}
        try:
            async with asyncio.timeout(self._seconds):
                for host in target.hosts:
                    url = httpx.URL(scheme="http", host=host, port=address.port, raw_path=path.encode())
                    request = httpx.Request(method, url, headers=headers, json=body)
                    try:
                        return await self._exchange(request, address)
                    except httpx.ConnectError:
                        continue
        except TimeoutError:
            raise PeerFault(f"The peer at {address} did not answer in {self._seconds:g} s.") from None
        except httpx.HTTPError:
            raise PeerFault(f"The peer at {address} hung up, or does not speak HTTP.") from None
        raise PeerFault(f"The peer at {address} cannot be reached.")

    async def close(self) -> None:
        await self._transport.aclose()

    async def _exchange(self, request: httpx.Request, address: HostAndPort) -> PeerReply:
        response = await self._transport.handle_async_request(request)
        try:
            body = await read_at_most(MAX_BODY_BYTES, response.aiter_raw())
            if body is None:
                raise PeerFault(f"The peer at {address} sent a reply of over {MAX_BODY_BYTES:,} bytes.")
            return PeerReply(response.status_code, body)
        finally:
            await response.aclose()
