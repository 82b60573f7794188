"""Making sure that a stream exists with our limits, while other replicas do the same."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

import structlog

from fleetfire.server.broker.interface import NoSpace, Unavailable
from fleetfire.server.broker.nats.account import read_account
from fleetfire.server.broker.nats.api import (
    MAX_BYTES_REQUIRED,
    NAME_IN_USE,
    NO_LEADER,
    NO_STREAM,
    SUBJECTS_OVERLAP,
    JetStreamError,
    Json,
    call,
)
from fleetfire.server.broker.nats.connection import NatsConnection
from fleetfire.server.broker.nats.names import StreamNames
from fleetfire.server.broker.nats.reservation import HOW_MUCH, Reservation
from fleetfire.server.broker.nats.socket import REQUEST_TIMEOUT_SECONDS, NatsSocket, NoResponders

log = structlog.get_logger()

T = TypeVar("T")

_RETRY_SECONDS = 0.05
_PATIENCE_SECONDS = 0.5
_HUGE_COUNT = 2**62


def _is_absence(error: Unavailable) -> bool:
    """Whether the request found no stream to act on, and so is safe to repeat."""
    return (
        error.code in (NO_STREAM, NO_LEADER)
        if isinstance(error, JetStreamError)
        else isinstance(error, NoResponders)
    )


async def read_info(socket: NatsSocket, method: str) -> Json:
    """A stream's or consumer's description. A cluster drops the question while it is creating the thing."""
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            return await call(socket, method)
    except TimeoutError:
        raise NoResponders("JetStream is not answering.") from None


class Declaration:
    """Limits are written once. After that only a missing stream is created, or else replicas with old and
    new settings would undo each other all through an upgrade.
    """

    def __init__(
        self,
        connection: NatsConnection,
        names: StreamNames,
        replicas: int,
        reservation: Reservation,
        limits: Json,
        retention: str,
    ) -> None:
        self.name = names.stream
        self.done = False
        self.is_reserved = False
        self._connection = connection
        self._replicas = replicas
        self._reservation = reservation
        self._limits = limits
        self._identity = {
            "name": self.name,
            "subjects": [names.keys + "*"],
            "storage": "file",
            "retention": retention,
        }
        self._attempt: asyncio.Task[None] | None = None
        self._last_refusal: str | None = None

    async def run(self, action: Callable[[NatsSocket], Awaitable[T]]) -> T:
        """Act on the stream, declaring it first if this is its first use or it has vanished."""
        if self.done:
            try:
                return await action(self._connection.socket)
            except Unavailable as error:
                if not _is_absence(error):
                    raise
        return await self._declare_and_run(action)

    async def _declare_and_run(self, action: Callable[[NatsSocket], Awaitable[T]]) -> T:
        """Keep at it for a while: in a cluster, a stream is deaf until it has elected its leader."""
        with suppress(TimeoutError):
            async with asyncio.timeout(REQUEST_TIMEOUT_SECONDS):
                while True:
                    try:
                        await self._share_attempt()
                        return await action(self._connection.socket)
                    except Unavailable as error:
                        if not _is_absence(error):
                            raise
                    await asyncio.sleep(_RETRY_SECONDS)
        raise Unavailable("NATS did not answer in time.")

    async def _share_attempt(self) -> None:
        """Callers share one attempt, and one that is cancelled does not take it from the rest."""
        if self._attempt is None or self._attempt.done():
            self._attempt = asyncio.create_task(self._declare(self._connection.socket))
            self._attempt.add_done_callback(self._note_outcome)
        await asyncio.shield(self._attempt)

    def _note_outcome(self, attempt: asyncio.Task[None]) -> None:
        error = None if attempt.cancelled() else attempt.exception()
        if isinstance(error, JetStreamError) and error.description != self._last_refusal:
            self._last_refusal = error.description
            log.warning("cannot declare stream", stream=self.name, reason=error.description)

    async def _declare(self, socket: NatsSocket) -> None:
        info = await self._find_or_create(socket)
        config = info["config"]
        if not self.done:
            config = await self._update_reservation(socket, config, info["state"]["bytes"])
            await self._update(socket, config)
        self.is_reserved = config["max_bytes"] > 0
        await self._complete(socket)
        self.done = True

    async def _complete(self, socket: NatsSocket) -> None:
        """Declare whatever else belongs to the stream."""

    async def _find_or_create(self, socket: NatsSocket) -> Json:
        if info := await self._find(socket):
            return info
        config = self._identity | self._limits | {"num_replicas": self._replicas}
        account = await read_account(socket, self._replicas)
        if account.must_reserve:
            config["max_bytes"] = self._reservation.size_in(account)
            if config["max_bytes"] is None:
                raise JetStreamError(MAX_BYTES_REQUIRED, HOW_MUCH.rstrip("."))
        try:
            return await self._change(socket, "CREATE", config)
        except JetStreamError as refusal:
            # 2.9 may tell the loser of a race that the winner's stream has its subjects.
            if refusal.code == SUBJECTS_OVERLAP and (info := await self._find(socket)):
                return info
            if refusal.code != NAME_IN_USE:
                raise
        return await read_info(socket, f"STREAM.INFO.{self.name}")

    async def _find(self, socket: NatsSocket) -> Json | None:
        try:
            return await read_info(socket, f"STREAM.INFO.{self.name}")
        except JetStreamError as refusal:
            if refusal.code != NO_STREAM:
                raise
            return None

    async def _update_reservation(self, socket: NatsSocket, config: Json, used: int) -> Json:
        """Only the setting changes a reservation, so a process without it never undoes one that has it."""
        if config["max_bytes"] > 0 and self._reservation.total is None:
            return config
        account = await read_account(socket, max(self._replicas, config["num_replicas"]))
        size = self._reservation.size_in(account)
        if not account.must_reserve or size in (None, config["max_bytes"]):
            return config
        assert size is not None
        # NATS drops the oldest entries to fit a lower limit, and others are writing meanwhile.
        if size < 2 * used and not 0 < config["max_bytes"] < size:
            reason = f"it holds {used} bytes, too near the {size} that it would get"
        else:
            try:
                changed: Json = (
                    await self._change(socket, "UPDATE", config | {"max_bytes": size, "discard": "new"})
                )["config"]
                return changed
            except NoSpace as refusal:
                reason = str(refusal)
        log.warning("stream keeps its size", stream=self.name, reason=reason)
        return config

    async def _update(self, socket: NatsSocket, config: Json) -> None:
        wanted = self._limits | {"num_replicas": max(self._replicas, config["num_replicas"])}
        # The server leaves out what is false.
        if all(config.get(name, False) == value for name, value in wanted.items()):
            return
        # 2.9 trims keys when their limit falls, but not when they get their first: give it one to fall from.
        if config["max_msgs_per_subject"] < 0 < wanted.get("max_msgs_per_subject", -1):
            await self._change(socket, "UPDATE", config | {"max_msgs_per_subject": _HUGE_COUNT})
        # The window for duplicates, which we do not use, may not outlast the age limit: 0 makes it fit.
        await self._change(socket, "UPDATE", config | wanted | {"duplicate_window": 0})

    async def _change(self, socket: NatsSocket, verb: str, config: Json) -> Json:
        return await call(socket, f"STREAM.{verb}.{self.name}", config)
