import sys
from contextlib import AsyncExitStack

import httpx
import pytest
from websockets import InvalidStatus
from websockets.asyncio.client import connect

from devtools import eventually
from fleetfire_bridges.line import service
from fleetfire_bridges.line.service import LineBridge
from fleetfire_cli.assembly import local_server
from fleetfire_cli.network import listen
from tests.lib.client.playing import settings
from tests.lib.client.proxy import Proxy
from tests.services.bridges.line.page import HttpPage, SocketPage
from tests.services.bridges.running import bridge_on

pytestmark = pytest.mark.slow

START, END = "VALID_START_NODE", "VALID_END_NODE"
NO_START, NO_END = "INVALID_START_NODE", "INVALID_END_NODE"
each_mode = pytest.mark.parametrize("mode", ["socket", "http"])


class Pages:
    def __init__(self, stack, port):
        self._stack = stack
        self._port = port

    async def socket(self, source="127.0.0.1", last_id=0):
        opening = connect(f"ws://127.0.0.1:{self._port}/", origin="null", proxy=None, local_addr=(source, 0))
        return SocketPage(await self._stack.enter_async_context(opening), last_id)

    async def http(self, source="127.0.0.1", headers=()):
        client = httpx.AsyncClient(
            base_url=f"http://127.0.0.1:{self._port}",
            headers={"Origin": "null", **dict(headers)},
            transport=httpx.AsyncHTTPTransport(local_address=source, verify=False),
            timeout=30,
        )
        return HttpPage(await self._stack.enter_async_context(client))

    async def open(self, mode, source="127.0.0.1"):
        page = await getattr(self, mode)(source)
        await page.initialize()
        return page


@pytest.fixture
async def start_bridge(url):
    async with AsyncExitStack() as stack:

        async def start(*, server=url, **changes):
            bridge = bridge_on(LineBridge, listen("127.0.0.1", 0), server, **changes)
            return Pages(stack, await stack.enter_async_context(bridge))

        yield start


@pytest.fixture
async def pages(start_bridge):
    return await start_bridge()


@each_mode
async def test_whole_game_and_a_new_one_after_it(pages, tally, mode):
    page = await pages.open(mode)
    await page.play_whole_game()
    await page.play_whole_game()

    await tally.reaches(0, "bridge_games", bridge="line")
    assert tally("rooms_opened_total", game="line") == 2
    assert tally("games_finished_total", game="line", ending="last_line") == 2
    assert tally("rooms_closed_total", reason="left") == 2


@each_mode
async def test_initialize_gives_up_the_game_in_play_and_nodes_off_the_board_are_invalid(pages, tally, mode):
    page = await pages.open(mode)
    assert await page.verdicts((0, 0), (3, 3), (3, 3)) == [START, END, START]
    await page.initialize()
    await tally.reaches(1, "rooms_closed_total", reason="left")

    assert await page.verdicts((4, 0), (-1, 0), (0, 10**30)) == [NO_START] * 3
    assert await page.verdicts((1, 1), (1, 4), (1, 1), (1, -1)) == [START, NO_END] * 2
    assert await page.verdicts((1, 1), (2, 2)) == [START, END]


async def test_repeated_id_is_answered_again_and_applied_once(pages):
    page = await pages.open("socket")
    await page.click(0, 0)
    for request_id, x in [(3, 2), (3, 2), (2, 0)]:
        await page.send(request_id, "NODE_CLICKED", {"x": x, "y": 0})
    await page.send(1, "INITIALIZE")
    first, again, *earlier = [await page.receive() for _ in range(4)]
    assert first == again
    assert [(reply["id"], reply["msg"]) for reply in (first, *earlier)] == [
        (3, END),
        (2, START),
        (1, "INITIALIZE"),
    ]

    page.last_id = 3
    reply = await page.click(2, 0)
    assert (reply["msg"], reply["body"]["heading"]) == (START, "Player 2")


async def test_page_that_reconnects_without_initialize_has_a_new_game_and_is_told_so(pages, tally):
    lost, other = await pages.open("socket"), await pages.open("socket")
    assert await lost.verdicts((0, 0), (2, 2)) == await other.verdicts((0, 0), (0, 3)) == [START, END]
    lost.socket.transport.abort()
    await tally.reaches(1, "rooms_closed_total", reason="left")

    page = await pages.socket(last_id=lost.last_id)
    reply = await page.click(1, 1)
    assert (reply["msg"], reply["body"]["heading"]) == (START, "Player 1")
    assert "this is a new game" in reply["body"]["message"]
    assert await page.verdicts((1, 2)) == [END]
    assert await other.verdicts((1, 1), (0, 3)) == [NO_START, START]


