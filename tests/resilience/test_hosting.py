"""Behind a real proxy, and on a NATS that asks who is calling."""

import asyncio
import re
from urllib.parse import urljoin

import pytest

from devtools import Fleetfire, NatsNode, Nginx
from fleetfire import Player, Server
from tests.lib.server.broker.identities import certificate
from tests.wire import Table


@pytest.mark.parametrize("strip", [True, False], ids=["stripped", "passed on"])
async def test_everything_works_under_a_sub_path(serve, tmp_path, strip):
    proxy = Nginx(sub_path="/games/fleet", strip=strip, directory=tmp_path)
    proxy.gateways = (await serve(public_url=proxy.url)).urls
    with proxy:
        async with Table(proxy.url) as table:
            await table.shoot(*await table.battle_v1(), "A1")
            await table.shoot(*await table.battle(), "A1")
            for path in ("/api/rooms", "/api/v2/rooms"):
                location = (await table.http.post(path)).headers["Location"]
                assert (await table.http.get(urljoin(proxy.url, location))).status_code == 200

            link = f"{proxy.url}/join/ABC234"
            page = (await table.http.get(link)).text
            base, *files = re.findall(r'(?:src|href)="([^"]+)"', page)
            assert base == "/games/fleet/" and any(file.endswith(".js") for file in files)
            for file in files:
                assert (await table.http.get(urljoin(urljoin(link, base), file))).status_code == 200

        async with Server(link) as server, server.connect(await server.create(ai="easy")) as seat:
            assert len((await Player(seat, "easy").play()).results) == 1


async def test_keep_alive_holds_quiet_sockets_open_through_a_proxy_that_drops_idle_ones(serve, tmp_path):
    pinging, silent = await serve(keep_alive_seconds=1), await serve(keep_alive_seconds=600)
    with (
        Nginx(pinging.urls, idle_seconds=3, directory=tmp_path / "pinging") as proxy,
        Nginx(silent.urls, idle_seconds=4, directory=tmp_path / "silent") as more_patient_proxy,
    ):
        async with Table(proxy.url) as table, Table(more_patient_proxy.url) as control:
            v1_seats, v2_seats = await table.battle_v1(), await table.battle()
            assert await (await control.sit(await control.create())).close_code() == 1006
            assert await table.shoot(*v1_seats, "A1") == await table.shoot(*v2_seats, "A1")


async def test_commands_reach_nats_by_mutual_tls_and_a_password_that_they_never_show(tmp_path):
    ca, server_key = certificate(tmp_path, "server")
    cert, key = certificate(tmp_path, "client")
    config = f"""
        tls {{ cert_file: "{ca}", key_file: "{server_key}", ca_file: "{cert}", verify: true }}
        authorization {{ user: quartermaster, password: swordfish }}
    """
    tls = {"NATS_CA_FILE": ca, "NATS_CERT_FILE": cert, "NATS_KEY_FILE": key, "LOG_LEVEL": "debug"}
    login = {"NATS_USER": "quartermaster", "NATS_PASSWORD": "swordfish"}
    with NatsNode(directory=tmp_path, config=config) as nats:
        address = f"127.0.0.1:{nats.port}"
        gateway = Fleetfire("gateway", nats=nats.url, settings=tls | login, directory=tmp_path)
        others = [
            Fleetfire("rooms", settings=tls | {"NATS": f"tls://quartermaster:swordfish@{address}"}),
            Fleetfire("ai", nats=nats.url, server=gateway.url, settings=tls | login),
        ]
        services = [gateway, *others]
        mistaken = Fleetfire("rooms", nats=nats.url, settings=tls | login | {"NATS_PASSWORD": "swordfish2"})
        try:
            for service in (*services, mistaken):
                service.start(wait=False)
            assert mistaken.wait_exit(60) == 1
            for service in services:
                service.wait_ready()
            # Losing NATS and finding it again are logged, with its address.
            nats.restart()
            for service in services:
                service.wait_ready()
            async with Table(gateway.url) as table:
                await (await table.sit(await table.create(ai="easy"))).find("READIED", seat="guest")
                shown = [(await table.http.get("/api/v2/config")).text]
            shown += [service.metrics() for service in services]
        finally:
            await asyncio.gather(*(asyncio.to_thread(service.stop) for service in (*services, mistaken)))
    assert all("lost NATS" in service.log for service in services)
    for text in (*shown, *(service.log for service in (*services, mistaken))):
        assert "swordfish" not in text and "quartermaster" not in text and "PRIVATE KEY" not in text
