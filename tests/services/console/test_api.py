import asyncio

import httpx
import pytest

from devtools import free_port
from fleetfire import Unreachable
from fleetfire.server.addresses import client_key
from fleetfire.server.broker.embedded import EmbeddedBroker
from fleetfire.server.refusal import Refusal
from fleetfire.settings import Settings
from fleetfire_cli.configuration import configure
from fleetfire_cli.errors import CommandError
from fleetfire_cli.roles import run_console
from fleetfire_console import guard
from tests.services.console.running import TOKEN, running

PEST = {"X-Forwarded-For": "203.0.113.9"}


async def open_as_pest(site, **options):
    return (await site.players.post("/rooms", headers=PEST, json=options)).json()["roomCode"]


async def test_rooms_come_stuck_first_in_pages_and_are_found_by_link_or_name(site):
    lonely = await site.server.create(name="Ann")
    unhurried, stuck = await site.server.create(pace="relaxed"), await site.server.create()
    await site.server.join(stuck.room_code)
    await site.server.join(unhurried.room_code)

    async def codes(**query):
        page = (await site.console.get("/rooms", params=query)).json()
        return [room["roomCode"] for room in page["rooms"]], page["next"]

    async with site.server.connect(unhurried):
        first, following = await codes(stuckAfter=0, limit=2)
        rest, none = await codes(stuckAfter=0, offset=following)
        assert (first[0], len({*first, *rest}), none) == (stuck.room_code, 3, None)
        assert await codes(stuckAfter=0, onlyStuck=True) == ([stuck.room_code], None)
    for search in (f" {site.server.link(lonely.room_code).lower()}/#x ", "ann"):
        assert (await codes(search=search))[0][0] == lonely.room_code
    for wrong in ({"limit": 0}, {"offset": "x"}, {"stuckAfter": "nan"}, {"typo": 1}):
        assert (await site.console.get("/rooms", params=wrong)).status_code == 400


async def test_room_shows_who_serves_it_and_nothing_private(site):
    ticket = await site.server.create(ai="easy")
    async with site.server.connect(ticket) as host:
        await host.chat("a private word")
        answers = [
            await site.console.get(path) for path in (f"/rooms/{ticket.room_code}", "/status", "/rooms")
        ]
    room, status, _ = (answer.json() for answer in answers)
    ids = {replica["service"]: replica["id"] for replica in status["replicas"]}
    assert (room["gateways"], room["replica"], len(ids)) == ([ids["gateway"]], ids["rooms"], 3)
    assert "CHATTED" in [event["type"] for event in room["events"]]
    assert status["store"]["liveBytes"] > 0
    for secret in ("private", ticket.token, "token", "127.0.0.1", client_key("127.0.0.1", ())):
        assert not any(secret in answer.text for answer in answers)


async def test_client_is_closed_and_blocked_by_any_room_that_it_opened(site):
    live, relaxed = await open_as_pest(site), await open_as_pest(site, pace="relaxed")
    bystander = await site.server.create()
    for expected in (sorted([live, relaxed]), []):
        assert (await site.console.post(f"/rooms/{live}/close-client")).json() == {"closed": expected}

    assert (await site.console.put(f"/blocks/{live}", json={"minutes": 5})).status_code == 204
    for path in ("/rooms", "/matches", f"/rooms/{bystander.room_code}/seats"):
        refused = await site.players.post(path, headers=PEST)
        assert (refused.status_code, refused.json()["detail"][-19:]) == (429, "Try again in 5 min.")
    await site.server.join(bystander.room_code)
    assert [block["roomCode"] for block in (await site.console.get("/status")).json()["blocks"]] == [live]

    assert [(await site.console.delete(f"/blocks/{live}")).status_code for _ in range(2)] == [204, 404]
    await site.console.put(f"/blocks/{await open_as_pest(site)}", json={"minutes": 0.0001})
    await asyncio.sleep(0.01)
    assert (await site.players.post("/rooms", headers=PEST)).status_code == 201


async def test_maintenance_outlasts_a_restart_and_stops_only_new_rooms():
    broker, key = EmbeddedBroker(), "k" * 22
    async with running(broker) as site:
        earlier = await site.server.create(key=key)
        for wrong in ("", " \n", "x" * 201):
            assert (await site.console.put("/maintenance", json={"message": wrong})).status_code == 400
        assert (await site.console.put("/maintenance", json={"message": "Back at 9"})).status_code == 204
    async with running(broker) as site:
        assert (await site.players.get("/maintenance")).json() == {"message": "Back at 9"}
        for url in ("/rooms", "/matches", f"{site.url}/api/rooms"):
            refused = await site.players.post(url)
            assert (refused.status_code, refused.json()["type"]) == (503, "unavailable")
            assert refused.json()["detail"].endswith(": Back at 9")
        assert await site.server.create(key=key) == earlier
        await site.server.join(earlier.room_code)

        sent = []
        site.server._api._http.event_hooks["request"].append(
            lambda request: asyncio.sleep(0, sent.append(request))
        )
        with pytest.raises(Unreachable, match="Back at 9"):
            await site.server.create()
        assert len(sent) == 1

        assert (await site.console.delete("/maintenance")).status_code == 204
        await site.server.quick_match()


async def test_api_needs_the_token_and_is_for_no_other_site(site):
    async with httpx.AsyncClient(base_url=site.console_url, trust_env=False) as stranger:
        for method, path in (
            ("GET", "/rooms"),
            ("GET", "/status"),
            ("PUT", "/maintenance"),
            ("POST", "/backups"),
        ):
            assert (await stranger.request(method, f"/api{path}")).status_code == 401
        assert "frame-ancestors 'none'" in (await stranger.get("/")).headers["content-security-policy"]
        asked = await stranger.options("/api/rooms", headers={"Access-Control-Request-Method": "GET"})
        assert "access-control-allow-origin" not in asked.headers
    for headers in (
        {"Origin": "https://elsewhere.test"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        assert (await site.console.delete("/maintenance", headers=headers)).status_code == 403
    assert (
        await site.console.delete("/maintenance", headers={"Origin": site.console_url})
    ).status_code == 204
    assert (await site.console.get(f"{site.url}/api/status")).status_code == 404


def test_wrong_guesses_are_slowed_for_each_address(monkeypatch):
    monkeypatch.setattr(guard, "MOST_GUESSERS", 2)
    now = [0.0]
    door = guard.Guard(Settings(admin_token=TOKEN), lambda: now[0])

    def answer(client, token):
        try:
            return door.check(client, token)
        except Refusal as refusal:
            return refusal.reason

    assert [answer("a", "guess") for _ in range(11)] == ["bad-token"] * 10 + ["rate-limited"]
    assert (answer("a", TOKEN), answer("b", TOKEN)) == ("rate-limited", None)
    now[0] += guard.SECONDS_PER_GUESS
    assert [answer("a", token) for token in (TOKEN, "guess", "guess")] == [None, "bad-token", "rate-limited"]
    assert [answer(f"new {n}", "guess") for n in range(20)].count("bad-token") == 11


def test_console_needs_a_long_token_and_never_shows_one(monkeypatch):
    with pytest.raises(CommandError, match="needs a secret in FLEETFIRE_ADMIN_TOKEN"):
        run_console(configure(nats=f"127.0.0.1:{free_port()}"))
    monkeypatch.setenv("FLEETFIRE_ADMIN_TOKEN", "hunter2")
    with pytest.raises(CommandError, match="FLEETFIRE_ADMIN_TOKEN should be 16") as refusal:
        configure()
    assert "hunter2" not in str(refusal.value)
