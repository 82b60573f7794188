"""Making sure that a stream exists with our limits, while other replicas do the same."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

import structlog

from fleetfire.broker.interface import Unavailable
from fleetfire.broker.nats.api import NAME_IN_USE, NO_LEADER, NO_STREAM, Json, Refused, call
from fleetfire.broker.nats.connection import Connection
from fleetfire.broker.nats.link import REQUEST_TIMEOUT_SECONDS, Link, NoResponders

log = structlog.get_logger()

T = TypeVar("T")

_RETRY_SECONDS = 0.05
_PATIENCE_SECONDS = 0.5
_HUGE_COUNT = 2**62


def _is_absence(error: Unavailable) -> bool:
    """Whether the request found no stream to act on, and so is safe to repeat."""
    return (
        error.code in (NO_STREAM, NO_LEADER)
        if isinstance(error, Refused)
        else isinstance(error, NoResponders)
    )


async def read_config(link: Link, method: str) -> Json:
    """A stream's or consumer's configuration. A cluster drops the question while it is creating the thing."""
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            config: Json = (await call(link, method))["config"]
    except TimeoutError:
        raise NoResponders("JetStream is not answering.") from None
    return config


class Declaration:
    """Limits are written once. After that only a missing stream is created, or else replicas with old and
    new settings would undo each other all through an upgrade.
    """

    def __init__(
        self, connection: Connection, name: str, subjects: str, replicas: int, limits: Json, retention: str
    ) -> None:
        self.name = name
        self.done = False
        self._connection = connection
        self._replicas = replicas
        self._limits = limits
        self._identity = {"name": name, "subjects": [subjects], "storage": "file", "retention": retention}
        self._attempt: asyncio.Task[None] | None = None
        self._last_refusal: str | None = None

    async def run(self, action: Callable[[Link], Awaitable[T]]) -> T:
        """Act on the stream, declaring it first if this is its first use or it has vanished."""
        if self.done:
            try:
                return await action(self._connection.link)
            except Unavailable as error:
                if not _is_absence(error):
                    raise
        return await self._declare_and_run(action)

    async def _declare_and_run(self, action: Callable[[Link], Awaitable[T]]) -> T:
        """Keep at it for a while: in a cluster, a stream is deaf until it has elected its leader."""
        with suppress(TimeoutError):
            async with asyncio.timeout(REQUEST_TIMEOUT_SECONDS):
                while True:
                    try:
                        await self._share_attempt()
                        return await action(self._connection.link)
                    except Unavailable as error:
                        if not _is_absence(error):
                            raise
                    await asyncio.sleep(_RETRY_SECONDS)
        raise Unavailable("NATS did not answer in time.")

    async def _share_attempt(self) -> None:
        """Callers share one attempt, and one that is cancelled does not take it from the rest."""
        if self._attempt is None or self._attempt.done():
            self._attempt = asyncio.create_task(self._declare(self._connection.link))
            self._attempt.add_done_callback(self._note_outcome)
        await asyncio.shield(self._attempt)

    def _note_outcome(self, attempt: asyncio.Task[None]) -> None:
        error = None if attempt.cancelled() else attempt.exception()
        if isinstance(error, Refused) and error.description != self._last_refusal:
            self._last_refusal = error.description
            log.warning("cannot declare stream", stream=self.name, reason=error.description)

    async def _declare(self, link: Link) -> None:
        config = await self._find_or_create(link)
        if not self.done:
            await self._update(link, config)
        await self._complete(link)
        self.done = True

    async def _complete(self, link: Link) -> None:
        """Declare whatever else belongs to the stream."""

    async def _find_or_create(self, link: Link) -> Json:
        try:
            return await read_config(link, f"STREAM.INFO.{self.name}")
        except Refused as refusal:
            if refusal.code != NO_STREAM:
                raise
        try:
            config = self._identity | self._limits | {"num_replicas": self._replicas}
            return await self._config(link, "CREATE", config)
        except Refused as refusal:
            if refusal.code != NAME_IN_USE:
                raise
        return await read_config(link, f"STREAM.INFO.{self.name}")

    async def _update(self, link: Link, config: Json) -> None:
        wanted = self._limits | {"num_replicas": max(self._replicas, config["num_replicas"])}
        # The server leaves out what is false.
        if all(config.get(name, False) == value for name, value in wanted.items()):
            return
        # 2.9 trims keys when their limit falls, but not when they get their first: give it one to fall from.
        if config["max_msgs_per_subject"] < 0 < wanted.get("max_msgs_per_subject", -1):
            await self._config(link, "UPDATE", config | {"max_msgs_per_subject": _HUGE_COUNT})
        # The window for duplicates, which we do not use, may not outlast the age limit: 0 makes it fit.
        await self._config(link, "UPDATE", config | wanted | {"duplicate_window": 0})

    async def _config(self, link: Link, verb: str, body: Json | None = None) -> Json:
        config: Json = (await call(link, f"STREAM.{verb}.{self.name}", body))["config"]
        return config
