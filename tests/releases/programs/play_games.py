"""A user's program, written against the first release: `play_games.py HOST_URL GUEST_URL GAME...`

It plays each game between two seats and against the AI, and then a quick match. It prints how each ended.
"""

import asyncio
import json
import sys

from fleetfire import Player, Refused, Server, Table


def ending_of(table):
    return table.round.result.reason


async def watch(server, code):
    table = Table()
    async with server.watch(code) as spectator:
        async for event in spectator:
            assert getattr(event, "text", None) is None, "A spectator was shown the chat."
            table.apply(event)
    return table


async def between_two_seats(here, there, game):
    ticket = await here.create(game, name="Ann", verified=game != "line", watchable=True)
    room = await there.look_up(here.link(ticket.room_code))
    assert (room.game, room.phase, room.names.host, room.free_seat) == (game, "waiting", "Ann", True)
    watching = asyncio.create_task(watch(there, ticket.room_code))
    async with here.connect(ticket) as host, there.connect(await there.join(ticket.room_code)) as guest:
        assert (await host.chat("Good luck")).text == "Good luck"
        tables = await asyncio.gather(Player(host, "medium").play(), Player(guest, "medium").play())
        await host.leave()
    watched = await watching
    assert tables[0].results == tables[1].results == watched.results
    assert watched.closed.reason == "left"
    assert [event.n for event in await there.replay(ticket)] == list(range(1, watched.n + 1))
    return ending_of(watched)


async def against_the_ai(server, game):
    async with server.connect(await server.create(game, ai="medium")) as seat:
        table = await Player(seat, "medium").play()
        await seat.leave()
    return ending_of(table)


async def quick_match(here, there):
    async with here.connect(await here.quick_match("line")) as first:
        async with there.connect(await there.quick_match("line")) as second:
            assert first.room_code == second.room_code
            players = [Player(seat, "easy", rounds=2) for seat in (first, second)]
            table, _ = await asyncio.gather(*(player.play() for player in players))
            assert len(table.results) == 2
            refusal = await code_of_refusal(second.draw("A1", "A2"))
        await first.leave()
    assert refusal == "CONFLICT"
    return ending_of(table)


async def code_of_refusal(request):
    try:
        await request
    except Refused as refusal:
        return refusal.code
    return None


async def main(host_url, guest_url, *games):
    async with Server(host_url) as here, Server(guest_url) as there:
        assert set(games) <= {listed.game for listed in await here.games()}
        assert await code_of_refusal(here.join("ABC234")) == "no-such-room"
        plays = {"quick match": quick_match(here, there)}
        for game in games:
            plays[game] = between_two_seats(here, there, game)
            plays[f"{game} against the AI"] = against_the_ai(here, game)
        return dict(zip(plays, await asyncio.gather(*plays.values()), strict=True))


print(json.dumps(asyncio.run(main(*sys.argv[1:]))))
