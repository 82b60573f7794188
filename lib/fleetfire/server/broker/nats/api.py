"""Calls to JetStream's JSON API."""

from typing import Any

import msgspec

from fleetfire.server.broker.interface import Unavailable
from fleetfire.server.broker.nats.socket import NatsSocket

Json = dict[str, Any]

NO_LEADER = 10008
NO_CONSUMER = 10014
NO_RESOURCES = 10023
NO_ENTRY = 10037
NO_SEQUENCE = 10043
DELETE_FAILED = 10057
NAME_IN_USE = 10058
NO_STREAM = 10059
WRONG_LAST_SEQUENCE = 10071
STORE_FAILED = 10077
WRITE_IN_FLIGHT = 10164

_decode = msgspec.json.Decoder(Json).decode


class JetStreamError(Unavailable):
    """JetStream answered with an error. Unless the caller knows its code, that counts as an outage."""

    def __init__(self, code: int, description: str) -> None:
        super().__init__(f"JetStream refused: {description} ({code}).")
        self.code = code
        self.description = description


def parse_reply(data: bytes) -> Json:
    try:
        reply = _decode(data)
    except msgspec.DecodeError:
        raise Unavailable("The answer was not JetStream's.") from None
    if error := reply.get("error"):
        raise JetStreamError(error.get("err_code", 0), error.get("description", ""))
    return reply


async def call(socket: NatsSocket, method: str, body: Json | None = None) -> Json:
    data = msgspec.json.encode(body) if body else b""
    return parse_reply(await socket.request(socket.names.api + method, data))


def nanoseconds(seconds: float) -> int:
    return round(seconds * 1e9)
