"""Another user of NATS, who takes all the space that there is."""

from contextlib import suppress

from nats.js import JetStreamContext
from nats.js.errors import APIError, NoStreamResponseError

from devtools.waiting import eventually

STREAM = "theirs"
# Bounds what it writes to a store that has no limit.
_MOST_PIECES = 1000


async def fill(other_user: JetStreamContext, piece_bytes: int = 20_000) -> bool:
    """Write until a piece is refused, and say whether one was. Deleting `STREAM` frees it all."""
    await other_user.add_stream(name=STREAM, subjects=[STREAM])
    piece = bytes(piece_bytes)
    with suppress(APIError):
        for _ in range(_MOST_PIECES):
            # A cluster's other nodes learn of a new stream a moment after its leader has answered.
            await eventually(lambda: other_user.publish(STREAM, piece), ignoring=NoStreamResponseError)
        return False
    return True
