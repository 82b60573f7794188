"""Bots play a round robin while replicas are killed. Its standings must be those of its replays."""

import argparse
import asyncio
import sys
import time
from collections import Counter
from contextlib import suppress
from itertools import combinations, cycle
from typing import NamedTuple

from benchmarks.chaos.deployment import Deployment, deployed
from devtools.process import scratch_directory
from fleetfire import Ended, Entrant, Player, Server, Timing
from fleetfire.protocol import events
from fleetfire.protocol.tournaments import MAX_ENTRANTS, TournamentInfo

# Short games, so that much of the time goes on beginning and counting them, where a kill could do harm.
RULES = {"size": 5, "fleet": [{"ship": "CRUISER", "shape": ["***"]}, {"ship": "BOAT", "shape": ["**"]}]}
BETWEEN_KILLS_SECONDS = 2
LONGEST_SECONDS = 900


class Game(NamedTuple):
    host: str
    guest: str
    winner: str | None
    reason: str
    began: int
    ended: int


async def play_games(server: Server, entrant: Entrant) -> None:
    async for ticket in entrant.games():
        async with server.connect(ticket) as connection:
            await Player(connection, "medium").play()
            with suppress(Ended):
                await connection.leave()


async def kill_replicas(deployment: Deployment, kills: Counter[str], is_over: asyncio.Event) -> None:
    """Each in turn, so that whichever rooms replica has the tournament is among them."""
    cluster = deployment.cluster
    for victim in cycle([*cluster.rooms, cluster.gateways[0], *cluster.rooms, cluster.gateways[1]]):
        await asyncio.sleep(BETWEEN_KILLS_SECONDS)
        if is_over.is_set():
            return
        await asyncio.to_thread(victim.kill)
        kills[victim.role] += 1
        await asyncio.to_thread(victim.start)


async def read_game(server: Server, room: str) -> Game:
    replay = await server.replay(room)
    names = {event.seat: event.name or "" for event in replay if isinstance(event, events.Joined)}
    [end] = [event for event in replay if isinstance(event, events.Finished)]
    return Game(
        names["host"], names["guest"], end.winner and names[end.winner], end.reason, replay[0].at, end.at
    )


def faults_in(info: TournamentInfo, games: list[Game]) -> list[str]:
    names = sorted(row.name for row in info.standings)
    won = Counter(game.winner for game in games)
    over_equals = Counter(game.winner for game in games if won[game.host] == won[game.guest])
    merits = {name: (won[name], over_equals[name]) for name in names}
    expected = {
        name: (
            1 + sum(other > merits[name] for other in merits.values()),
            len(names) - 1,
            won[name],
            won[name],
        )
        for name in names
    }
    checks = {
        "A pair did not meet exactly once.": sorted(tuple(sorted(game[:2])) for game in games)
        == list(combinations(names, 2)),
        "A game was not played to its end.": all(game.reason == "sunk" for game in games),
        "A bot had two games at once.": not any(
            {*one[:2]} & {*other[:2]} and max(one.began, other.began) < min(one.ended, other.ended)
            for one, other in combinations(games, 2)
        ),
        "The standings differ from the replays'.": expected
        == {row.name: (row.rank, row.played, row.won, row.points) for row in info.standings},
    }
    return [fault for fault, holds in checks.items() if not holds]


async def run(deployment: Deployment, bots: int) -> list[str]:
    kills, is_over = Counter[str](), asyncio.Event()
    timing = Timing(retry_seconds=30, connect_seconds=30)
    async with Server(deployment.proxy.url, timing=timing) as server, asyncio.timeout(LONGEST_SECONDS):
        tournament = await server.create_tournament("Under fire", rules=RULES)
        entrants = [await tournament.enter(f"Bot {number}", bot=True) for number in range(bots)]
        await tournament.start()
        began = time.monotonic()
        killing = asyncio.create_task(kill_replicas(deployment, kills, is_over))
        try:
            await asyncio.gather(*(play_games(server, entrant) for entrant in entrants))
            seconds = time.monotonic() - began
        finally:
            is_over.set()
            await killing
        info = await tournament.look_up()
        games = [await read_game(server, room) for match in info.matches for room in match.games]
    print(f"{bots} bots played {len(games)} games in {seconds:.0f} s.")
    print(f"Killed meanwhile: {kills['rooms']} rooms replicas and {kills['gateway']} gateways.")
    return faults_in(info, games) + ["No rooms replica was killed."] * (not kills["rooms"])


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.tournament", description=__doc__)
    parser.add_argument(
        "--bots", type=int, default=MAX_ENTRANTS, choices=range(2, MAX_ENTRANTS + 1), metavar="N"
    )
    bots, directory = parser.parse_args().bots, scratch_directory()
    print(f"Logs are in {directory}", file=sys.stderr)
    with deployed(directory, ai_pause_seconds=0) as deployment:
        faults = asyncio.run(run(deployment, bots))
    print(*(faults or ["The standings equal those of the replays."]), sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
