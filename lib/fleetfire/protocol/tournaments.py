"""The bodies of the HTTP API for tournaments."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from fleetfire.games.catalog import Rules
from fleetfire.games.model import OR_NEWER, Model
from fleetfire.games.seats import Seat
from fleetfire.protocol.http import GameName, Level, Seconds
from fleetfire.protocol.text import Name, Title

MAX_ENTRANTS = 32

Format = Literal["round_robin", "knockout"]
TournamentPhase = Literal["open", "playing", "finished"]
EntrantKind = Literal["person", "bot", "ai"]
# "void": its game ended with no winner, and was no draw.
Decision = Literal["played", "draw", "void", "no_show", "withdrawn", "settled", "bye"]
# "wanted": it has a match to play, and has yet to say that it is ready.
EntrantStatus = Literal["waiting", "wanted", "ready", "playing", "done", "withdrawn"]


def _not_blank(name: str) -> str:
    if not name:
        raise ValueError("must not be blank")
    return name


class CreateTournament(Model):
    title: Title = ""
    game: GameName = "classic"
    rules: dict[str, Any] | None = None
    """Replaces fields of the game's rules, except `first`: the tournament shares out first moves."""
    format: Format = "round_robin"
    turn_seconds: Seconds | None = None
    """60 unless given. There is always a clock, so that nobody can hold the others up."""


class Enter(Model):
    name: Annotated[Name, AfterValidator(_not_blank)]
    bot: bool = False


class AddAi(Model):
    level: Level


class Settle(Model):
    winner: Annotated[int, Field(ge=0, lt=10**9)] | None = None
    """An entrant's id."""
    draw: bool = False

    @model_validator(mode="after")
    def _is_one_or_the_other(self) -> Self:
        if self.draw == (self.winner is not None):
            raise ValueError("give either a winner or draw: true")
        return self


class TournamentTicket(Model):
    code: str
    token: str = Field(repr=False)
    """The organiser's."""


class EntrantTicket(Model):
    id: int
    token: str = Field(repr=False)
    """It is also the token of the entrant's seat in each of its games."""


class Place(Model):
    """Where one entrant stands."""

    id: int
    phase: Annotated[TournamentPhase, OR_NEWER]
    status: Annotated[EntrantStatus, OR_NEWER]
    room_code: str | None = None
    seat: Seat | None = None


class Standing(Model):
    rank: int
    id: int
    name: str
    kind: Annotated[EntrantKind, OR_NEWER]
    status: Annotated[EntrantStatus, OR_NEWER]
    played: int
    """Decided matches, with those won or lost without a game. A bye is none."""
    won: int
    drawn: int
    lost: int
    points: int | float


class MatchInfo(Model):
    id: int
    round: int | None = None
    """In a knockout, from 1."""
    host: int | None = None
    """The id of the entrant who moves first."""
    guest: int | None = None
    under_way: bool = False
    room_code: str | None = None
    """Of the game under way, once its room is open."""
    games: list[str] = Field(default_factory=list)
    """The rooms of all its games so far, oldest first. Each has a replay."""
    deadline: int | None = None
    """Whoever is not ready by then loses it. Epoch milliseconds."""
    decision: Annotated[Decision, OR_NEWER] | None = None
    winner: int | None = None


class TournamentInfo(Model):
    code: str
    title: str
    game: str
    rules: Rules
    requires: list[str] | None = None
    """The features that a client needs to play by these rules."""
    format: Annotated[Format, OR_NEWER]
    turn_seconds: int | float
    no_show_seconds: int | float
    phase: Annotated[TournamentPhase, OR_NEWER]
    ended_early: bool
    expires_at: int
    """When it is removed, with its replays. While it is being played, when it is ended."""
    watch_token: str
    """As a bearer token, it frees further look-ups from the limit on requests."""
    standings: list[Standing]
    matches: list[MatchInfo]
    now: int | None = None
    """The server's time, while a match has a `deadline`."""
