"""How much more a broker's streams can take."""

import asyncio
import time
from contextlib import suppress

from fleetfire.server.broker.interface import Unavailable
from fleetfire.server.broker.nats.account import read_account
from fleetfire.server.broker.nats.api import Json, call
from fleetfire.server.broker.nats.server_limit import ServerLimit, find_server_limit
from fleetfire.server.broker.nats.socket import REQUEST_TIMEOUT_SECONDS, NatsSocket

# Limits and reservations seldom change, and looking costs three requests.
_SURVEY_SECONDS = 10
# Unless a stream has been emptied since, which the last survey would go on counting.
_OUTDATED_SURVEY_SECONDS = 1
# Only a write can show that another account has let go of its space, so a refusal is soon forgotten.
_REFUSAL_SECONDS = 10
# The part of a limit that is kept back where reaching it does harm. It covers what other replicas write
# between two readings.
_MARGIN = 0.05


def drops_entries_when_full(socket: NatsSocket) -> bool:
    """2.9 checks `max_bytes` without an entry's overhead, and then drops old entries to make it fit."""
    return socket.client.version < (2, 10, 27)


class Space:
    """The account's use is read each time, and the server's limit now and then.

    What other accounts hold without reserving it cannot be seen. It shows when the server refuses a write.
    """

    def __init__(self) -> None:
        self._server: ServerLimit | None = None
        self._streams: list[Json] = []
        self._survey: asyncio.Task[None] | None = None
        self._surveyed: NatsSocket | None = None
        self._surveyed_at = 0.0
        self._refused_at: float | None = None
        self._stored_when_refused: int | None = None

    def note_refusal(self) -> None:
        """The server, or its disk, was full."""
        self._refused_at, self._stored_when_refused = time.monotonic(), None

    def note_write(self) -> None:
        if self._stored_when_refused is None:
            self._refused_at = None

    async def free(self, socket: NatsSocket, info: Json) -> int | None:
        """For the stream that `info` describes."""
        config, used = info["config"], info["state"]["bytes"]
        replicas, reserved = config["num_replicas"], config["max_bytes"]
        account = await read_account(socket, replicas)
        if reserved <= 0:
            await self._keep_surveyed(socket, config, account.stored)
        bounds = [account.free, self._free_since_refusal(account.stored, replicas)]
        if reserved > 0:
            bounds.append(_less_margin(reserved, drops_entries_when_full(socket)) - used)
        elif self._server:
            # A cluster's total lags by a moment, and a stream's own count does not.
            held = max(self._held_unreserved(account.stored, replicas), used)
            # A node at its limit stops replicating, purges included, and stays so.
            bounds.append(_less_margin(self._server.unreserved, self._server.is_cluster) - held)
        return min((max(bound, 0) for bound in bounds if bound is not None), default=None)

    def _held_unreserved(self, stored: int, replicas: int) -> int:
        """One copy of each of the account's streams that reserve nothing: the most that one node holds."""
        for stream in self._streams:
            config = stream["config"]
            counted = 0 if config["max_bytes"] > 0 else replicas
            stored -= stream["state"]["bytes"] * (config["num_replicas"] - counted)
        return stored // replicas

    def _free_since_refusal(self, stored: int, replicas: int) -> int | None:
        if self._refused_at is None or time.monotonic() - self._refused_at > _REFUSAL_SECONDS:
            return None
        if self._stored_when_refused is None:
            self._stored_when_refused = stored
        return (
            (self._stored_when_refused - stored) // replicas if stored <= self._stored_when_refused else None
        )

    async def _keep_surveyed(self, socket: NatsSocket, config: Json, stored: int) -> None:
        """Only a socket's first survey is waited for: its server may have been started with another limit."""
        listed = sum(stream["state"]["bytes"] * stream["config"]["num_replicas"] for stream in self._streams)
        has_shrunk = self._server and listed - stored > self._server.unreserved * _MARGIN
        lasts = _OUTDATED_SURVEY_SECONDS if has_shrunk else _SURVEY_SECONDS
        is_due = socket is not self._surveyed or time.monotonic() - self._surveyed_at > lasts
        if is_due and (self._survey is None or self._survey.done()):
            self._survey = asyncio.create_task(self._make_survey(socket, config))
        if socket is not self._surveyed and self._survey:
            await asyncio.wait([self._survey], timeout=REQUEST_TIMEOUT_SECONDS)

    async def _make_survey(self, socket: NatsSocket, config: Json) -> None:
        """What cannot be found out now stays as it was."""
        with suppress(Unavailable):
            self._server = await find_server_limit(socket, config, self._server)
            self._streams = await _list_streams(socket)
        self._surveyed, self._surveyed_at = socket, time.monotonic()


def _less_margin(limit: int, is_needed: bool) -> int:
    return round(limit * (1 - _MARGIN)) if is_needed else limit


async def _list_streams(socket: NatsSocket) -> list[Json]:
    """The account's streams on disk."""
    streams: list[Json] = []
    while True:
        page = await call(socket, "STREAM.LIST", {"offset": len(streams)})
        streams += page["streams"] or ()
        if not page["streams"] or len(streams) >= page["total"]:
            return [stream for stream in streams if stream["config"]["storage"] == "file"]
