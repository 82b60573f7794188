"""JSON text frames, as both protocol versions write and check them."""

from collections.abc import Mapping
from typing import Any, Literal, TypeVar, get_args

from msgspec import json
from pydantic import ValidationError
from pydantic_core import from_json

from fleetfire.games.errors import explain
from fleetfire.games.model import Model, fields_of
from fleetfire.protocol.text import clean_text

MAX_FRAME_BYTES = 4096
# The largest integer that JavaScript holds exactly.
MAX_INTEGER = 2**53 - 1

ErrorCode = Literal["VALIDATION", "CONFLICT", "VERSION_MISMATCH", "RATE_LIMITED", "FATAL"]

M = TypeVar("M", bound=Model)


class FrameError(Exception):
    def __init__(self, code: ErrorCode, detail: str) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = clean_text(detail)


def by_type(union: Any) -> dict[str, Any]:
    """The models of a union, by the `type` that names each on the wire."""
    return {model.model_fields["type"].default: model for model in get_args(union)}


def encode(frame: Any) -> str:
    """The text of any frame that has `v` and `type`."""
    return json.encode({"v": frame.v, "type": frame.type, **fields_of(frame)}).decode()


def validate_strictly(model: type[M], fields: Mapping[str, Any]) -> M:
    """Read what a client sent: no unknown field, no coercion, and `null` counts as absent."""
    if None in fields.values():
        fields = {name: value for name, value in fields.items() if value is not None}
    valid: M = model.__pydantic_validator__.validate_python(
        fields, strict=True, extra="forbid", by_name=False
    )
    return valid


def parse_strictly(text: str, version: int, models: Mapping[str, type[M]]) -> M:
    try:
        fields = from_json(text, allow_inf_nan=False, cache_strings="keys")
    except (ValueError, TypeError):
        raise FrameError("VALIDATION", "A frame must be valid JSON.") from None
    if not isinstance(fields, dict):
        raise FrameError("VALIDATION", "A frame must be a JSON object.")
    v, kind = fields.get("v"), fields.get("type")
    if type(v) is not int:
        raise FrameError("VALIDATION", f"v: must be the integer {version}.")
    if v != version:
        raise FrameError("VERSION_MISMATCH", f"This socket speaks version {version}.")
    if not isinstance(kind, str) or kind not in models:
        raise FrameError("VALIDATION", f"type: must be one of {', '.join(models)}.")
    try:
        return validate_strictly(models[kind], fields)
    except ValidationError as error:
        raise FrameError("VALIDATION", explain(error)) from None
