import asyncio
import secrets
from dataclasses import replace

import pytest

from devtools import eventually
from fleetfire import Refused, Server, Unreachable
from tests.lib.client.playing import HASTY


async def test_friend_whose_answers_are_lost_gets_the_seat(server, proxy, distant):
    host = await server.create()
    proxy.answers_to_lose = 2
    async with server.connect(await distant.join(host.room_code)) as guest:
        await guest.chat("Here")
    assert proxy.connections == 3


async def test_stranger_whose_answer_is_lost_does_not_meet_itself(server, proxy, distant):
    proxy.answers_to_lose = 1
    first, second = await distant.quick_match(), await server.quick_match()
    assert (first.seat, second.seat, second.room_code) == ("host", "guest", first.room_code)
    assert proxy.connections == 2


async def test_answer_that_never_comes_is_asked_for_again(server, proxy):
    host = await server.create()
    async with Server(proxy.url, timing=replace(HASTY, request_seconds=0.5)) as distant:
        await distant.games()
        proxy.mute("down")
        assert (await distant.join(host.room_code)).seat == "guest"
    assert proxy.swallowed


async def test_saved_key_gets_the_seat_after_the_client_has_given_up(server, proxy):
    host, key = await server.create(), secrets.token_urlsafe()
    proxy.answers_to_lose = 1
    async with Server(proxy.url, timing=replace(HASTY, retry_seconds=0)) as distant:
        with pytest.raises(Unreachable):
            await distant.join(host.room_code, key=key)
    with pytest.raises(Refused, match="taken"):
        await server.join(host.room_code)
    assert (await server.join(host.room_code, key=key)).seat == "guest"


async def test_key_that_no_header_can_hold_is_refused(server):
    with pytest.raises(Refused, match="22 to 255"):
        await server.create(key="é\n" * 22)


async def test_cancelled_search_leaves_nobody_waiting(server, proxy, distant):
    await distant.games()
    proxy.mute("down")
    search = asyncio.create_task(distant.quick_match())
    await eventually(lambda: proxy.swallowed)
    assert (await server.waiting())["classic"] == 1
    search.cancel()
    await asyncio.wait([search])
    assert search.cancelled()
    assert (await server.waiting())["classic"] == 0


async def test_whoever_stayed_asks_again_from_the_front(url, server):
    key = secrets.token_urlsafe()
    async with Server(url) as other_tab, Server(url) as stranger:
        await server.quick_match(client="mine")
        await other_tab.quick_match(client="mine")
        await stranger.quick_match(key=key)
        await stranger.withdraw(key)
        again = await server.quick_match(client="mine")
        assert (await stranger.quick_match()).room_code == again.room_code
