"""Proxies that the environment names."""

import asyncio
import os
from contextlib import suppress

import pytest

from devtools import free_port
from fleetfire import ClientError, Server, Unreachable
from fleetfire.client import address
from fleetfire.client.proxies import proxy_for
from tests.lib.client.playing import HASTY
from tests.lib.client.proxy import Proxy

# Only the test's proxy knows where this is.
FAR = "http://fleetfire.invalid"


class Socks(Proxy):
    """SOCKS5, which takes every connection to the test's server."""

    def __init__(self, url):
        super().__init__(url)
        self.asked_for = []

    async def _serve(self, reader, writer):
        _, methods = await reader.readexactly(2)
        await reader.readexactly(methods)
        writer.write(b"\5\0")
        *_, length = await reader.readexactly(5)
        self.asked_for.append((await reader.readexactly(length + 2))[:-2].decode())
        writer.write(b"\5\0\0\1" + bytes(6))
        await super()._serve(reader, writer)


@pytest.fixture(autouse=True)
def no_inherited_proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


async def chat_on(url):
    async with Server(url, timing=HASTY) as server, server.connect(await server.create()) as seat:
        return (await seat.chat("ahoy")).text


@pytest.mark.parametrize(
    ("variable", "scheme"), [("ALL_PROXY", "socks5"), ("http_proxy", "socks5h"), ("all_proxy", "socks")]
)
async def test_requests_and_sockets_go_through_a_socks_proxy(url, monkeypatch, variable, scheme):
    async with Socks(url) as socks:
        monkeypatch.setenv(variable, socks.url.replace("http", scheme) + "/")
        assert await chat_on(FAR) == "ahoy"
    assert socks.asked_for == ["fleetfire.invalid"] * 2


@pytest.mark.parametrize("scheme", ["socks5", "socks4"])
async def test_a_host_in_no_proxy_is_reached_whatever_the_proxy(url, monkeypatch, scheme):
    monkeypatch.setattr(address, "_is_loopback", lambda _: False)
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{free_port()}")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    assert await chat_on(url) == "ahoy"


@pytest.mark.parametrize(
    ("no_proxy", "url", "is_exempt"),
    [
        ("a.test, Club.test", "http://play.club.test", True),
        ("club.test", "http://myclub.test", False),
        ("*.club.test", "wss://play.club.test", True),
        ("a.test,*", "http://club.test", True),
        ("http://club.test/", "ws://club.test", True),
        ("club.test:443", "https://club.test", True),
        ("club.test:443", "http://club.test", False),
        ("192.0.2.0/24", "http://192.0.2.7:8080", True),
        ("192.0.2.0/30", "http://192.0.2.7:8080", False),
        ("2001:db8::1", "http://[2001:db8::1]:8080", True),
    ],
)
def test_no_proxy_is_read_as_people_write_it(monkeypatch, no_proxy, url, is_exempt):
    monkeypatch.setenv("ALL_PROXY", "proxy.test:3128")
    monkeypatch.setenv("NO_PROXY", no_proxy)
    assert (proxy_for(url) is None) == is_exempt


@pytest.mark.parametrize(
    "proxy_url", ["socks4://127.0.0.1:1", "socks5://", "socks5://[", "http://me:pw@a:99999"]
)
async def test_a_proxy_that_cannot_be_used_is_named(monkeypatch, proxy_url):
    monkeypatch.setenv("ALL_PROXY", proxy_url)
    with pytest.raises(ClientError, match=r"^ALL_PROXY names a proxy that .* fleetfire.invalid to NO_PROXY"):
        await chat_on(FAR)


async def test_a_proxy_that_is_down_or_speaks_no_socks_is_named_without_its_password(monkeypatch):
    async def babble(reader, writer):
        with suppress(OSError):
            await reader.read(1)
            writer.write(b"HTTP/1.1 400 Bad Request\r\n\r\n")
        writer.close()

    async with await asyncio.start_server(babble, "127.0.0.1", 0) as listener:
        for port in (free_port(), listener.sockets[0].getsockname()[1]):
            monkeypatch.setenv("ALL_PROXY", f"socks5://me:secret@127.0.0.1:{port}")
            with pytest.raises(Unreachable, match="through the proxy in ALL_PROXY") as failure:
                await chat_on(FAR)
            assert "secret" not in str(failure.value)
