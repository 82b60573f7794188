"""Where `fleetfire serve` keeps its rooms: in NATS, in a folder, or in memory."""

from pathlib import Path
from typing import NamedTuple

from fleetfire.server.broker import Broker, Misconfigured
from fleetfire.server.broker.embedded import EmbeddedBroker, UnusableFolder
from fleetfire_cli.assembly import make_broker
from fleetfire_cli.configuration import Configuration
from fleetfire_cli.errors import CommandError
from fleetfire_cli.paths import data_folder, with_home


class Store(NamedTuple):
    broker: Broker
    # A folder's path, `nats` or `memory`.
    place: str
    # Why it is memory, when nobody asked for that.
    warning: str | None = None


def open_store(config: Configuration) -> Store:
    settings = config.settings
    chosen = [config.spelling(field) for field in ("nats", "data", "memory") if getattr(settings, field)]
    if len(chosen) > 1:
        raise CommandError(f"{' and '.join(chosen)} each say where to keep rooms. Give only one of them.")
    if settings.nats or settings.memory:
        return Store(make_broker(settings), "nats" if settings.nats else "memory")
    try:
        if settings.data:
            return _in_folder(with_home(settings.data).absolute())
        if settings.port == 0:
            # The next start has another port: it would not find this folder, nor would the players find it.
            return Store(EmbeddedBroker(), "memory")
        return _in_folder(_default_folder(settings.port))
    except UnusableFolder as error:
        if settings.data:
            raise CommandError(f"{error} Choose another folder with {config.spelling('data')}.") from None
        advice = (
            "They are in memory, and end with this process. Choose a folder with --data, or say --memory."
        )
        return Store(EmbeddedBroker(), "memory", f"{error} {advice}")
    except Misconfigured as error:
        raise CommandError(str(error)) from None


def _in_folder(folder: Path) -> Store:
    return Store(EmbeddedBroker(folder), str(folder))


def _default_folder(port: int) -> Path:
    try:
        return data_folder() / str(port)
    except RuntimeError:
        raise UnusableFolder(Path("~"), "this user has no home folder") from None
