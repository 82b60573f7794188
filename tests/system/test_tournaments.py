"""Tournaments through the Python client, on servers in this process."""

import asyncio
from contextlib import suppress

import httpx
import pytest

from devtools import eventually
from fleetfire import Ended, Player, Refused, Server
from fleetfire.server.broker.embedded import EmbeddedBroker
from fleetfire.settings import Settings
from fleetfire_cli.assembly import local_server, make_operations
from fleetfire_cli.lasting import lasting
from fleetfire_rooms.admin.backup import LastingTournaments
from fleetfire_rooms.storage.packed import KEPT
from fleetfire_rooms.storage.records import ROOM_LOG

TINY = {"size": 5, "fleet": [{"ship": "BOAT", "shape": ["**"]}]}


async def play_games(server, entrant):
    async for ticket in entrant.games():
        async with server.connect(ticket) as connection:
            await Player(connection, "medium").play()
            with suppress(Ended):
                await connection.leave()


async def test_bots_and_the_ai_finish_on_two_replicas_with_the_standings_of_their_replays(serve_twice):
    table = await serve_twice(replay_retention_minutes=0)
    async with Server(table.urls[0]) as one, Server(table.urls[1]) as other:
        cup = await one.create_tournament("Cup", rules=TINY)
        entrants = [await other.tournament(cup.link).enter("=Jürgen", bot=True) for _ in range(2)]
        await cup.add_ai("easy")
        await cup.add_ai("easy")
        await cup.start()
        await asyncio.gather(play_games(one, entrants[0]), play_games(other, entrants[1]))

        info = await cup.look_up()
        won = {row.name: 0 for row in info.standings}
        assert won.keys() == {"=Jürgen", "=Jürgen 2", "AI (easy)", "AI (easy) 2"}
        for match in info.matches:
            events = await other.replay(*match.games)
            assert events[0].verified and all(e.bot for e in events if e.type == "JOINED")
            [winner] = [event.winner for event in events if event.type == "FINISHED"]
            won[next(e.name for e in events if e.type == "JOINED" and e.seat == winner)] += 1
        assert {row.name: (row.played, row.won) for row in info.standings} == {
            n: (3, w) for n, w in won.items()
        }
        csv = await cup.standings_csv()
        assert csv.startswith('\ufeff"rank","name"') and '"\'=Jürgen 2","bot",3' in csv


async def test_a_class_behind_one_address_fits_the_default_limits(servers):
    url = await servers.enter_async_context(local_server(Settings()))
    async with Server(url) as server:
        cup = await server.create_tournament("4B")
        seen = [server.tournament(cup.link) for _ in range(33)]
        pupils = await asyncio.gather(*(each.enter(f"Pupil {n}") for n, each in enumerate(seen[:32])))
        with pytest.raises(Refused, match="full"):
            await seen[32].enter("One more")
        await cup.start()
        for _ in range(4):
            await asyncio.gather(*(each.look_up() for each in seen))
            places = await asyncio.gather(*(pupil.ready() for pupil in pupils))
        assert len({(place.room_code, place.seat) for place in places}) == 32
        with pytest.raises(Refused, match="already taken"):
            await server.join(places[0].room_code)


async def test_repeats_bad_requests_and_bounds(serve):
    table = await serve(max_tournaments_per_address=1)
    async with httpx.AsyncClient(base_url=f"{table.urls[0]}/api/v2", trust_env=False) as http:
        key = {"Idempotency-Key": "k" * 22}
        for body in ({"format": "swiss"}, {"game": "chess"}, {"rules": {"size": 1}}, {"title": "x" * 81}):
            assert (await http.post("/tournaments", json=body)).status_code == 400
        first, again = [(await http.post("/tournaments", headers=key)).json() for _ in range(2)]
        assert first == again
        assert (await http.post("/tournaments")).status_code == 429

        path, organiser = f"/tournaments/{first['code']}", {"Authorization": f"Bearer {first['token']}"}
        entries = [await http.post(f"{path}/entrants", json={"name": "Ann"}, headers=key) for _ in range(2)]
        assert entries[0].json() == entries[1].json()
        for name, status in ((" ann", 409), ("  ", 400)):
            assert (await http.post(f"{path}/entrants", json={"name": name})).status_code == status
        assert (await http.post(f"{path}/start")).status_code == 401
        assert (await http.post(f"{path}/start", headers=organiser)).status_code == 409
        assert (await http.delete(path, headers=organiser)).status_code == 204
        assert (await http.get(path)).status_code == 404
        assert (await http.post("/tournaments")).status_code == 201


async def test_a_match_waits_for_a_room_and_a_settled_one_frees_its_room(serve):
    table = await serve(max_rooms=1)
    async with Server(table.urls[0]) as server:
        cup = await server.create_tournament(format="knockout")
        entrants = [await cup.enter(name) for name in "ABCD"]
        await cup.start()
        for entrant in entrants:
            await entrant.ready()

        async def open_matches():
            return [match for match in (await cup.look_up()).matches if match.room_code]

        [first] = await eventually(open_matches)
        await cup.settle(first.id, first.guest)
        [second] = await eventually(open_matches)
        assert second.id != first.id
        assert (await server.replay(first.room_code))[-1].type == "CLOSED"


