"""Protocol v2: a room's events. The same text is stored, sent to both seats and written to a replay."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from msgspec import Struct, json
from pydantic import ConfigDict
from pydantic_core import from_json

from fleetfire.games import facts
from fleetfire.games.board import Direction
from fleetfire.games.catalog import Rules
from fleetfire.games.facts import Ending, Fact, Next
from fleetfire.games.model import OR_NEWER, Model
from fleetfire.games.moves import PlacedShip
from fleetfire.games.seats import Seat
from fleetfire.protocol.features import GameTerms
from fleetfire.protocol.frames import Notice
from fleetfire.protocol.framing import by_type

REPLAY_FORMAT = 1

Closing = Literal["left", "expired", "no_show", "operator"]
Pace = Literal["live", "relaxed"]
# A limit on time that has ended a round.
TimeLimit = Literal["away", "answer", "placing", "turn", "proof", "lifetime", "join"]


class Expiries(Model):
    """When each limit on time that now applies will run out, in epoch milliseconds."""

    join: int | None = None
    """The room closes unless a guest has come."""
    round: int | None = None
    """The round's lifetime ends."""
    host: int | None = None
    """The host, who is away, forfeits."""
    guest: int | None = None
    room: int | None = None
    """The room closes: both seats are away, or its result has been kept for long enough."""


def _require_envelope(schema: dict[str, Any]) -> None:
    schema["required"] = ["v", "type", "n", "at", "next", *schema.get("required", [])]


class Event(Fact):
    """The envelope. Its defaults serve the room, which states a fact first and stamps it later."""

    model_config = ConfigDict(json_schema_extra=_require_envelope)

    v: Literal[2] = 2
    n: int = 0
    at: int = 0
    next: Next | None = None
    id: int | None = None
    """On the first event that a command caused: that command's."""
    expires: Expiries | None = None
    """Takes the place of the last one. With `next.deadline`, these are all the limits that can end a game."""


class Opened(Event):
    type: Literal["OPENED"] = "OPENED"
    format: int
    room_code: str
    game: str
    rules: Rules
    turn_seconds: int | float | None
    read_seconds: int | float
    verified: bool
    watchable: bool
    quick_match: bool
    pace: Annotated[Pace, OR_NEWER] = "live"
    away_seconds: int | float | None = None
    """In a live room: how long a seat may be away."""
    single_round: bool = False
    """There is no rematch, as in a tournament's game."""
    requires: list[str] | None = None
    """The features that a client needs to play by these rules."""


class UnknownGame(Event):
    """How a client reads an OPENED whose rules it does not wholly understand."""


class Restored(Event):
    """A client's own word that the room has gone back to an earlier copy. All of its events follow."""

    type: Literal["RESTORED"] = "RESTORED"
    head: int
    """The last of the events that tell where the room now stands."""


class Joined(Event):
    type: Literal["JOINED"] = "JOINED"
    seat: Seat
    name: str | None
    bot: bool


class Started(Event):
    type: Literal["STARTED"] = "STARTED"
    round: int
    first: Seat
    forecast: Direction | None = None
    """With wind: where the first gust will blow."""


class Away(Event):
    type: Literal["AWAY"] = "AWAY"
    seat: Seat


class Back(Event):
    type: Literal["BACK"] = "BACK"
    seat: Seat


class Readied(facts.Readied, Event):
    type: Literal["READIED"] = "READIED"


class Fired(facts.Fired, Event):
    type: Literal["FIRED"] = "FIRED"


class Reported(facts.Reported, Event):
    type: Literal["REPORTED"] = "REPORTED"


class Gust(facts.Gust, Event):
    type: Literal["GUST"] = "GUST"


class Drew(facts.Drew, Event):
    type: Literal["DREW"] = "DREW"


class Chatted(Event):
    type: Literal["CHATTED"] = "CHATTED"
    seat: Seat
    text: str | None = None
    """Withheld from spectators and replays."""


class Resigned(Event):
    type: Literal["RESIGNED"] = "RESIGNED"
    seat: Seat


class RematchOffered(Event):
    type: Literal["REMATCH_OFFERED"] = "REMATCH_OFFERED"
    seat: Seat


class Left(Event):
    type: Literal["LEFT"] = "LEFT"
    seat: Seat


class Extended(Event):
    """The server was out of service, so `next.deadline` has started again."""

    type: Literal["EXTENDED"] = "EXTENDED"


class Claimed(Event):
    type: Literal["CLAIMED"] = "CLAIMED"
    winner: Seat | None
    reason: Annotated[Ending, OR_NEWER]
    limit: Annotated[TimeLimit, OR_NEWER] | None = None


class Revealed(Event):
    type: Literal["REVEALED"] = "REVEALED"
    seat: Seat
    salt: str
    fleet: list[PlacedShip]
    honest: bool


class Finished(Event):
    type: Literal["FINISHED"] = "FINISHED"
    winner: Seat | None
    reason: Annotated[Ending, OR_NEWER]
    limit: Annotated[TimeLimit, OR_NEWER] | None = None


class Closed(Event):
    type: Literal["CLOSED"] = "CLOSED"
    reason: Annotated[Closing, OR_NEWER]


KnownEvent = (
    Opened | Joined | Started | Away | Back | Readied | Fired | Reported | Drew | Chatted | Resigned
    | RematchOffered | Left | Extended | Claimed | Revealed | Finished | Closed | Gust
)  # fmt: skip

_SERVER_FRAMES: dict[str, type[KnownEvent | Notice]] = by_type(KnownEvent | Notice)


def parse_server_frame(text: str) -> Event | Notice | None:
    """Read as a client must: an unknown event is a plain `Event`, and any other unknown frame is None.

    Raises `ValueError` for text that is no frame at all.
    """
    fields = from_json(text, cache_strings="keys")
    if not isinstance(fields, dict) or not isinstance(fields.get("type"), str):
        raise ValueError("A frame is a JSON object with a type.")
    model = _SERVER_FRAMES.get(fields["type"], Event if "n" in fields else None)
    if model is Opened and not GameTerms.model_validate(fields).is_understood:
        model = UnknownGame
    return None if model is None else model.model_validate(fields)


def stamp(
    fact: Fact,
    *,
    n: int,
    at: int,
    awaited: Next | None,
    deadline: int | None = None,
    extra: Mapping[str, object] = {},
) -> str:
    """A fact as the text of an event. `extra` is further fields of its envelope."""
    follows = awaited and awaited.json_fields
    if follows and deadline is not None:
        follows = {**follows, "deadline": deadline}
    event = {"v": 2, "type": fact.type, "n": n, "at": at, "next": follows, **extra, **fact.json_fields}
    return json.encode(event).decode()


class _Typed(Struct):
    type: str


_decode_type = json.Decoder(_Typed).decode


def type_of(event: str) -> str:
    return _decode_type(event).type


class _Mark(Struct):
    type: str
    at: int


_decode_mark = json.Decoder(_Mark).decode


def is_same_event(one: str, another: str) -> bool:
    """For two with the same `n`. They differ only if the room has been restored, and has gone another way."""
    return one == another or _decode_mark(one) == _decode_mark(another)


def for_spectator(event: str) -> str:
    """Chat is for the two seats. Others learn only that something was said."""
    if type_of(event) != "CHATTED":
        return event
    fields = {name: value for name, value in json.decode(event).items() if name not in ("text", "v1")}
    return json.encode(fields).decode()
