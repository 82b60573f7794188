"""How each refusal shows: as an HTTP status, as a close code, and as an ERROR frame."""

from typing import NamedTuple

from fleetfire.protocol.closes import Close
from fleetfire.protocol.framing import ErrorCode
from fleetfire.server.refusal import Reason


class RefusalCodes(NamedTuple):
    status: int
    close: Close
    # A refused command leaves its socket open if it has one of these.
    error: ErrorCode | None = None


REFUSAL_CODES: dict[Reason, RefusalCodes] = {
    "bad-request": RefusalCodes(400, Close.BAD_REQUEST, "VALIDATION"),
    "not-now": RefusalCodes(409, Close.BAD_REQUEST, "CONFLICT"),
    "bad-token": RefusalCodes(401, Close.UNAUTHORIZED),
    "no-such-room": RefusalCodes(404, Close.NO_SUCH_ROOM),
    "no-host-yet": RefusalCodes(409, Close.NO_SUCH_ROOM),
    "seat-taken": RefusalCodes(409, Close.SEAT_TAKEN),
    "withdrawn": RefusalCodes(409, Close.NO_SUCH_ROOM),
    "replaced": RefusalCodes(409, Close.REPLACED),
    "room-cap": RefusalCodes(409, Close.TRY_AGAIN_LATER),
    "rate-limited": RefusalCodes(429, Close.RATE_LIMITED),
    "overloaded": RefusalCodes(503, Close.TRY_AGAIN_LATER),
    "unavailable": RefusalCodes(503, Close.TRY_AGAIN_LATER),
    "internal-error": RefusalCodes(500, Close.INTERNAL_ERROR),
}
