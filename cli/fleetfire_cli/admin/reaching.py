"""How `admin` reaches a server: over NATS, through its console, or in the folder of one that is stopped."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager
from typing import Any

import structlog

from fleetfire.games.errors import Malformed
from fleetfire.server.admin.operations import Operations
from fleetfire.server.broker import Broker, Misconfigured
from fleetfire.server.refusal import Refusal
from fleetfire_cli.admin.console_client import ConsoleClient
from fleetfire_cli.assembly import make_broker, make_operations
from fleetfire_cli.configuration import Configuration, configure
from fleetfire_cli.errors import CommandError
from fleetfire_cli.store_choice import open_store

# A service waits for NATS for ever. A person at a terminal wants to be told.
PATIENCE_SECONDS = 5


def operate(action: Callable[[Operations], Awaitable[None]], **flags: str | None) -> None:
    """`flags` are the command's ways to name a server."""
    config, way = choose_way(**flags)

    async def reached() -> None:
        if way == "console":
            client = _console_client(config)
            async with client.http:
                await action(client)
        else:
            async with opened(config, way) as broker:
                await action(make_operations(config.settings, broker))

    run(reached())


def choose_way(**flags: str | None) -> tuple[Configuration, str]:
    """A flag wins over any variable. Of the variables, the first that is set does."""
    given = [name for name, value in flags.items() if value is not None]
    if len(given) > 1:
        raise CommandError(f"--{given[0]} and --{given[1]} each name a server. Give only one of them.")
    config = configure(**flags)
    way = next((name for name in given or flags if getattr(config.settings, name)), None)
    if way is None:
        other = "--console http://localhost:8090" if "console" in flags else "--data FOLDER"
        raise CommandError(
            "This command needs --nats (or FLEETFIRE_NATS), as in --nats nats://localhost:4222. "
            f"For a `fleetfire serve` that runs without NATS, give {other}."
        )
    return config, way


@asynccontextmanager
async def opened(config: Configuration, way: str) -> AsyncIterator[Broker]:
    if way == "data":
        in_folder = config.settings.model_copy(update={"nats": (), "memory": False})
        broker = open_store(Configuration(in_folder, config.origins)).broker
    else:
        broker = make_broker(config.settings)
    try:
        try:
            await asyncio.wait_for(broker.connect(), PATIENCE_SECONDS)
        except TimeoutError:
            raise CommandError(
                "NATS does not answer. Check that it runs, and the address in --nats."
            ) from None
        yield broker
    finally:
        await broker.close()


def run(work: Coroutine[Any, Any, None]) -> None:
    # The broker's notes on connecting would get into the output that scripts read.
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.CRITICAL))
    try:
        asyncio.run(work)
    except (Misconfigured, Malformed, Refusal) as error:
        raise CommandError(str(error)) from None


def _console_client(config: Configuration) -> ConsoleClient:
    token = config.settings.admin_token
    if token is None:
        raise CommandError("The console needs its token in FLEETFIRE_ADMIN_TOKEN.")
    return ConsoleClient(str(config.settings.console), token.get_secret_value())
