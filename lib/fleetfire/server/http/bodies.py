"""Request bodies: bounded in size and time, and read as JSON whatever type they claim to have."""

import asyncio
import codecs
from typing import Any

from fastapi import Request
from pydantic import ValidationError
from pydantic_core import from_json
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from fleetfire.games.errors import Malformed, explain
from fleetfire.games.model import Model
from fleetfire.protocol.framing import M, validate_strictly
from fleetfire.protocol.text import clean_text
from fleetfire.server.telemetry.refusals import Limit, count_refusal

# Several times the largest fleet that anyone would write out.
MAX_BODY_BYTES = 16_384
BODY_SECONDS = 10


async def read_body(request: Request, model: type[M]) -> M:
    text = (await _read_bytes(request)).removeprefix(codecs.BOM_UTF8).strip()
    try:
        fields = from_json(text or b"{}", allow_inf_nan=False)
    except ValueError as error:
        raise Malformed(f"The body is not valid JSON: {error}.") from None
    if not isinstance(fields, dict):
        raise Malformed("The body must be a JSON object.")
    try:
        return validate_strictly(model, fields)
    except ValidationError as error:
        raise Malformed(clean_text(explain(error))) from None


def takes(model: type[Model]) -> dict[str, Any]:
    """The OpenAPI description of an optional body."""
    schema = model.model_json_schema() | {"additionalProperties": False}
    return {"requestBody": {"required": False, "content": {"application/json": {"schema": schema}}}}


async def _read_bytes(request: Request) -> bytes:
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise _refused(413, "request_size")
    body = b""
    try:
        async with asyncio.timeout(BODY_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > MAX_BODY_BYTES:
                    raise _refused(413, "request_size")
    except (TimeoutError, ClientDisconnect):
        raise _refused(408, "request_time") from None
    return body


def _refused(status: int, limit: Limit) -> HTTPException:
    count_refusal(limit)
    # Closing the connection spares us the rest of the body.
    return HTTPException(status, headers={"Connection": "close"})
