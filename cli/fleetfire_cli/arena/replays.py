"""An arena's games as replay files, in the format that a server writes."""

import re
from pathlib import Path

from fleetfire.games.seats import SEATS
from fleetfire.protocol.events import REPLAY_FORMAT, Closed, Joined, Opened, stamp
from fleetfire.protocol.features import required_by
from fleetfire.protocol.room_code import room_code_for
from fleetfire.protocol.text import clean_text
from fleetfire_cli.arena.game import GameLog
from fleetfire_cli.arena.tournament import ArenaTournament, Fixture
from fleetfire_cli.errors import CommandError
from fleetfire_cli.paths import with_home


def replay_of(tournament: ArenaTournament, fixture: Fixture, log: GameLog) -> str:
    """Every time in it is 0, so that the same game is the same file."""
    opened = Opened(
        format=REPLAY_FORMAT,
        room_code=room_code_for(fixture.seed),
        game=tournament.game,
        rules=tournament.rules,
        turn_seconds=None,
        read_seconds=60,
        verified=False,
        watchable=False,
        quick_match=False,
        requires=required_by(tournament.rules.model_dump()) or None,
    )
    names = {seat: tournament.entrants[getattr(fixture, seat)].name for seat in SEATS}
    whole: GameLog = [
        (opened, None),
        *((Joined(seat=seat, name=name, bot=True), None) for seat, name in names.items()),
        *log,
        (Closed(reason="left"), None),
    ]
    return "".join(stamp(fact, n=n, at=0, awaited=then) + "\n" for n, (fact, then) in enumerate(whole, 1))


class ReplayFolder:
    def __init__(self, path: Path) -> None:
        self._path = with_home(path)
        try:
            self._path.mkdir(parents=True, exist_ok=True)
            is_used = any(self._path.glob("*.jsonl"))
        except OSError as error:
            raise self._refusal(error.strerror) from None
        if is_used:
            raise self._refusal("It has replays already. Choose another folder, or empty it")

    def save(self, tournament: ArenaTournament, fixture: Fixture, replay: str) -> None:
        host, guest = (_slug(tournament.entrants[index].name) for index in (fixture.host, fixture.guest))
        name = f"{fixture.number:0{len(str(tournament.games))}}-{host}-vs-{guest}.jsonl"
        try:
            with (self._path / name).open("xb") as file:
                file.write(replay.encode())
        except OSError as error:
            raise self._refusal(error.strerror) from None

    def _refusal(self, reason: str | None) -> CommandError:
        return CommandError(f"Cannot write replays to {clean_text(str(self._path))}: {reason}.")


def _slug(name: str) -> str:
    return "_".join(re.findall("[a-z0-9]+", name.lower())) or "bot"
