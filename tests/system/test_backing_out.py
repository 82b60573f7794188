"""Quick match, when a stranger backs out, has gone, or is no stranger."""

import asyncio
import secrets
from contextlib import closing

import nats
import pytest

from devtools import eventually
from devtools.relay import Relay
from fleetfire_gateway.sockets import v2_session
from fleetfire_rooms import service
from fleetfire_rooms.matchmaking import matchmaker, searches
from tests.wire import Table, problem

MATCHES = "/api/v2/matches"


class Search:
    def __init__(self, table, **wish):
        self.table, self.wish = table, wish
        self.headers = {"Idempotency-Key": secrets.token_urlsafe()}

    def post(self):
        return self.table.http.post(MATCHES, json=self.wish, headers=self.headers)

    async def ticket(self):
        response = await self.post()
        assert response.status_code == 201, response.text
        return response.json()

    async def sit(self):
        return await self.table.sit(await self.ticket())

    async def withdraw(self):
        assert (await self.table.guest_http.delete(MATCHES, headers=self.headers)).status_code == 204


async def waiting(table):
    counts = (await table.guest_http.get(MATCHES)).json()["waiting"]
    return {game: count for game, count in counts.items() if count}


async def assert_falls_through(stayer):
    assert (await stayer.find("FINISHED"))["winner"] is None
    assert (await stayer.find("CLOSED"))["reason"] == "no_show"


async def test_withdrawal_that_overtakes_its_request_leaves_the_host_waiting(serve_twice):
    table = await serve_twice()
    await Search(table).sit()
    late = Search(table)
    await late.withdraw()
    assert problem(await late.post()) == (409, "withdrawn")
    assert await waiting(table) == {"classic": 1}


async def test_host_who_withdraws_is_met_by_nobody(serve):
    table = await serve(max_rooms=1)
    search = Search(table)
    await search.ticket()
    await search.withdraw()
    await search.withdraw()
    assert problem(await search.post()) == (409, "withdrawn")
    assert (await Search(table).ticket())["seat"] == "host"


@pytest.mark.parametrize("quitter", [0, 1], ids=["host", "guest"])
async def test_withdrawal_after_pairing_is_no_win(serve, quitter):
    table = await serve()
    pair = [Search(table), Search(table)]
    seats = [await search.sit() for search in pair]
    await pair[quitter].withdraw()
    await assert_falls_through(seats[1 - quitter])


async def test_withdrawal_while_the_request_is_being_served_frees_the_host(serve, monkeypatch):
    table, real_match = await serve(), matchmaker.Matchmaker.match
    host, quitter = await Search(table).sit(), Search(table)

    async def overtaken(*args):
        await quitter.withdraw()
        return await real_match(*args)

    monkeypatch.setattr(matchmaker.Matchmaker, "match", overtaken)
    assert problem(await quitter.post()) == (409, "withdrawn")
    await assert_falls_through(host)


async def test_requests_that_race_their_withdrawals_leave_no_room_open(serve_twice):
    table = await serve_twice()
    crowd = [Search(table) for _ in range(20)]
    answers = await asyncio.gather(*(step for each in crowd for step in (each.post(), each.withdraw())))
    assert await waiting(table) == {}
    for answer in answers[::2]:
        if answer.status_code == 201:
            assert (await table.replay(answer.json()))[-1]["type"] == "CLOSED"
        else:
            assert problem(answer) == (409, "withdrawn")


async def test_withdrawal_needs_a_key_and_an_unknown_one_counts_as_a_request(serve):
    table = await serve(connect_permits_per_minute=1)
    assert problem(await table.http.delete(MATCHES)) == (400, "bad-request")
    await Search(table).withdraw()
    assert problem(await table.http.delete(MATCHES, headers=Search(table).headers)) == (429, "rate-limited")
    assert await waiting(table) == {}


async def test_match_that_has_begun_outlasts_a_withdrawal_and_the_lapse_of_its_entries(
    serve_twice, nats_node, monkeypatch
):
    for module in (service, searches):
        monkeypatch.setattr(module, "RENEW_SECONDS", 0.05)
    table = await serve_twice()
    pair = [Search(table), Search(table)]
    seats = [await search.sit() for search in pair]
    for seat in seats:
        await seat.command("READY", commitment="0" * 64)
    await pair[1].withdraw()
    assert await pair[1].ticket() == seats[1].ticket

    async with await nats.connect(nats_node.url) as connection:
        store, stream = connection.jetstream(), "fleetfire-stream-matches"
        await store.purge_stream(stream)

        async def both_are_back():
            return (await store.stream_info(stream)).state.messages == 2

        await eventually(both_are_back)
    assert await pair[1].ticket() == seats[1].ticket
    await seats[1].command("CHAT", text="Still here")


async def test_tabs_of_one_browser_wait_side_by_side_and_are_met_in_order(serve):
    table = await serve()
    tabs = [await Search(table, client="mine").sit() for _ in range(3)]
    await Search(table, game="line").sit()
    assert await waiting(table) == {"classic": 3, "line": 1}
    await tabs[1].command("LEAVE")
    assert await waiting(table) == {"classic": 2, "line": 1}
    strangers = [await Search(table, client="theirs").ticket(), await Search(table).ticket()]
    assert [ticket["roomCode"] for ticket in strangers] == [tabs[0].code, tabs[2].code]
    assert await waiting(table) == {"line": 1}


async def test_one_browser_has_only_so_many_places(serve, monkeypatch):
    monkeypatch.setattr(matchmaker, "MOST_WAITING", 2)
    table = await serve()
    tabs = [await Search(table, client="mine").sit() for _ in range(2)]
    assert problem(await Search(table, client="mine").post()) == (429, "rate-limited")
    await tabs[0].command("LEAVE")
    await Search(table, client="mine").sit()
    assert (await Search(table).ticket())["roomCode"] == tabs[1].code


async def test_only_a_match_that_fell_through_earns_the_front(serve):
    table = await serve()
    first = await Search(table, client="mine").sit()
    for code in (first.code, "ZZZZZZ"):
        await Search(table, client="mine", after=code).sit()
    assert (await Search(table).ticket())["roomCode"] == first.code
    assert problem(await Search(table, after="?").post()) == (400, "bad-request")


@pytest.mark.parametrize("bots", [(True, False), (False, True)])
async def test_bot_is_labelled_in_either_seat(serve, bots):
    table = await serve()
    _, guest = [await Search(table, bot=bot).sit() for bot in bots]
    assert tuple(event["bot"] for event in guest.events if event["type"] == "JOINED") == bots


async def test_host_whose_link_has_died_is_found_out(serve, monkeypatch):
    monkeypatch.setattr(v2_session, "STRANGER_PING_SECONDS", 0.5)
    table = await serve(keep_alive_seconds=600)
    with closing(Relay(table.http.base_url.port)) as link:
        async with Table(f"http://127.0.0.1:{link.port}") as distant:
            await Search(distant).sit()
            link.cut()
            guest = await Search(table).sit()
            await guest.find("AWAY", seat="host")
            link.mend()