async def test_the_organiser_calls_a_draw_has_it_replayed_and_ends_early(serve):
    async with Server((await serve()).urls[0]) as server:
        cup = await server.create_tournament()
        for name in "ABC":
            await cup.enter(name)
        await cup.start()
        info = await cup.look_up()
        await cup.remove(info.standings[-1].id)
        [match] = (await cup.look_up()).matches

        async def stands():
            info = await cup.look_up()
            return info.phase, info.ended_early, [row.points for row in info.standings]

        await cup.settle(match.id, None)
        assert await stands() == ("finished", False, [0.5, 0.5])
        await cup.replay_match(match.id)
        assert await stands() == ("playing", False, [0, 0])
        await cup.end()
        assert await stands() == ("finished", True, [0, 0])


async def test_it_outlasts_a_backup_shows_in_the_console_and_is_removed_with_its_replays(servers):
    settings, old, new = Settings(messages_per_second=1000), EmbeddedBroker(), EmbeddedBroker()
    async with local_server(settings, broker=old) as url, Server(url) as server:
        cup = await server.create_tournament("Cup", "line")
        entrants = [await cup.enter(name) for name in "AB"]
        await cup.start()
        await asyncio.gather(*(play_games(server, entrant) for entrant in entrants))
        before = await cup.look_up()
        saved = [[item async for item in part.save()] for part in lasting(settings, old)]

    await new.connect()
    for part, items in reversed(list(zip(lasting(settings, new), saved, strict=True))):
        await part.load(items)
    async with local_server(settings, broker=new) as url, Server(url) as server:
        [room] = before.matches[0].games
        assert await server.tournament(cup.code).look_up() == before
        assert await server.replay(room)
        operations = make_operations(settings, new)
        assert [(each.title, each.decided) for each in await operations.tournaments()] == [("Cup", 1)]
        await operations.remove_tournament(cup.code)
        assert await operations.tournaments() == []

        async def is_gone():
            try:
                await server.replay(room)
            except Refused as refusal:
                return refusal.code == "no-such-room"

        await eventually(is_gone)


@pytest.mark.parametrize(
    ("bound", "refusal"), [("max_tournaments", "can hold"), ("max_tournaments_per_address", "as one may")]
)
async def test_a_restored_one_counts_once_against_the_bounds(bound, refusal):
    settings, old, new = Settings(**{bound: 2}), EmbeddedBroker(), EmbeddedBroker()
    async with local_server(settings, broker=old) as url, Server(url) as server:
        await server.create_tournament()
        items = [item async for item in LastingTournaments(old).save()]
    # As when a restore that was cut short is run again.
    for _ in range(2):
        await LastingTournaments(new).load(items)
    async with local_server(settings, broker=new) as url, Server(url) as server:
        await server.create_tournament()
        with pytest.raises(Refused, match=refusal):
            await server.create_tournament()


async def test_a_full_store_pauses_one_loses_no_result_and_lets_another_be_removed():
    settings, store = Settings(messages_per_second=1000), EmbeddedBroker()
    async with local_server(settings, broker=store) as url, Server(url) as server:
        cup, finished = [await server.create_tournament(title, "line") for title in ("Cup", "Old")]
        entrants, earlier = [[await each.enter(name) for name in "AB"] for each in (cup, finished)]
        await asyncio.gather(cup.start(), finished.start())
        await asyncio.gather(*(play_games(server, entrant) for entrant in earlier))
        [old_room] = (await finished.look_up()).matches[0].games
        await entrants[0].ready()

        store.max_bytes = 1
        async with httpx.AsyncClient(base_url=f"{url}/api/v2", trust_env=False, timeout=30) as http:
            late = await http.post(f"/tournaments/{cup.code}/entrants", json={"name": "C"})
            assert late.status_code == 503
        playing = asyncio.gather(*(play_games(server, entrant) for entrant in entrants))
        operations = make_operations(settings, store)
        await operations.remove_tournament(finished.code)
        assert [(each.title, each.decided) for each in await operations.tournaments()] == [("Cup", 0)]
        for spec in (ROOM_LOG, KEPT):
            assert old_room not in await store.stream(spec).keys()

        store.max_bytes = None
        await playing
        [match] = (await cup.look_up()).matches
        assert (match.decision, len(match.games)) == ("played", 1)


async def test_one_that_never_starts_expires_and_gives_its_place_back(serve):
    table = await serve(tournament_retention_hours=0.0001, reaper_interval_seconds=0.2, max_tournaments=1)
    async with Server(table.urls[0]) as server:
        cup = await server.create_tournament()

        async def another():
            with suppress(Refused):
                return await server.create_tournament()

        await eventually(another)
        with pytest.raises(Refused, match="no tournament"):
            await cup.look_up()
