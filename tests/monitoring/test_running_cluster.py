"""What an operator sees of real processes. The tests share a cluster, and each leaves it with no room."""

import asyncio
import json
import math
import re
import subprocess
from collections import Counter
from contextlib import ExitStack
from random import Random

import pytest
from prometheus_client.parser import text_string_to_metric_families

from devtools import RAISED_LIMITS, Cluster, Fleetfire, Prometheus, eventually, find_program
from fleetfire import Player, Server
from fleetfire.games.catalog import PRESETS
from tests.cli.test_admin import admin
from tests.monitoring.shipped import RULES, dashboard_queries, documented_metrics, selectors_in
from tests.wire import Table


@pytest.fixture(scope="module")
def deployments(tmp_path_factory):
    """A cluster and a lone server, each with a Prometheus that sees a bridge too. All share one wait."""
    cluster = Cluster(
        gateways=2, rooms=2, ai=1, settings=RAISED_LIMITS, directory=tmp_path_factory.mktemp("c")
    )
    lone = Fleetfire("serve", settings=RAISED_LIMITS, directory=tmp_path_factory.mktemp("lone"))
    # All three bridges have the same metrics.
    bridge = Fleetfire("bridge udp", server=lone.url, directory=lone.directory)
    watchers = {
        "cluster": (cluster, Prometheus([*cluster.services, bridge], directory=cluster.directory)),
        "lone": (lone, Prometheus([lone, bridge], directory=lone.directory)),
    }
    with ExitStack() as stack:
        for part in (*(prometheus for _, prometheus in watchers.values()), lone, bridge, cluster):
            stack.enter_context(part)
        for _, prometheus in watchers.values():
            prometheus.wait_scraped()
        yield watchers


@pytest.fixture
def bridge(prometheus):
    return prometheus.services[-1]


@pytest.fixture
def cluster(deployments):
    return deployments["cluster"][0]


@pytest.fixture
def prometheus(deployments):
    return deployments["cluster"][1]


@pytest.fixture
async def table(cluster):
    async with Table(*cluster.urls) as table:
        yield table


async def shows(prometheus, query, expected):
    """Wait for the series that are not zero, keyed by label values in the order of the labels' names."""

    def check():
        found = prometheus.query(query)
        seen = {tuple(labels[name] for name in sorted(labels)): value for labels, value in found if value}
        assert found and seen == expected, f"{query} shows {seen}, not {expected}"
        return True

    await eventually(check, ignoring=AssertionError)


async def play_the_ai(url, *, name=None, chat=None):
    async with Server(url) as server:
        ticket = await server.create(ai="hard", verified=True, name=name)
        async with server.connect(ticket) as seat:
            if chat:
                await seat.chat(chat)
            await Player(seat, "medium").play()
            await seat.leave()
    return ticket


def families(service):
    return list(text_string_to_metric_families(service.metrics()))


def story(services, code):
    """The log's entries about a room, in the order of their times."""
    entries = [json.loads(line) for service in services for line in service.log.splitlines() if code in line]
    return sorted(entries, key=lambda entry: entry["timestamp"])


@pytest.mark.parametrize("shape", ["cluster", "lone"])
async def test_every_dashboard_query_has_data_and_no_alert_stirs(deployments, shape):
    server, prometheus = deployments[shape]
    await play_the_ai(server.url)

    for query, legend in dashboard_queries():
        result = await eventually(lambda query=query: prometheus.query(query), what=query)
        assert all(math.isfinite(value) for _, value in result), query
        assert all(set(re.findall(r"\{\{(\w+)\}\}", legend)) <= labels.keys() for labels, _ in result), query

    # A misspelt name can hide behind an `or`, and makes an alert silent for ever.
    queries = [query for query, _ in dashboard_queries()] + [rule["expr"] for rule in RULES.values()]
    selectors = {selector for query in queries for selector in selectors_in(query)}
    assert [selector for selector in selectors if not prometheus.api("series", **{"match[]": selector})] == []

    loaded = [rule for group in prometheus.api("rules")["groups"] for rule in group["rules"]]
    assert {rule["name"]: rule["health"] for rule in loaded} == dict.fromkeys(RULES, "ok")
    # A crowded machine may make things slow, but not down or full.
    stirring = 'ALERTS{alertname!~"FleetfireMovesSlow|FleetfireProcessOverloaded"}'
    await eventually(lambda: not prometheus.query(stirring))


