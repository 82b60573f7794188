"""A NATS that someone else has set up, and a node that loses its peers."""

import asyncio

from devtools import RAISED_LIMITS, Cluster, Fleetfire, NatsCluster, NatsNode, eventually
from tests.lib.server.broker import identities
from tests.wire import Table

LEAVING = "leaving a NATS node"


def strict_nats(directory):
    """A node that wants TLS first and a `max_bytes` on each stream, and the settings that suit it."""
    cert, key = identities.certificate(directory, "server")
    config = f"""
        tls {{ cert_file: "{cert}", key_file: "{key}", handshake_first: true }}
        accounts {{ club {{ jetstream {{ max_bytes_required: true }}, users: [{{user: u, password: p}}] }} }}
    """
    settings = {"NATS_USER": "u", "NATS_PASSWORD": "p", "NATS_CA_FILE": cert, "NATS_PREFIX": "club"}
    settings |= {"NATS_TLS_FIRST": True, "STORE_MAX_MB": 64}
    return NatsNode(directory=directory, version="2.15", config=config), settings


async def meet_the_ai(table):
    host = await table.sit(await table.create(ai="easy"))
    await host.find("READIED", seat="guest")


async def test_strict_nats_names_each_missing_setting_and_then_serves_games(tmp_path):
    node, settings = strict_nats(tmp_path)
    with node:
        for missing in ("NATS_TLS_FIRST", "STORE_MAX_MB"):
            others = {name: value for name, value in settings.items() if name != missing}
            rooms = Fleetfire("rooms", name=missing, nats=node.urls, settings=others, directory=tmp_path)
            assert rooms.start(wait=False).wait_exit() == 1
            [line] = [line for line in rooms.log.splitlines() if not line.startswith("{")]
            assert f"set FLEETFIRE_{missing}" in line

        with Fleetfire("serve", nats=node.urls, settings=settings, directory=tmp_path) as server:
            async with Table(server.url) as table:
                assert await table.shoot(*await table.battle(), "A1") == {"outcome": "HIT"}
                await meet_the_ai(table)
        sizes = {name: stream["config"]["max_bytes"] for name, stream in node.streams().items()}
        assert {"club-stream-rooms", "club-queue-ai_seats"} < set(sizes)
        assert min(sizes.values()) > 0
        assert sum(sizes.values()) <= 64 * 2**20


async def test_services_leave_a_node_that_is_cut_off_and_games_go_on(tmp_path):
    nats = NatsCluster(directory=tmp_path, separable=True)
    cluster = Cluster(gateways=0, rooms=0, nats=nats, settings=RAISED_LIMITS, directory=tmp_path)
    with cluster:
        # A leader answers until it gives up on its followers, which would only make this test longer.
        leader = nats.nodes[0].monitor("/jsz")["meta_cluster"]["leader"]
        node = next(node for node in nats.nodes if node.name != leader)
        # They learn of the other two from this one.
        cluster.nats_urls = node.urls
        for role in ("rooms", "gateway", "ai"):
            cluster.add(role).start(wait=False)
        cluster.wait_ready()
        async with Table(cluster.url) as table:
            host, guest = await table.battle()
            nats.cut_off(node)
            await host.send("FIRE", id=2, cells=["A1"])
            await eventually(lambda: all(LEAVING in service.log for service in cluster.services))
            await asyncio.to_thread(cluster.wait_ready)

            await guest.defend("A1")
            assert await host.result() == {"outcome": "HIT"}
            await eventually(lambda: table.create(), ignoring=AssertionError)
            await meet_the_ai(table)
            assert [event["type"] for event in await table.replay(host.ticket)].count("FIRED") == 1
        assert [service.log.count(LEAVING) for service in cluster.services] == [1, 1, 1]

        [rooms] = cluster.rooms
        await eventually(lambda: "fleetfire_store_copies_lagging 1.0" in rooms.metrics())
        assert "fleetfire_store_answers 1.0" in rooms.metrics()
        nats.cut_off(next(other for other in nats.nodes if other is not node))
        await eventually(lambda: "fleetfire_store_answers 0.0" in rooms.metrics())
