"""What peers and users send, read as loosely as real ones write it. Unknown fields are ignored."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from fleetfire.games.moves import Outcome
from fleetfire.protocol.text import clean_text
from fleetfire_bridges.xl.cells import cell_of
from fleetfire_bridges.xl.errors import XlFault
from fleetfire_bridges.xl.rules import STANDARD, parse_rules

ROOT = "/xl-spaceship"
# For a request and for a reply. The largest honest one is a few hundred bytes.
MAX_BODY_BYTES = 16_384

_OUTCOMES: Mapping[str, Outcome] = {"miss": "MISS", "unknown": "MISS", "hit": "HIT", "kill": "SUNK"}


def _hostname(text: str) -> str:
    host = text.strip().removeprefix("[").removesuffix("]")
    if not re.fullmatch(r"[A-Za-z0-9_.:-]{1,253}", host):
        raise ValueError("should be a host's name or address, with no http:// and no path")
    return host


def _game_id(text: str) -> str:
    if "/" in text or text in ("new", ".", "..") or not text.isprintable():
        raise ValueError("should be fit to end a path")
    return text


def _shot(text: str) -> str:
    if cell_of(text) is None:
        raise ValueError("should be a cell from 0x0 to FxF")
    return text


def _outcome(word: object) -> Outcome:
    try:
        return _OUTCOMES[str(word).strip().lower()]
    except KeyError:
        raise ValueError("should be hit, kill or miss") from None


Id = Annotated[str, Field(min_length=1, max_length=200)]
RuleSet = Annotated[str, BeforeValidator(parse_rules)]


class Message(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)


class HostAndPort(Message):
    hostname: Annotated[str, AfterValidator(_hostname)]
    port: Annotated[int, Field(ge=1, le=65535)]

    def __str__(self) -> str:
        return f"[{self.hostname}]:{self.port}" if ":" in self.hostname else f"{self.hostname}:{self.port}"


class Pilot(Message):
    user_id: Id
    full_name: str | None = None

    @property
    def name(self) -> str:
        """Fit to show and to log."""
        return clean_text(self.full_name or "", 80) or clean_text(self.user_id, 80) or "The peer"


class Challenge(Pilot):
    spaceship_protocol: HostAndPort
    rules: RuleSet = STANDARD


class Acceptance(Pilot):
    game_id: Annotated[Id, AfterValidator(_game_id)]
    starting: Id
    # A peer that names no rules knows only these, whatever it was asked for.
    rules: RuleSet = STANDARD


class Order(Message):
    """A user's wish to challenge someone."""

    spaceship_protocol: HostAndPort
    rules: RuleSet = STANDARD
    is_flat: bool = False

    @model_validator(mode="before")
    @classmethod
    def _unflatten(cls, fields: Any) -> Any:
        if not isinstance(fields, dict):
            return fields
        return {"spaceship_protocol": fields, **fields, "is_flat": "spaceship_protocol" not in fields}


class Salvo(Message):
    salvo: Annotated[list[Annotated[str, AfterValidator(_shot)]], Field(min_length=1)]


class Standing(Message):
    player_turn: str | None = None
    won: str | None = None


class SalvoAnswer(Message):
    """The answer to a salvo."""

    salvo: dict[str, Annotated[Outcome, BeforeValidator(_outcome)]]
    game: Standing = Standing()


M = TypeVar("M", bound=Message)


def parse(model: type[M], body: bytes) -> M:
    try:
        return model.model_validate_json(body.removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        fault = error.errors()[0]
    if not fault["loc"]:
        raise XlFault("The body should be a JSON object.")
    field = clean_text(".".join(map(str, fault["loc"])), 60)
    if fault["type"] == "missing":
        raise XlFault(f"{field} is missing.")
    _, should, wanted = fault["msg"].partition("should ")
    advice = should + wanted.partition(", unable to")[0].partition(" after validation")[0]
    raise XlFault(f"{field} {advice or 'is not valid'}.")
