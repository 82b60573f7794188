"""Making sure that a stream exists with our limits, while other replicas do the same."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

import structlog

from fleetfire.broker.nats.api import NAME_IN_USE, NO_STREAM, Json, Refused, call
from fleetfire.broker.nats.connection import Connection
from fleetfire.broker.nats.link import Link, NoResponders

log = structlog.get_logger()

T = TypeVar("T")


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
            except NoResponders:
                pass
            except Refused as refusal:
                if refusal.code != NO_STREAM:
                    raise
        await self.renew()
        return await action(self._connection.link)

    async def renew(self) -> None:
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
            return await self._config(link, "INFO")
        except Refused as refusal:
            if refusal.code != NO_STREAM:
                raise
        try:
            config = self._identity | self._limits | {"num_replicas": self._replicas}
            return await self._config(link, "CREATE", config)
        except Refused as refusal:
            if refusal.code != NAME_IN_USE:
                raise
        return await self._config(link, "INFO")

    async def _update(self, link: Link, config: Json) -> None:
        wanted = self._limits | {"num_replicas": max(self._replicas, config["num_replicas"])}
        # The server leaves out what is false.
        if any(config.get(name, False) != value for name, value in wanted.items()):
            # The window for duplicates, which we do not use, may not outlast the age limit: 0 makes it fit.
            await self._config(link, "UPDATE", config | wanted | {"duplicate_window": 0})

    async def _config(self, link: Link, verb: str, body: Json | None = None) -> Json:
        config: Json = (await call(link, f"STREAM.{verb}.{self.name}", body))["config"]
        return config
