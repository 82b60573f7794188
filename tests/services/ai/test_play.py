import asyncio
import itertools
import threading

import pytest
from structlog.testing import capture_logs

from devtools import eventually
from fleetfire import Ready
from fleetfire.games.naval.placement import random_fleet
from fleetfire.protocol.http import LEVELS
from fleetfire.strategies import levels
from fleetfire_ai import thinking
from tests.lib.client.playing import SMALL, in_reading_order, shots_by, until
from tests.services.ai.opponent import of_ai, play_ai, was_fair

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("level", LEVELS)
async def test_each_level_commits_plays_reveals_and_tidies_up(harbour, level):
    await harbour.start_ai()
    events = await play_ai(harbour.server, ai=level, rules=SMALL)
    kinds = [event.type for event in events]
    assert was_fair(events)
    assert of_ai("READIED", events)[0].commitment
    assert kinds.index("FINISHED") < kinds.index("REVEALED")
    await eventually(harbour.is_tidy)


async def test_it_accepts_every_rematch_and_never_asks_first(harbour):
    await harbour.start_ai()
    events = await play_ai(harbour.server, rounds=3, rules=SMALL, verified=True)
    assert was_fair(events)
    assert len({event.salt for event in of_ai("REVEALED", events)}) == 3
    assert [event.seat for event in events if event.type == "REMATCH_OFFERED"] == ["host", "guest"] * 2


async def test_a_seed_repeats_shots_across_a_hand_over_but_never_fleets(harbour):
    rules = {
        "size": 7,
        "fleet": [{"ship": f"SHIP_{length}", "shape": ["*" * length]} for length in (4, 3, 2)],
    }
    first = await harbour.start_ai(ai_seed=7)
    plain = await play_ai(harbour.server, rules=rules)

    async def hand_over():
        await first.stop()
        replicas.append(await harbour.start_ai(ai_seed=7))

    replicas = []
    handed_over = await play_ai(harbour.server, hand_over, rules=rules)
    await replicas[0].stop()
    await harbour.start_ai(ai_seed=8)
    other_seed = await play_ai(harbour.server, rules=rules)

    assert was_fair(handed_over)
    shots = [shots_by("guest", events)[:8] for events in (plain, handed_over, other_seed)]
    assert shots[0] == shots[1] != shots[2]
    one, two = (of_ai("REVEALED", events)[0] for events in (plain, handed_over))
    assert one.salt != two.salt
    assert one.fleet != two.fleet


async def test_it_waits_out_the_move_delay_before_each_shot(harbour):
    await harbour.start_ai(ai_move_delay_ms=30)
    events = await play_ai(harbour.server, rules=SMALL)
    pairs = itertools.pairwise(events)
    pauses = [shot.at - before.at for before, shot in pairs if shot.type == "FIRED" and shot.seat == "guest"]
    assert min(pauses) >= 28


async def test_a_long_move_delay_does_not_lose_on_the_clock(harbour):
    await harbour.start_ai(ai_move_delay_ms=60_000)
    ticket = await harbour.server.create(ai="easy", rules={"first": "guest"}, turn_seconds=2)
    async with harbour.server.connect(ticket) as seat:
        await seat.send(Ready())
        assert (await until(seat, "FIRED")).seat == "guest"


async def test_other_games_go_on_while_one_decision_takes_long(harbour, monkeypatch):
    begun, released = threading.Event(), threading.Event()

    def stuck(view, rng, budget):
        begun.set()
        released.wait(30)
        return in_reading_order(view, rng, budget)

    real = thinking.strategy_for
    monkeypatch.setattr(
        thinking, "strategy_for", lambda level, r: stuck if level == "easy" else real(level, r)
    )
    await harbour.start_ai()
    slow = asyncio.create_task(play_ai(harbour.server, ai="easy", rules=SMALL))
    await eventually(begun.is_set)
    assert was_fair(await play_ai(harbour.server, rules=SMALL))
    assert not slow.done()
    released.set()
    assert was_fair(await slow)


@pytest.mark.parametrize(("budget_ms", "runs_out"), [(0.000001, True), (60_000, False)])
async def test_strategies_get_the_decision_budget(harbour, monkeypatch, budget_ms, runs_out):
    seen = set()

    def watching(view, rng, budget):
        move = in_reading_order(view, rng, budget)
        seen.add(budget.has_run_out())
        return move

    monkeypatch.setattr(thinking, "strategy_for", lambda *_: watching)
    await harbour.start_ai(ai_decision_budget_ms=budget_ms)
    await play_ai(harbour.server, rules=SMALL)
    assert seen == {runs_out}


async def test_logs_name_the_room_and_hold_no_secret(harbour):
    with capture_logs() as logs:
        await harbour.start_ai()
        events = await play_ai(harbour.server, rules=SMALL)
        await eventually(lambda: any(entry["event"] == "AI finished" for entry in logs))
    code = events[0].room_code
    assert [entry for entry in logs if entry["event"].startswith("AI ")] == [
        {"event": "AI took its seat", "log_level": "info", "room": code, "ai": "hard", "delivery": 1},
        {"event": "AI finished", "log_level": "info", "room": code, "reason": "left"},
    ]
    assert of_ai("REVEALED", events)[0].salt not in str(logs)


async def test_a_replica_that_inherits_a_rematch_knows_the_round_before(harbour, monkeypatch):
    replicas, views = [await harbour.start_ai()], []

    def watching(view, rng, budget):
        views.append(view)
        return in_reading_order(view, rng, budget)

    async def hand_over():
        await replicas[-1].stop()
        replicas.append(await harbour.start_ai())

    monkeypatch.setattr(thinking, "strategy_for", lambda *_: watching)
    events = await play_ai(harbour.server, hand_over, rounds=2, ai="expert", rules=SMALL)
    first_round = itertools.takewhile(lambda event: event.type != "FINISHED", events)
    answers = [event for event in first_round if event.type == "REPORTED" and event.seat == "host"]
    assert len(replicas) == 3
    assert views[-1].earlier == (tuple(result for event in answers for result in event.results),)


async def test_it_places_its_fleet_as_its_level_does(harbour, monkeypatch):
    placed = []

    def hiding(rules, rng, is_late, forecast):
        placed.append(random_fleet(rules, rng))
        return placed[-1]

    monkeypatch.setattr(levels, "hidden_fleet", hiding)
    await harbour.start_ai()
    await play_ai(harbour.server, ai="hard", rules=SMALL)
    events = await play_ai(harbour.server, ai="expert", rules=SMALL)
    assert placed == [of_ai("REVEALED", events)[0].fleet]
