"""The program of a worker process, which referees one game at a time."""

from fleetfire_cli.arena.entrants import Broken, BuiltIn
from fleetfire_cli.arena.game import Game, Outcome
from fleetfire_cli.arena.plan import Fixture, Plan
from fleetfire_cli.arena.replays import replay_of
from fleetfire_cli.bots.bot import Bot
from fleetfire_cli.bots.child import serve


class Worker:
    def __init__(self) -> None:
        self._plan: Plan | None = None
        self._bots: dict[int, Bot | BuiltIn] = {}

    def answer(self, request: Plan | Fixture) -> Outcome:
        """The plan comes first, and once."""
        if isinstance(request, Plan):
            self._plan = request
            return Outcome()
        assert self._plan is not None
        return self._play(self._plan, request)

    def close(self) -> None:
        for bot in list(self._bots.values()):
            bot.close()

    def _play(self, plan: Plan, fixture: Fixture) -> Outcome:
        # A pair's games come together, so two processes at a time are enough.
        pair = {fixture.host, fixture.guest}
        for index in self._bots.keys() - pair:
            self._bots[index].close()
        self._bots = {index: self._bots.get(index) or _bot(plan, index) for index in pair}
        game = Game(
            plan.rules, {"host": self._bots[fixture.host], "guest": self._bots[fixture.guest]}, fixture.seed
        )
        outcome, story = game.play()
        if plan.keeps_replays:
            outcome.replay = replay_of(plan, fixture, story)
        return outcome


def _bot(plan: Plan, index: int) -> Bot | BuiltIn:
    _, player, broken = plan.entrants[index]
    if broken is not None:
        return Broken(broken)
    if isinstance(player, str):
        return BuiltIn(player)
    return Bot(player, move_seconds=plan.move_seconds, show_output=plan.show_output)


if __name__ == "__main__":
    worker = Worker()
    serve(worker.answer, on_hang_up=worker.close)