def test_promtool_finds_no_fault_in_any_services_metrics(cluster, deployments, bridge):
    for service in (cluster.gateways[0], cluster.rooms[0], cluster.ai[0], deployments["lone"][0], bridge):
        check = [find_program("promtool"), "check", "metrics"]
        ran = subprocess.run(check, input=service.metrics(), capture_output=True, text=True)
        assert (ran.returncode, ran.stdout + ran.stderr) == (0, ""), service.name


def test_manual_names_exactly_the_metrics_that_exist(cluster, bridge):
    exported = {
        family.name + ("_total" if family.type == "counter" else ""): (
            family.type,
            {label for sample in family.samples for label in sample.labels} - {"le"},
        )
        for service in (*cluster.services, bridge)
        for family in families(service)
        if not family.name.startswith(("python_", "process_"))
    }
    assert exported == documented_metrics()


async def test_arbitrary_paths_codes_and_frames_add_no_series(cluster, table, prometheus):
    def series():
        return {
            (service.name, sample.name, *sample.labels.items())
            for service in cluster.services
            for family in families(service)
            for sample in family.samples
        }

    before, rng = series(), Random(1)
    invalid = 'sum(fleetfire_frames_received_total{type="invalid"})'
    new, _ = await table.battle()
    old, _ = await table.battle_v1()
    for number in range(20):
        word = "".join(rng.choices("ABCDEFGHJKLMNPQRSTUVWXYZ23456789", k=6))
        for method in ("GET", "POST", "DELETE"):
            for path in (f"/{word}", f"/api/{word}", f"/api/rooms/{word}", f"/api/v2/rooms/{word}/seats"):
                await table.http.request(method, path)
        for field in ("game", "ai"):
            assert (await table.http.post("/api/v2/rooms", json={field: word})).status_code == 400
        await new.send(word)
        assert (await new.error(), await old.refusal(word)) == ("VALIDATION", "VALIDATION")
        assert await (await table.open_v1(word, word)).close_code() == 4400
        await (await table.open(word)).socket.close(3000 + number, word)
    odd_rules = await table.sit(await table.create(rules={"size": 13}))

    await shows(prometheus, invalid, {(): 40})
    await shows(prometheus, 'sum(fleetfire_socket_closes_total{code="other"})', {(): 20})
    await new.command("LEAVE")
    await odd_rules.command("LEAVE")
    await old.send("QUIT")
    await table.until_gone(old.code)
    assert series() == before


async def test_logs_follow_a_room_through_every_service_and_keep_its_secrets(cluster):
    name, chat = "Zebediah", "meet me at the lighthouse"
    ticket = await play_the_ai(cluster.urls[1], name=name, chat=chat)

    def events(services):
        return [entry["event"] for entry in story(services, ticket.room_code)]

    await eventually(lambda: events(cluster.ai) == ["AI took its seat", "AI finished"])
    await eventually(lambda: events(cluster.gateways).count("socket closed") == 2)
    sockets = Counter(
        (entry["event"], entry["seat"], entry.get("close_code"))
        for entry in story(cluster.gateways, ticket.room_code)
    )
    assert sockets == {
        (event, seat, code): 1
        for event, code in (("socket opened", None), ("socket closed", 1000))
        for seat in ("host", "guest")
    }
    told = events(cluster.rooms)
    assert (told[0], told[-1]) == ("room opened", "room closed")
    assert {"seat taken", "fleet placed", "fleet revealed", "round finished"} <= set(told)

    async with Table(cluster.url) as table:
        replay = await table.replay({"roomCode": ticket.room_code, "token": ticket.token})
    salts = [event["salt"] for event in replay if event["type"] == "REVEALED"]
    logs = "".join(service.log for service in cluster.services)
    assert salts and [text for text in (ticket.token, name, chat, *salts) if text in logs] == []
    assert re.findall(r"\b[A-J](?:10|[1-9])\b|CARRIER", logs) == []
    # The AI's token is not ours to know, so look for anything of its shape.
    assert re.findall(rf"[\w-]{{{len(ticket.token)},}}", logs) == []


