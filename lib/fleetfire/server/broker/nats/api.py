"""Calls to JetStream's JSON API."""

from typing import Any

import msgspec

from fleetfire.server.broker.interface import NoSpace, Unavailable
from fleetfire.server.broker.nats.socket import NatsSocket

Json = dict[str, Any]

ACCOUNT_FULL = 10002
NO_PEERS = 10005
NO_LEADER = 10008
NO_CONSUMER = 10014
NO_RESOURCES = 10023
NO_ENTRY = 10037
NO_SEQUENCE = 10043
NO_STORAGE = 10047
DELETE_FAILED = 10057
NAME_IN_USE = 10058
NO_STREAM = 10059
SUBJECTS_OVERLAP = 10065
WRONG_LAST_SEQUENCE = 10071
STORE_FAILED = 10077
MAX_BYTES_REQUIRED = 10113
WRITE_IN_FLIGHT = 10164

_FULL_CODES = (ACCOUNT_FULL, NO_RESOURCES, NO_STORAGE)
# These come under codes that have other causes too.
_DISK_FULL_WORDS = ("no space left", "quota exceeded")
_FULL_WORDS = ("maximum bytes", "insufficient storage", *_DISK_FULL_WORDS)

_decode = msgspec.json.Decoder(Json).decode


class JetStreamError(Unavailable):
    """JetStream answered with an error. Unless the caller knows its code, that counts as an outage."""

    def __init__(self, code: int, description: str) -> None:
        super().__init__(f"JetStream refused: {description} ({code}).")
        self.code = code
        self.description = description


class JetStreamFull(JetStreamError, NoSpace):
    @property
    def is_servers(self) -> bool:
        """Whether the server or its disk is full, and not just the account or the stream."""
        return self.code == NO_RESOURCES or any(words in self.description for words in _DISK_FULL_WORDS)


def parse_reply(data: bytes) -> Json:
    try:
        reply = _decode(data)
    except msgspec.DecodeError:
        raise Unavailable("The answer was not JetStream's.") from None
    if error := reply.get("error"):
        code, description = error.get("err_code", 0), error.get("description", "")
        is_full = code in _FULL_CODES or any(words in description for words in _FULL_WORDS)
        raise (JetStreamFull if is_full else JetStreamError)(code, description)
    return reply


async def call(socket: NatsSocket, method: str, body: Json | None = None) -> Json:
    data = msgspec.json.encode(body) if body else b""
    return parse_reply(await socket.request(socket.names.api + method, data))


def nanoseconds(seconds: float) -> int:
    return round(seconds * 1e9)
