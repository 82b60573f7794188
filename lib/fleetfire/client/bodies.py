"""What a request carries, checked before it is sent."""

import secrets
from typing import Any, TypeVar

from pydantic import ValidationError

from fleetfire.client.errors import Refused
from fleetfire.games.errors import Malformed, explain
from fleetfire.games.model import Model
from fleetfire.protocol.http import parse_key
from fleetfire.protocol.text import MAX_NAME, clean_text

M = TypeVar("M", bound=Model)


def key_or_new(given: str | None) -> str:
    try:
        return secrets.token_urlsafe(24) if given is None else parse_key(given)
    except Malformed as error:
        raise Refused(str(error), "bad-request") from None


def checked_body(model: type[M], **fields: Any) -> M:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        raise Refused(explain(error), "bad-request") from None


def named_body(model: type[M], name: str | None, **fields: Any) -> M:
    return checked_body(model, name=clean_text(name or "", MAX_NAME) or None, **fields)
