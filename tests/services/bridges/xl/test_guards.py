"""Whom the bridge calls, and whom it answers. Every address here is a server of this test's own."""

import asyncio
from ipaddress import ip_network

import httpx
import pytest
from fastapi import FastAPI

from fleetfire_bridges.xl.dialler import Dialler
from fleetfire_bridges.xl.errors import Forbidden
from fleetfire_bridges.xl.user_routes import user_routes
from fleetfire_bridges.xl.wire import HostAndPort
from tests.services.bridges.xl.peers import PROTOCOL, http
from tests.services.bridges.xl.user import ALICE, Bridge


def test_only_allowed_addresses_are_called(cluster, new_peer):
    barred, allowed = new_peer(), new_peer(host="127.0.0.2")
    elsewhere = {"Location": "http://{hostname}:{port}/".format(**barred.address)}
    redirecting = new_peer(host="127.0.0.2", tamper=lambda *_: (307, "", elsewhere))
    flags = ["--allow-peer", "127.0.0.2/32", "--advertise", f"127.0.0.2:{allowed.address['port']}"]

    with Bridge(cluster, "xl-wary", *ALICE, *flags) as bridge:
        for hostname in ("127.0.0.1", "localhost", "127.1", "2130706433", "[::ffff:127.0.0.1]"):
            address = barred.address | {"hostname": hostname}
            for reply in (
                bridge.user("POST", "game/new", address),
                barred.challenge(bridge, spaceship_protocol=address),
            ):
                assert reply.status_code == 400
                assert reply.json()["error_message"].endswith("it is not on --allow-peer.")
        assert "never followed" in bridge.user("POST", "game/new", redirecting.address).text
        bridge.challenge(allowed)

    assert barred.calls == []
    assert allowed.calls[0][2]["spaceship_protocol"] == allowed.address


async def test_call_goes_to_the_address_that_was_checked(new_peer, monkeypatch):
    peer = new_peer(host="127.0.0.2")
    loop, answers = asyncio.get_running_loop(), iter(["127.0.0.2"])
    look_up = loop.getaddrinfo
    monkeypatch.setattr(loop, "getaddrinfo", lambda _, port, **how: look_up(next(answers), port, **how))
    dialler = Dialler([ip_network("127.0.0.2/32")], 30)

    target = await dialler.resolve(HostAndPort(hostname="localhost", port=peer.address["port"]))
    assert (await dialler.call(target, "POST", "/probe", {})).status == 405
    assert peer.calls == [("POST", "/probe", {})]


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://localhost:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": "rebound.test", "Origin": "http://rebound.test"},
        {"X-Forwarded-For": "127.0.0.2"},
    ],
)
def test_other_origins_and_proxies_cannot_act_for_the_user(alice, new_peer, headers):
    peer = new_peer()

    assert alice.user("POST", "game/new", peer.address, headers=headers).status_code == 403
    assert alice.user("GET", "games", headers=headers).status_code == 403
    assert peer.calls == []


def test_web_page_cannot_be_a_peer(alice, new_peer):
    body = {"user_id": "page", "spaceship_protocol": new_peer().address}

    assert http.post(f"{alice.url}{PROTOCOL}/new", json=body, headers={"Origin": "null"}).status_code == 403


@pytest.mark.parametrize("path", ["/", "/page.js", "/xl-spaceship/user/games", "/xl-spaceship/user/game/x"])
async def test_caller_on_another_computer_is_refused(path):
    """With no socket: the app is only told that the caller has this address."""
    app = FastAPI()
    app.include_router(user_routes(games=None, web_app=""))
    transport = httpx.ASGITransport(app, client=("192.0.2.1", 1))

    async with httpx.AsyncClient(transport=transport) as caller:
        with pytest.raises(Forbidden, match="own computer"):
            await caller.get(f"http://localhost{path}")
