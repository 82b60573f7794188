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
    # Closing the connection spares us the rest of the body.
    too_large = HTTPException(413, headers={"Connection": "close"})
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise too_large
    body = b""
    try:
        async with asyncio.timeout(BODY_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > MAX_BODY_BYTES:
                    raise too_large
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, headers={"Connection": "close"}) from None
    return body