async def test_error_from_the_page_has_no_answer_and_nonsense_loses_nothing(pages):
    page = await pages.open("socket")
    await page.click(0, 0)
    await page.send(0, "ERROR", "Unknown message")
    nonsense = ["{", b"\xff", "[" * 4000, '{"id":"3","msg":"INITIALIZE"}', '{"id":3,"msg":"RESET"}']
    for text in [*nonsense, '{"id":3,"msg":"NODE_CLICKED","body":{"x":true,"y":1}}']:
        await page.socket.send(text)
        assert (await page.receive())["msg"] == "ERROR"
    assert await page.verdicts((1, 1)) == [END]

    await page.socket.send("x" * 4097)
    await page.socket.wait_closed()
    assert page.socket.close_code == 1009


async def test_http_page_may_call_from_another_origin_and_nonsense_loses_nothing(pages):
    page = await pages.open("http")
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "content-type"}
    allowed = await page.http.options("/node-clicked", headers=asking)
    assert (allowed.status_code, allowed.headers["Access-Control-Allow-Headers"]) == (200, "content-type")

    await page.click(0, 0)
    assert (await page.http.post("/error", json={"error": "Unknown message"})).status_code == 200
    for body in ["", "{", '{"x":1}', '{"x":1,"y":1}' + " " * 4096]:
        assert (await page.http.post("/node-clicked", content=body)).status_code == 400
    assert (await page.http.post("/node-clicked", content='{"x":1,"y":1}')).json()["msg"] == END


async def test_http_pages_are_told_apart_by_address_and_browser(start_bridge):
    pages = await start_bridge(trusted_proxies="127.0.0.1")
    headers = [{}, {"User-Agent": "another"}, {"X-Forwarded-For": "203.0.113.7"}]
    for page in [await pages.http(headers=each) for each in headers]:
        assert await page.verdicts((0, 0), (2, 2)) == [START, END]

    on_a_new_connection = await pages.http()
    assert await on_a_new_connection.verdicts((1, 1), (2, 2)) == [NO_START, START]


async def test_game_that_nobody_moves_in_gives_up_its_room(start_bridge, tally):
    page = await (await start_bridge(bridge_idle_seconds=1)).open("http")
    await page.click(0, 0)
    await tally.reaches(0, "bridge_games", bridge="line")
    reply = await page.click(1, 1)
    assert (reply["msg"], reply["body"]["heading"]) == (NO_START, "Game Over")
    assert reply["body"]["message"].startswith("Time ran out.")


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has all of 127.0.0.0/8.")
async def test_one_address_cannot_take_every_game_or_socket(start_bridge, tally, monkeypatch):
    monkeypatch.setattr(service, "SOCKETS_PER_GAME", 1)
    pages = await start_bridge(bridge_max_games_per_address=1)
    first, second, elsewhere = (
        await pages.open("socket"),
        await pages.open("http"),
        await pages.open("socket", "127.0.0.2"),
    )
    with pytest.raises(InvalidStatus):
        await pages.socket()
    assert await first.verdicts((0, 0)) == await elsewhere.verdicts((0, 0)) == [START]
    assert "Try again shortly" in (await second.click(0, 0))["body"]["message"]

    await first.socket.close()
    await tally.reaches(1, "bridge_games", bridge="line")
    assert await second.verdicts((0, 0)) == [START]


async def test_refusal_by_the_server_is_shown_and_the_next_click_tries_again(start_bridge, tally):
    async with local_server(settings(max_rooms=1)) as url:
        pages = await start_bridge(server=url)
        first, second = await pages.open("socket"), await pages.open("socket")
        await first.click(0, 0)
        reply = await second.click(0, 0)
        assert (reply["msg"], reply["body"]["heading"]) == (NO_START, "Player 1")
        assert "as many rooms as it can hold" in reply["body"]["message"]

        async def may_start():
            return await second.verdicts((0, 0)) == [START]

        await first.initialize()
        await eventually(may_start)
        await second.initialize()
        await tally.reaches(0, "bridge_games", bridge="line")


async def test_game_goes_on_after_the_bridge_loses_its_sockets_to_the_server(start_bridge, url, tally):
    async with Proxy(url) as proxy:
        page = await (await start_bridge(server=proxy.url)).open("socket")
        assert await page.verdicts((0, 0), (2, 2), (2, 2)) == [START, END, START]
        proxy.drop()
        assert await page.verdicts((2, 1), (2, 1), (1, 0)) == [END, START, END]
        await page.initialize()
        await tally.reaches(0, "bridge_games", bridge="line")
