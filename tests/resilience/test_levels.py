"""Rooms come and go, and leave nothing behind. soak.py does the same for memory."""

import asyncio
import gc
from collections import Counter, deque

from devtools import eventually
from tests.resilience.endings import ENDINGS, SETTINGS, entries_for_rooms, left_the_ai, quit_v1, run_rooms

ROOMS_OF_EACH_ENDING = 17
# Each replica may have a request under way, or its last job in a variable.
IN_HAND = 4


def held_in_this_process():
    """How many objects of each of our classes are alive, and how much each of their collections holds."""
    gc.collect()
    held = Counter(tasks=len(asyncio.all_tasks()))
    for thing in gc.get_objects():
        kind = type(thing)
        # The games' objects are values, which bounded caches may keep.
        if str(kind.__module__).startswith(("fleetfire_", "fleetfire.")) and not _is_of_a_game(kind):
            held[kind.__qualname__] += 1
            for name, value in getattr(thing, "__dict__", {}).items():
                if isinstance(value, dict | set | list | deque):
                    held[f"{kind.__qualname__}.{name}"] += len(value)
    return held


def _is_of_a_game(kind):
    return kind.__module__.startswith(("fleetfire.games", "fleetfire.strategies"))


async def test_tasks_caches_subscriptions_and_storage_return_to_their_level(nats_node, serve_twice):
    urls = (await serve_twice(**{name.lower(): value for name, value in SETTINGS.items()})).urls

    async def levels():
        await asyncio.sleep(0.2)
        subscriptions = sum(client["subscriptions"] for client in nats_node.monitor("/connz")["connections"])
        consumers = nats_node.monitor("/jsz")["consumers"]
        return held_in_this_process() + Counter(subscriptions=subscriptions, consumers=consumers)

    async def until_storage_is_empty():
        await eventually(lambda: not any(entries_for_rooms(nats_node).values()))

    # The first rooms make what is made only once.
    await run_rooms(urls, 4, [left_the_ai, quit_v1])
    await until_storage_is_empty()
    before = await levels()

    await run_rooms(urls, ROOMS_OF_EACH_ENDING * len(ENDINGS))
    assert entries_for_rooms(nats_node)["fleetfire-stream-archive"] > 0
    await until_storage_is_empty()

    async def is_level():
        grown = await levels() - before
        # Each replica's list of the streams, of which the first is made before they all exist.
        assert grown.pop("Space._streams", 0) <= 2 * len(nats_node.streams())
        assert not grown.keys() & {"tasks", "subscriptions", "consumers"}, grown
        assert max(grown.values(), default=0) <= IN_HAND, grown
        return True

    await eventually(is_level, ignoring=AssertionError)
