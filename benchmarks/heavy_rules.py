"""How long rooms with heavy rules keep the AI of an ordinary room waiting."""

import argparse
import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from random import Random
from typing import Any

from benchmarks.strength.budget import HEAVY, fleet_of
from devtools import RAISED_LIMITS, Fleetfire
from fleetfire import Player, Refused, Server
from fleetfire.games.naval.fleet import Fleet, fleet_from_masks
from fleetfire.games.naval.placement import packed_fleet
from fleetfire.protocol.events import Event

_SECONDS = 4
_ORDINARY: dict[str, dict[str, Any] | None] = {"classic": None, "size 12": {"size": 12}}


def _largest(number: int) -> dict[str, Any]:
    """Each room has shapes of its own, so that it shares no table with another."""
    rng = Random(number)
    blocks = ("".join(rng.sample("*" * 15 + "." * 5, 20)) for _ in range(20))
    shapes = [[block[at : at + 5] for at in range(0, 20, 5)] for block in blocks]
    return {**HEAVY["20 shapes on 26x26, unnamed"], "fleet": fleet_of(shapes)}


# The game, and the rules of the room with some number.
_KINDS: dict[str, tuple[str, Callable[[int], dict[str, Any]]]] = {
    "placing": ("classic", lambda _: {"size": 20, "fleet": fleet_of([["*" * 5] * 3] * 20)}),
    "shooting": ("classic", _largest),
    "line": ("line", lambda _: {"size": 6, "first": "guest"}),
    "opening": ("classic", lambda _: {"size": 26, "fleet": fleet_of([["*" * 14]] * 20), "touching": False}),
}


class _Timer(Player):
    """Plays at once, and notes how long the AI took over each thing that was asked of it."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.waits_ms = [0]
        self._asked_at: int | None = None

    async def place(self) -> Fleet:
        return fleet_from_masks(self._naval_rules, await asyncio.to_thread(packed_fleet, self._naval_rules))

    def notice(self, event: Event) -> None:
        if self._asked_at and event.id and getattr(event, "seat", None) == "guest":
            self.waits_ms.append(event.at - self._asked_at)
            self._asked_at = None
        if event.next and "guest" in event.next.seats:
            self._asked_at = self._asked_at or event.at


async def _heavy_room(server: Server, game: str, rules: dict[str, Any]) -> None:
    with suppress(Refused):
        async with server.connect(await server.create(game, rules=rules, ai="expert")) as seat:
            await _Timer(seat, "easy", rounds=50).play()


async def _longest_wait(server: Server, rules: dict[str, Any] | None) -> float:
    """Of opening a room, the AI's placing and its first shots."""
    began = time.monotonic()
    ticket = await server.create(rules=rules, ai="expert")
    opening = time.monotonic() - began
    async with server.connect(ticket) as seat:
        player = _Timer(seat, "easy")
        playing = asyncio.create_task(player.play())
        while len(player.waits_ms) < 8:
            await asyncio.sleep(0.05)
        playing.cancel()
        await seat.leave()
    return max(opening, max(player.waits_ms) / 1000)


async def _keep_timing(server: Server, rules: dict[str, Any] | None) -> float:
    longest, until = 0.0, time.monotonic() + _SECONDS
    while time.monotonic() < until:
        longest = max(longest, await _longest_wait(server, rules))
    return longest


async def _measure(url: str, kind: str, rooms: int) -> list[float]:
    game, rules = _KINDS[kind]
    async with Server(url) as server, asyncio.timeout(120):
        await _longest_wait(server, None)
        heavy = [asyncio.create_task(_heavy_room(server, game, rules(number))) for number in range(rooms)]
        await asyncio.sleep(0.2)
        waits = await asyncio.gather(*(_keep_timing(server, rules) for rules in _ORDINARY.values()))
        for task in heavy:
            task.cancel()
        await asyncio.gather(*heavy, return_exceptions=True)
    return waits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rooms", type=int, default=10, help="how many have heavy rules")
    parser.add_argument("--kind", choices=list(_KINDS), action="append", help="all, unless some are named")
    options = parser.parse_args()
    for kind in options.kind or _KINDS:
        settings = {**RAISED_LIMITS, "AI_MOVE_DELAY_MS": 0}
        with Fleetfire("serve", flags=["--memory"], settings=settings) as server:
            waits = asyncio.run(_measure(server.url, kind, options.rooms))
        figures = ", ".join(f"{name} {wait:.2f} s" for name, wait in zip(_ORDINARY, waits, strict=True))
        print(f"{options.rooms} rooms heavy in {kind}: the longest wait is {figures}", flush=True)


if __name__ == "__main__":
    main()