async def test_operator_finds_a_stuck_room_reads_its_story_and_closes_it(cluster, table, prometheus):
    nats = ("--nats", cluster.nats_urls[0])
    waiting = await table.sit(await table.create())
    host, guest = await table.battle()
    await host.fire("A1")
    guest.drop()

    wait = 'max(fleetfire_longest_wait_seconds{action="REPORT", player="person"})'
    await eventually(lambda: prometheus.query(f"{wait} > 1"))

    _, listed, _ = await admin("list", "--stuck", "--stuck-after", "1", "--json", *nats)
    [room] = json.loads(listed)
    code, awaited = room["roomCode"], room["awaited"]
    assert (code, awaited["action"], awaited["seats"]) == (host.code, "REPORT", ["guest"])

    await host.find("AWAY")
    *_, lost, away = story(cluster.services, code)
    assert (lost["event"], lost["seat"], lost["close_code"]) == ("socket closed", "guest", 1006)
    assert (away["event"], away["seat"]) == ("seat away", "guest")

    assert (await admin("close", code, *nats))[0] == 0
    assert (await host.find("CLOSED"))["reason"] == "operator"
    last = story(cluster.rooms, code)[-1]
    assert (last["event"], last["reason"]) == ("room closed", "operator")
    await shows(prometheus, wait, {})
    await shows(prometheus, 'sum(fleetfire_rooms_closed_total{reason="operator"})', {(): 1})
    await waiting.command("LEAVE")


async def test_rooms_and_sockets_equal_the_truth_though_replicas_are_killed(cluster, table, prometheus):
    by_phase, by_protocol = "sum by (game, phase) (fleetfire_rooms)", "sum by (protocol) (fleetfire_sockets)"
    table.http.headers["Fleetfire-Features"] = "seas, wind"
    hosts = [await table.sit(await table.create(game=game)) for game in PRESETS for _ in range(2)]
    placing, playing, finished = await table.pair(), await table.battle(), await table.battle()
    await table.play(*finished, winner=finished[0])
    against_ai = await table.sit(await table.create(ai="easy"))
    old = await table.sit_v1(await table.create_v1(), "host")
    rooms = {(game, "waiting"): 2 for game in PRESETS}
    classic = {"waiting": 3, "placing": 2, "playing": 1, "finished": 1}
    rooms |= {("classic", phase): count for phase, count in classic.items()}
    # Three pairs, and the AI with its opponent.
    sockets = len(hosts) + 6 + 2

    await shows(prometheus, by_phase, rooms)
    await shows(prometheus, by_protocol, {("v1",): 1, ("v2",): sockets})
    await shows(prometheus, "sum(fleetfire_ai_seats)", {(): 1})
    await shows(prometheus, "max(fleetfire_ai_queue_jobs)", {(): 1})

    [(busiest, _)] = await eventually(
        lambda: prometheus.query("topk(1, sum by (instance) (fleetfire_rooms))")
    )
    [replica] = [replica for replica in cluster.rooms if replica.ops_url.endswith(busiest["instance"])]
    # The three guests are on this one.
    gateway = cluster.gateways[1]
    try:
        replica.kill()
        gateway.kill()
        await shows(prometheus, "sum by (component) (fleetfire_ready)", ready(gateway=1, rooms=1))
        await shows(prometheus, by_phase, rooms)
        await shows(prometheus, by_protocol, {("v1",): 1, ("v2",): sockets - 3})
    finally:
        await asyncio.gather(*(asyncio.to_thread(process.restart) for process in (replica, gateway)))

    # The rooms are shared out afresh, and none is counted twice.
    await shows(prometheus, "sum by (component) (fleetfire_ready)", ready(gateway=2, rooms=2))
    await shows(prometheus, by_phase, rooms)
    await table.resume(playing[1])
    await shows(prometheus, by_protocol, {("v1",): 1, ("v2",): sockets - 2})

    for host in (*hosts, placing[0], playing[0], finished[0], against_ai):
        await host.command("LEAVE")
    await old.close()
    for gauge in ("rooms", "sockets", "ai_seats", "ai_queue_jobs"):
        await shows(prometheus, f"sum(fleetfire_{gauge})", {})


def ready(*, gateway, rooms):
    return {("gateway",): gateway, ("rooms",): rooms, ("ai",): 1, ("udp",): 1}
