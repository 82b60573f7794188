"""No room's rules hold up another room. The slow lane is held shut, so nothing here depends on a time."""

import asyncio
import threading
from functools import partial
from random import Random

import pytest

from devtools import eventually
from fleetfire.games.catalog import PRESETS, resolve_rules
from fleetfire.games.facts import Next
from fleetfire.games.naval import placement
from fleetfire.games.naval.fleet import check_fleet
from fleetfire.protocol.events import Started
from fleetfire.server import lanes
from fleetfire.strategies.levels import opening_view
from fleetfire_ai import thinking
from fleetfire_rooms.opening import _CHECKER
from tests.lib.client.playing import settings
from tests.lib.games.examples import ships

TIGHT = {"size": 20, "fleet": ships(*[["*****"] * 3] * 20)}
TOO_TIGHT = {"size": 26, "fleet": ships(*[14] * 20), "touching": False}


@pytest.fixture(autouse=True)
def counted_time(monkeypatch):
    """For the lanes, each checkpoint is a millisecond of the thread's time."""

    class Clock(threading.local):
        seconds = 0

        def thread_time(self):
            self.seconds += 0.001
            return self.seconds

    monkeypatch.setattr(lanes, "time", Clock())


@pytest.fixture
def ai():
    made = thinking.Thinking(settings())
    yield made
    made.close()


@pytest.fixture
def shut():
    opened = threading.Event()

    def shut(lane):
        for _ in range(lane._pool._max_workers):
            lane._pool.submit(opened.wait, 60)
        return opened.set

    yield shut
    opened.set()


def to_move(rules):
    awaited = (
        Next(action="DRAW", seats=["host"])
        if rules.size < 7
        else Next(action="FIRE", seats=["host"], shots=1)
    )
    return opening_view(rules, "host").after(Started(round=1, first="host"), awaited)


@pytest.mark.parametrize("kind", ["placing", "line"])
async def test_ordinary_rooms_are_served_while_ten_heavy_ones_wait(ai, shut, monkeypatch, kind):
    monkeypatch.setattr(thinking, "_PLACING_SECONDS", 60)
    ai._budget_seconds = 60
    shut(ai._lanes._slow)
    heavy_work = {
        "placing": partial(ai.place, "hard", resolve_rules("classic", TIGHT)),
        "line": partial(ai.move, "expert", to_move(resolve_rules("line", {"size": 6}))),
    }[kind]
    heavy = [asyncio.create_task(heavy_work()) for _ in range(10)]
    await eventually(lambda: ai._lanes._slow._waiting.qsize() == 10)
    for rules in (PRESETS["classic"], resolve_rules("classic", {"size": 12})):
        check_fleet(rules, await ai.place("expert", rules))
        assert len((await ai.move("hard", to_move(rules))).cells) == 1
    assert not any(task.done() for task in heavy)
    for task in heavy:
        task.cancel()


async def test_easy_rules_are_checked_while_ten_hard_ones_wait(harbour, shut):
    reopen = shut(_CHECKER._slow)
    hard = [asyncio.create_task(harbour.server.create(rules=TOO_TIGHT)) for _ in range(10)]
    await eventually(lambda: _CHECKER._slow._waiting.qsize() == 10)
    assert (await harbour.server.create(rules={"size": 12})).seat == "host"
    reopen()
    assert all("too tight" in str(end) for end in await asyncio.gather(*hard, return_exceptions=True))


async def test_standard_games_go_first_and_then_the_smallest(ai, shut, monkeypatch):
    served = []
    monkeypatch.setattr(thinking, "strategy_for", lambda *_: lambda view, *_: served.append(view.rules.size))
    ai._lanes._quick = lanes._Lane(1, "only")
    reopen = shut(ai._lanes._quick)
    games = [*(resolve_rules("classic", {"size": size}) for size in (26, 8, 12)), PRESETS["xl"]]
    moves = asyncio.gather(*(ai.move("expert", to_move(rules)) for rules in games))
    await eventually(lambda: ai._lanes._quick._waiting.qsize() == 4)
    reopen()
    await moves
    assert served == [16, 8, 12, 26]


async def test_a_long_wait_comes_out_of_the_budget(ai, monkeypatch):
    def slow(view, rng, budget):
        return any(budget.has_run_out() for _ in range(100))

    ai._budget_seconds = 60
    monkeypatch.setattr(thinking, "strategy_for", lambda *_: slow)
    assert await ai.move("hard", to_move(PRESETS["classic"])) is False
    monkeypatch.setattr(thinking, "_PATIENCE_SECONDS", -60)
    assert await ai.move("hard", to_move(PRESETS["classic"])) is True


def test_a_late_fleet_is_searched_for_and_is_still_a_surprise(monkeypatch):
    monkeypatch.setattr(placement, "MAX_DRAWS", 10**12)
    rules = resolve_rules("classic", {"size": 26, "fleet": TIGHT["fleet"]})
    fleets = [placement.random_fleet(rules, Random(seed), lambda: True) for seed in range(2)]
    assert fleets[0] != fleets[1]
    check_fleet(rules, fleets[0])
