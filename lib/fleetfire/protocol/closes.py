"""Every reason for which the server closes a socket."""

from enum import IntEnum


class Close(IntEnum):
    NORMAL = 1000
    GOING_AWAY = 1001
    VERSION_MISMATCH = 1002
    BINARY_FRAME = 1003
    INVALID_UTF8 = 1007
    FRAME_TOO_BIG = 1009
    INTERNAL_ERROR = 1011
    RESTARTING = 1012
    TRY_AGAIN_LATER = 1013
    PEER_GONE = 4001
    NO_SUCH_ROOM = 4004
    SEAT_TAKEN = 4009
    RATE_LIMITED = 4029
    BAD_REQUEST = 4400
    UNAUTHORIZED = 4401
    REPLACED = 4409


# A v2 client should connect again after any close code, known or not, that is not in this set.
FINAL = frozenset(Close).difference(
    {Close.GOING_AWAY, Close.INTERNAL_ERROR, Close.RESTARTING, Close.TRY_AGAIN_LATER, Close.RATE_LIMITED}
)
