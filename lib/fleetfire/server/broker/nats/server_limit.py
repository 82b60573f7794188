"""Finding a server's `max_file_store`, which only its system account may ask for.

A server refuses a `max_bytes` that is more than it has left to reserve. So we ask for one, in a request that
has a second mistake which the server checks later. Nothing is changed, and the error says whether it fitted.
"""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple

from fleetfire.server.broker.interface import Unavailable
from fleetfire.server.broker.nats import api
from fleetfire.server.broker.nats.api import JetStreamError, Json, call
from fleetfire.server.broker.nats.socket import NatsSocket

# More than any disk, and still a 64-bit number when multiplied by the replicas.
_BEYOND = 2**56
# A search ends within a thousandth of the answer, which takes some 16 requests, or within this many bytes.
_PARTS = 1024
_LEAST_STEP = 1024

_Fits = Callable[[int], Awaitable[bool]]


class ServerLimit(NamedTuple):
    """`unreserved` is the server's limit less all reservations, or the account's if that is lower."""

    unreserved: int
    is_cluster: bool


async def find_server_limit(socket: NatsSocket, config: Json, last: ServerLimit | None) -> ServerLimit:
    """`config` is that of a stream which reserves nothing. Confirming `last` takes two requests."""
    # A cluster sees the overlap before it looks at the size.
    is_cluster = last.is_cluster if last else await _fits_new_stream(socket, config, _BEYOND)
    fits = partial(_fits_moved_stream if is_cluster else _fits_new_stream, socket, config)
    if last and await fits(max(last.unreserved, 1)) and not await fits(_just_above(last.unreserved)):
        return last
    return ServerLimit(await _search(fits), is_cluster)


async def _search(fits: _Fits) -> int:
    low, high = 0, _BEYOND
    while high > _just_above(low):
        # The geometric mean finds the order of magnitude first.
        middle = round((max(low, _LEAST_STEP / 2) * high) ** 0.5)
        low, high = (middle, high) if await fits(middle) else (low, middle)
    return low


def _just_above(size: int) -> int:
    return size + max(size // _PARTS, _LEAST_STEP)


async def _fits_new_stream(socket: NatsSocket, config: Json, size: int) -> bool:
    """The mistake is a second stream on the subjects of the first."""
    name = f"{socket.names.prefix}-probe"
    body = {"name": name, "subjects": config["subjects"], "storage": "file", "max_bytes": size}
    try:
        await call(socket, f"STREAM.CREATE.{name}", body)
    except JetStreamError as refusal:
        return _fitted(refusal, api.SUBJECTS_OVERLAP)
    await call(socket, f"STREAM.DELETE.{name}")
    raise Unavailable("The stream vanished while its space was measured.")


async def _fits_moved_stream(socket: NatsSocket, config: Json, size: int) -> bool:
    """The mistake is a move to servers with a tag that none has."""
    method = f"STREAM.UPDATE.{config['name']}"
    try:
        await call(socket, method, config | {"max_bytes": size, "placement": {"tags": ["fleetfire-nowhere"]}})
    except JetStreamError as refusal:
        return _fitted(refusal, api.NO_PEERS)
    await call(socket, method, config)
    raise Unavailable("NATS does not check where a stream is placed.")


def _fitted(refusal: JetStreamError, mistake: int) -> bool:
    if refusal.code not in (mistake, api.NO_STORAGE):
        raise refusal
    return refusal.code == mistake
