"""The program of a worker process, which referees one game at a time."""

from fleetfire_cli.arena.bench import BENCHED
from fleetfire_cli.arena.entrants import Broken, BuiltIn
from fleetfire_cli.arena.game import ArenaGame, GameResult
from fleetfire_cli.arena.replays import replay_of
from fleetfire_cli.arena.tournament import ArenaTournament, Fixture
from fleetfire_cli.bots.bot import Bot
from fleetfire_cli.bots.child import serve


class Worker:
    def __init__(self) -> None:
        self._tournament: ArenaTournament | None = None
        self._bots: dict[int, Bot | BuiltIn] = {}

    def answer(self, request: ArenaTournament | Fixture) -> GameResult:
        """The tournament comes first, and once."""
        if isinstance(request, ArenaTournament):
            self._tournament = request
            return GameResult()
        assert self._tournament is not None
        return self._play(self._tournament, request)

    def close(self) -> None:
        for bot in list(self._bots.values()):
            bot.close()

    def _play(self, tournament: ArenaTournament, fixture: Fixture) -> GameResult:
        # A pair's games come together, so two processes at a time are enough.
        pair = {fixture.host, fixture.guest}
        for index in self._bots.keys() - pair:
            self._bots[index].close()
        self._bots = {index: self._bots.get(index) or _bot(tournament, index) for index in pair}
        bots = self._bots | dict.fromkeys(fixture.benched, Broken(BENCHED))
        game = ArenaGame(
            tournament.rules, {"host": bots[fixture.host], "guest": bots[fixture.guest]}, fixture.seed
        )
        result, log = game.play()
        if tournament.keeps_replays:
            result.replay = replay_of(tournament, fixture, log)
        return result


def _bot(tournament: ArenaTournament, index: int) -> Bot | BuiltIn:
    _, player, broken, _ = tournament.entrants[index]
    if broken is not None:
        return Broken(broken)
    if isinstance(player, str):
        return BuiltIn(player)
    return Bot(player, move_seconds=tournament.move_seconds, show_output=tournament.show_output)


if __name__ == "__main__":
    worker = Worker()
    serve(worker.answer, on_hang_up=worker.close)
