"""Making sure that a stream exists with our limits, while other replicas do the same."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

import structlog

from fleetfire.server.broker.interface import Unavailable
from fleetfire.server.broker.nats.api import NAME_IN_USE, NO_LEADER, NO_STREAM, JetStreamError, Json, call
from fleetfire.server.broker.nats.connection import NatsConnection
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


async def read_config(socket: NatsSocket, method: str) -> Json:
    """A stream's or consumer's configuration. A cluster drops the question while it is creating the thing."""
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            config: Json = (await call(socket, method))["config"]
    except TimeoutError:
        raise NoResponders("JetStream is not answering.") from None
    return config


class Declaration:
    """Limits are written once. After that only a missing stream is created, or else replicas with old and
    new settings would undo each other all through an upgrade.
    """

    def __init__(
        self,
        connection: NatsConnection,
        name: str,
        subjects: str,
        replicas: int,
        limits: Json,
        retention: str,
    ) -> None:
        self.name = name
        self.done = False
        self._connection = connection
        self._replicas = replicas
        self._limits = limits
        self._identity = {"name": name, "subjects": [subjects], "storage": "file", "retention": retention}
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
        config = await self._find_or_create(socket)
        if not self.done:
            await self._update(socket, config)
        await self._complete(socket)
        self.done = True

    async def _complete(self, socket: NatsSocket) -> None:
        """Declare whatever else belongs to the stream."""

    async def _find_or_create(self, socket: NatsSocket) -> Json:
        try:
            return await read_config(socket, f"STREAM.INFO.{self.name}")
        except JetStreamError as refusal:
            if refusal.code != NO_STREAM:
                raise
        try:
            config = self._identity | self._limits | {"num_replicas": self._replicas}
            return await self._config(socket, "CREATE", config)
        except JetStreamError as refusal:
            if refusal.code != NAME_IN_USE:
                raise
        return await read_config(socket, f"STREAM.INFO.{self.name}")

    async def _update(self, socket: NatsSocket, config: Json) -> None:
        wanted = self._limits | {"num_replicas": max(self._replicas, config["num_replicas"])}
        # The server leaves out what is false.
        if all(config.get(name, False) == value for name, value in wanted.items()):
            return
        # 2.9 trims keys when their limit falls, but not when they get their first: give it one to fall from.
        if config["max_msgs_per_subject"] < 0 < wanted.get("max_msgs_per_subject", -1):
            await self._config(socket, "UPDATE", config | {"max_msgs_per_subject": _HUGE_COUNT})
        # The window for duplicates, which we do not use, may not outlast the age limit: 0 makes it fit.
        await self._config(socket, "UPDATE", config | wanted | {"duplicate_window": 0})

    async def _config(self, socket: NatsSocket, verb: str, body: Json | None = None) -> Json:
        config: Json = (await call(socket, f"STREAM.{verb}.{self.name}", body))["config"]
        return config
