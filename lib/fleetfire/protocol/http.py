"""The bodies of the HTTP API."""

import re
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, StringConstraints, model_validator

from fleetfire.games.catalog import Rules
from fleetfire.games.errors import Malformed
from fleetfire.games.facts import Ending, Next
from fleetfire.games.model import OR_NEWER, Model
from fleetfire.games.naval.layouts import Layout
from fleetfire.games.seats import Seat
from fleetfire.protocol.events import Pace, TimeLimit
from fleetfire.protocol.text import Name

Level = Literal["easy", "medium", "hard", "expert"]
LEVELS: tuple[Level, ...] = get_args(Level)

Phase = Literal["waiting", "placing", "playing", "finished"]
GameName = Annotated[str, StringConstraints(max_length=40)]
Seconds = Annotated[float, Field(ge=1, le=3600)]

KEY_HEADER = "Idempotency-Key"
TOKEN_HEADER = "Fleetfire-Token"
# 22 characters of base64 hold 128 bits.
KEY_PATTERN = "^[!-~]{22,255}$"


def parse_key(text: str) -> str:
    if not re.fullmatch(KEY_PATTERN, text):
        raise Malformed(f"An {KEY_HEADER} is a random secret of 22 to 255 ASCII characters, without spaces.")
    return text


class CreateRoom(Model):
    game: GameName = "classic"
    rules: dict[str, Any] | None = None
    """Replaces fields of the game's rules."""
    name: Name | None = None
    ai: Level | None = None
    """Seats the AI as guest."""
    turn_seconds: Seconds | None = None
    read_seconds: Seconds | None = None
    """How long a connected seat may take to REPORT or REVEAL."""
    verified: bool = False
    watchable: bool = False
    pace: Pace = "live"
    """In a relaxed room being away never loses, and whoever is awaited has days."""

    @model_validator(mode="after")
    def _has_no_clock_if_relaxed(self) -> Self:
        if self.pace == "relaxed" and self.turn_seconds is not None:
            raise ValueError("a relaxed room has no clock: leave out turnSeconds, or pace")
        return self


class TakeSeat(Model):
    name: Name | None = None


class FindMatch(Model):
    game: GameName = "classic"
    name: Name | None = None
    client: Annotated[str, StringConstraints(min_length=1, max_length=64)] | None = None
    """A random name for this browser or program. Two requests with the same one never meet."""
    bot: bool = False
    """Tells the stranger that this player is a bot."""
    after: Annotated[str, StringConstraints(max_length=40)] | None = None
    """The code of a match that fell through. Whoever stayed in it goes to the front of the queue."""


class MatchQueues(Model):
    waiting: dict[str, int]
    """For each game, how many are waiting for a stranger."""


class Maintenance(Model):
    message: str | None
    """The operator's words for players, while no new room can open. Null at other times."""


class Ticket(Model):
    """The right to a seat. Whoever holds the token holds the seat."""

    room_code: str
    seat: Seat
    token: str = Field(repr=False)


class Names(Model):
    host: str | None
    guest: str | None


class RoundResult(Model):
    winner: Seat | None
    reason: Annotated[Ending, OR_NEWER]
    limit: Annotated[TimeLimit, OR_NEWER] | None = None


class RoomInfo(Model):
    room_code: str
    game: str
    rules: Rules
    phase: Annotated[Phase, OR_NEWER]
    names: Names
    free_seat: bool
    turn_seconds: int | float | None
    verified: bool
    watchable: bool
    pace: Annotated[Pace, OR_NEWER] = "live"
    requires: list[str] | None = None
    """The features that a client needs to play by these rules."""
    round: int | None = None
    """With `next` and `result`, told only to one who gives a seat's token."""
    next: Next | None = None
    result: RoundResult | None = None


class GameInfo(Model):
    game: str
    rules: Rules
    levels: list[str]
    layouts: list[Layout]
    """Ready-made fleets, legal under the rules as they stand."""


class GameList(Model):
    games: list[GameInfo]


class AppConfig(Model):
    """The settings that the web app takes from its gateway."""

    version: str
    public_url: str | None
    lan_url: str | None
    """Where others on the server's network can reach it. Told only to a browser on the server itself."""
    http_timeout_seconds: float
    handshake_timeout_seconds: float
    keep_alive_seconds: float
    join_retry_count: int
    join_retry_delay_ms: float
    room_idle_timeout_seconds: float
    ai_move_delay_ms: float
    ai_decision_budget_ms: float
    ai_seed: int | None


class V1Room(Model):
    room_code: str


class V1RoomInfo(Model):
    participants: int


class Problem(Model):
    type: str
    title: str
    status: int
    detail: str
