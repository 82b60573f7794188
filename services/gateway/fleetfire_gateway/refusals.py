"""How each refusal shows: as an HTTP status, as a close code, and as an ERROR frame."""

from typing import NamedTuple

from fleetfire.link.messages import Reason
from fleetfire.protocol.closes import Close
from fleetfire.protocol.framing import ErrorCode


class Answer(NamedTuple):
    status: int
    close: Close
    # A refused command leaves its socket open if it has one of these.
    error: ErrorCode | None = None


ANSWERS: dict[Reason, Answer] = {
    "bad-request": Answer(400, Close.BAD_REQUEST, "VALIDATION"),
    "not-now": Answer(409, Close.BAD_REQUEST, "CONFLICT"),
    "bad-token": Answer(401, Close.UNAUTHORIZED),
    "no-such-room": Answer(404, Close.NO_SUCH_ROOM),
    "no-host-yet": Answer(409, Close.NO_SUCH_ROOM),
    "seat-taken": Answer(409, Close.SEAT_TAKEN),
    "replaced": Answer(409, Close.REPLACED),
    "room-cap": Answer(409, Close.TRY_AGAIN_LATER),
    "rate-limited": Answer(429, Close.RATE_LIMITED),
    "overloaded": Answer(503, Close.TRY_AGAIN_LATER),
    "unavailable": Answer(503, Close.TRY_AGAIN_LATER),
    "internal-error": Answer(500, Close.INTERNAL_ERROR),
}
