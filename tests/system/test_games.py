"""Every game, played to its end by the Python client over real NATS."""

import asyncio
from contextlib import suppress

import pytest

from fleetfire import Draw, Player, Refused, Server, Table
from fleetfire.games.catalog import PRESETS
from fleetfire.games.naval import presets
from fleetfire.games.naval.fleet import check_fleet
from fleetfire.games.seats import other
from fleetfire.protocol.http import LEVELS
from tests.lib.client.playing import SMALL
from tests.lib.games.examples import ships
from tests.lib.games.plain_line import extended, legal_lines
from tests.lib.games.plain_model import point
from tests.system.bots import play_all, seated


@pytest.fixture
async def east(cluster):
    async with Server(cluster.urls[0]) as server:
        yield server


@pytest.fixture
async def west(cluster):
    async with Server(cluster.urls[1]) as server:
        yield server


def assert_rightly_decided(table):
    """Work out the result again, from the events alone."""
    result, rules = table.round.result, table.rules
    if table.opened.game == "line":
        points = []
        for line in table.round.lines:
            points = extended(points, point(line.start), point(line.end))
            assert points
        assert not legal_lines(rules.size, points)
        assert (result.winner, result.reason) == (other(table.round.lines[-1].seat), "last_line")
        return
    damage = {seat: sum(shot.outcome != "MISS" for shot in sea) for seat, sea in table.round.seas.items()}
    ahead, behind = sorted(damage, key=damage.get)
    assert result.winner == (ahead if damage[ahead] < damage[behind] else None)
    assert result.reason == ("sunk" if damage[behind] == rules.fleet_cells else "out_of_ammo")
    assert table.round.revealed[result.winner or ahead].honest


class Interrupted(Exception):
    pass


class Forgetful(Player):
    """Remembers nothing but its fleet, and stops after event number `last`."""

    def __init__(self, connection, saved, last=None):
        super().__init__(connection)
        self.saved, self.last = saved, last

    def notice(self, event):
        if event.n == self.last:
            raise Interrupted

    async def keep(self, round_number, secret):
        return self.saved.setdefault(round_number, secret)

    async def recall(self, round_number):
        return self.saved.get(round_number)


@pytest.mark.parametrize("game", PRESETS)
async def test_two_bots_play_a_whole_game_though_one_starts_afresh_in_the_middle(east, west, game):
    ticket, saved = await east.create(game, verified=True), {}

    async def play_in_two_sittings():
        # No game of 4x4 is over before its third line, which is event 7.
        with suppress(Interrupted):
            async with east.connect(ticket) as seat:
                await Forgetful(seat, saved, last=6 if game == "line" else 20).play()
        assert (await west.look_up(ticket.room_code)).phase == "playing"
        async with west.connect(ticket) as seat:
            return await Forgetful(seat, saved).play()

    async with west.connect(await west.join(ticket.room_code)) as seat:
        host, guest = await asyncio.gather(play_in_two_sittings(), Player(seat, "medium").play())
    assert host.round.result == guest.round.result
    assert_rightly_decided(host)


@pytest.mark.parametrize("game", PRESETS)
async def test_ai_plays_a_whole_game_at_every_level(east, game):
    async def play(level):
        async with east.connect(await east.create(game, ai=level, verified=True)) as seat:
            table = await Player(seat).play()
            await seat.leave()
        assert table.players["guest"].bot
        assert_rightly_decided(table)

    await asyncio.gather(*map(play, LEVELS))


async def test_hard_ai_wins_every_line_game_that_it_opens(east):
    async with east.connect(await east.create("line", ai="hard", rules={"first": "guest"})) as seat:
        table = await Player(seat, lambda view, rng, budget: rng.choice(view.legal), rounds=5).play()
        await seat.leave()
    assert [result.winner for result in table.results[::2]] == ["guest"] * 3


async def test_lines_are_drawn_by_hand(east, west):
    async with seated(east, west, "line") as (_, host, guest):
        drew = await host.draw(" a1", "c3")
        assert (drew.start, drew.end, drew.next.cells) == ("A1", "C3", ["A1", "C3"])
        for start, end, code in [
            ("B2", "B3", "CONFLICT"),
            ("C3", "A4", "VALIDATION"),
            ("C3", "", "VALIDATION"),
        ]:
            with pytest.raises(Refused) as refusal:
                await guest.draw(start, end)
            assert refusal.value.code == code
        assert (await guest.send(Draw(start="C3", end="C1"))).next.seats == ["host"]


@pytest.mark.parametrize(("game", "rules"), [("line", None), ("arsenal", SMALL)])
async def test_spectator_sees_each_move_before_the_next_is_made(east, west, game, rules):
    watched, changed = Table(), asyncio.Condition()

    class OnShow(Player):
        async def move(self):
            async with changed:
                await changed.wait_for(lambda: watched.n >= self.table.n)
            return await super().move()

    async def watch(spectator):
        async for event in spectator:
            async with changed:
                watched.apply(event)
                changed.notify_all()

    async with (
        seated(east, east, game, rules=rules, watchable=True) as (ticket, host, guest),
        west.watch(ticket.room_code) as spectator,
    ):
        watching = asyncio.create_task(watch(spectator))
        table, _ = await play_all(OnShow(host), OnShow(guest))
        await host.leave()
        await watching
    assert watched.round == table.round
    assert (watched.round.revealed, watched.closed.reason) == ({}, "left")


async def test_absurd_rules_are_refused_while_another_game_goes_on(east, west):
    absurd = [
        ("classic", {"size": 14, "fleet": ships(*[["***", "*.*", "***"]] * 17)}, "too tight a fit"),
        ("classic", {"size": 10**9}, "size: .* 26"),
        ("streak", {"size": 5}, "does not fit on a sea of 5x5 without touching"),
        ("xl", {"announce": "hit"}, "salvo 'enemy_ships' depends on them"),
        ("arsenal", {"ammo": -1}, "ammo: "),
        ("line", {"size": 26}, "size: .* 6"),
    ]

    async def be_refused(game, rules, cause):
        with pytest.raises(Refused, match=cause) as refusal:
            await west.create(game, rules=rules)
        assert refusal.value.code == "bad-request"

    async with seated(east, rules=SMALL) as (_, host, guest):
        playing = asyncio.create_task(play_all(Player(host), Player(guest)))
        # The game has to end under this barrage, for nothing else stops it in time.
        for _ in range(200):
            await asyncio.gather(*(be_refused(*case) for case in absurd))
            if playing.done():
                break
        assert playing.result()[0].round.result.reason == "sunk"


async def test_strangers_meet_by_quick_match_and_play_a_verified_game(east, west):
    first, second = await east.quick_match("arsenal", name="Ada"), await west.quick_match("arsenal")
    assert (first.seat, second.seat, first.room_code) == ("host", "guest", second.room_code)
    async with east.connect(first) as host, west.connect(second) as guest:
        table, _ = await play_all(Player(host), Player(guest))
    assert (table.opened.quick_match, table.players["host"].name) == (True, "Ada")
    assert_rightly_decided(table)
    with pytest.raises(Refused, match="no game 'chess'"):
        await east.quick_match("chess")


async def test_every_naval_game_lists_legal_layouts(east):
    naval = [info for info in await east.games() if info.game != "line"]
    for info in naval:
        assert len({layout.name for layout in info.layouts}) >= 3
        for layout in info.layouts:
            check_fleet(info.rules, layout.fleet)
    assert len(naval) == len(presets.NAVAL_PRESETS)
