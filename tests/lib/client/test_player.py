import asyncio

import pytest

from fleetfire import Fire, FleetLost, PlacedShip, Player, Refused, RuleError, Secret, Table
from tests.lib.client.playing import SMALL, in_reading_order, shots_by, until

pytestmark = pytest.mark.slow


async def duel(server, host_server=None, host=Player, rounds=1, **options):
    ticket = await server.create(**options)
    async with (
        (host_server or server).connect(ticket) as one,
        server.connect(await server.join(ticket.room_code)) as two,
    ):
        players = host(one, "hard", rounds=rounds), Player(two, "medium", rounds=rounds)
        return ticket, await asyncio.gather(*(player.play() for player in players))


@pytest.mark.parametrize(
    "rules",
    [
        {},
        SMALL | {"salvo": "own_ships", "announce": "sunk", "first": "guest"},
        SMALL | {"salvo": 3, "again": "hit", "announce": "hit", "touching": False},
        SMALL | {"ammo": 12},
    ],
)
async def test_two_players_finish_a_verified_game_and_both_prove_honest(server, rules):
    ticket, (host, guest) = await duel(server, rules=rules, verified=True)
    assert host.round.result == guest.round.result
    assert host.round.result.reason in ("sunk", "out_of_ammo")
    reveals = [
        (event.seat, event.honest) for event in await server.replay(ticket) if event.type == "REVEALED"
    ]
    assert sorted(reveals) == [("guest", True), ("host", True)]


async def test_each_round_has_a_new_commitment_and_an_unverified_room_sees_no_fleet(server):
    ticket, (host, _) = await duel(server, rules=SMALL, rounds=3)
    events = await server.replay(ticket)
    assert len(host.results) == 3
    assert len({event.commitment for event in events if event.type == "READIED"}) == 6
    assert "REVEALED" not in {event.type for event in events}


async def test_a_game_survives_a_socket_dropped_at_every_few_events(server, distant, proxy):
    seen = []

    class Unlucky(Player):
        def notice(self, event):
            seen.append(event)
            if event.type in ("FIRED", "READIED", "CLAIMED") and event.n % 3 == 0:
                proxy.drop()

    ticket, (host, _) = await duel(server, distant, Unlucky, rules=SMALL, verified=True, rounds=2)
    assert [result.reason for result in host.results] == ["sunk", "sunk"]
    assert seen == (await server.replay(ticket))[: len(seen)]
    assert proxy.connections > 1


class Interrupted(Exception):
    pass


async def interrupted_game(server, saved):
    class Saving(Player):
        async def keep(self, round_number, secret):
            saved[round_number] = secret.model_dump_json()
            return secret

        def notice(self, event):
            if len(self.table.round.seas["host"]) == 3:
                raise Interrupted

    ticket = await server.create(rules=SMALL, ai="hard", verified=True)
    with pytest.raises(Interrupted):
        async with server.connect(ticket) as seat:
            await Saving(seat, in_reading_order).play()
    return ticket


async def test_a_new_player_resumes_mid_round_from_the_saved_secret(server):
    saved = {}

    class Resuming(Player):
        async def recall(self, round_number):
            return Secret.model_validate_json(saved[round_number])

    ticket = await interrupted_game(server, saved)
    async with server.connect(ticket) as seat:
        table = await Resuming(seat, in_reading_order).play()
    shots = shots_by("host", await server.replay(ticket))
    assert table.round.revealed["host"].honest
    assert shots == list(table.rules.board.names[: len(shots)])


async def test_it_never_answers_from_a_fleet_that_it_did_not_commit_to(server):
    saved = {}

    class Muddled(Player):
        async def recall(self, round_number):
            return Secret.model_validate_json(saved[1]).model_copy(update={"salt": "0" * 32})

    ticket = await interrupted_game(server, saved)
    for kind in (Player, Muddled):
        async with server.connect(ticket) as seat:
            with pytest.raises(FleetLost):
                await kind(seat).play()


@pytest.mark.parametrize("ending", ["resign", "leave"])
async def test_a_move_is_called_off_when_the_round_ends_meanwhile(server, ending):
    thinking = asyncio.Event()

    class Ponderous(Player):
        async def move(self):
            thinking.set()
            await asyncio.Future()

    ticket = await server.create()
    async with server.connect(ticket) as one, server.connect(await server.join(ticket.room_code)) as two:
        playing = asyncio.gather(Ponderous(one).play(), Player(two).play())
        await thinking.wait()
        await getattr(two, ending)()
        host, _ = await playing
    assert host.round.result.winner == "host"


async def test_a_strategys_faults_reach_its_author(server):
    def broken(view, rng, budget):
        return 1 / 0

    for strategy, error, words in [
        (lambda *_: Fire(cells=["A1"]), Refused, "already fired at A1"),
        (lambda *_: "A1", Refused, "A move is"),
        (broken, ZeroDivisionError, "division"),
        ("genius", RuleError, "no level"),
    ]:
        async with server.connect(await server.create(ai="easy")) as seat:
            with pytest.raises(error, match=words):
                await Player(seat, strategy).play()


async def test_an_illegal_fleet_is_caught_before_it_is_committed_to(server):
    class Careless(Player):
        async def place(self):
            return [
                PlacedShip(ship="CRUISER", cells=["A1", "A2", "A3"]),
                PlacedShip(ship="BOAT", cells=["A3", "A4"]),
            ]

    async with server.connect(await server.create(rules=SMALL)) as seat:
        with pytest.raises(RuleError, match="BOAT overlaps"):
            await Careless(seat).play()


async def test_a_spectators_table_agrees_with_the_players(server):
    ticket, (host, _) = await duel(server, rules=SMALL, name="Ann", watchable=True)
    table = Table()
    async with server.watch(ticket.room_code) as spectator:
        async for event in spectator:
            table.apply(event)
            if table.away == {"host", "guest"}:
                break
    assert table.round == host.round
    assert (table.players["host"].name, table.duty) == ("Ann", None)


async def test_a_table_refuses_to_start_in_the_middle(server):
    async with server.connect(await server.create()) as seat:
        with pytest.raises(ValueError, match="needs event 1"):
            Table().apply(await until(seat, "STARTED"))
