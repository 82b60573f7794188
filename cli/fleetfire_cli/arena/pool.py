"""Spreading a tournament's games over worker processes."""

import os
import sys
import threading
from collections.abc import Generator
from contextlib import ExitStack
from queue import SimpleQueue

from fleetfire_cli.arena.bench import Bench
from fleetfire_cli.arena.game import GameResult
from fleetfire_cli.arena.tournament import ArenaTournament, Fixture
from fleetfire_cli.bots.child import Child, ChildEnded
from fleetfire_cli.errors import CommandError


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def play_all(tournament: ArenaTournament, workers: int) -> Generator[tuple[Fixture, GameResult], None, None]:
    """Each game as it ends, so in no fixed order. Closing the generator ends every process."""
    fixtures, bench, turn = tournament.fixtures(), Bench(), threading.Lock()
    played: SimpleQueue[tuple[Fixture, GameResult] | Exception] = SimpleQueue()

    def feed(worker: Child) -> None:
        try:
            worker.ask(tournament, GameResult)
            while True:
                with turn:
                    fixture = next(fixtures, None)
                if fixture is None:
                    return
                result = worker.ask(fixture._replace(benched=bench.entrants), GameResult)
                with turn:
                    bench.note(fixture, result)
                played.put((fixture, result))
        except Exception as error:
            played.put(error)

    with ExitStack() as stack:
        for _ in range(min(workers, tournament.games)):
            worker = Child("fleetfire_cli.arena.worker", show_output=True)
            stack.callback(worker.stop)
            threading.Thread(target=feed, args=[worker], daemon=True).start()
        for _ in range(tournament.games):
            result = played.get()
            if isinstance(result, ChildEnded):
                raise CommandError(f"A worker {result}. If memory ran out, try fewer --workers.")
            if isinstance(result, Exception):
                raise result
            yield result
