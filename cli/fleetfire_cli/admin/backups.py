"""`admin backup` and `restore`: the file on this computer, or a pipe."""

import io
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import IO

from fleetfire.games.errors import Malformed
from fleetfire.protocol.text import clean_text
from fleetfire.server.admin.backup import Backup, Manifest
from fleetfire.server.admin.operations import Operations
from fleetfire.server.admin.orders import Orders
from fleetfire_cli.admin.reaching import opened
from fleetfire_cli.configuration import Configuration
from fleetfire_cli.errors import CommandError
from fleetfire_cli.lasting import lasting
from fleetfire_cli.paths import replacing, with_home
from fleetfire_rooms.admin.operations import explaining

# In place of a file, for a container that has no disk to write on.
PIPE = "-"


async def back_up(server: Operations, name: str, *, overwrite: bool) -> None:
    with _file_errors(name), _to_output() if name == PIPE else _to_file(name, overwrite) as file:
        async for chunk in server.backup():
            file.write(chunk)
        try:
            manifest = Backup(file).manifest
        except Malformed:
            raise CommandError("The backup did not arrive whole, and was not kept. Try again.") from None
    print(f"Backed up {_contents(manifest)}.", file=sys.stderr if name == PIPE else sys.stdout)
    if manifest.damaged:
        print(f"Left out as damaged: {clean_text(', '.join(manifest.damaged))}", file=sys.stderr)


async def restore(config: Configuration, way: str, name: str) -> None:
    with _file_errors(name):
        file = io.BytesIO(sys.stdin.buffer.read()) if name == PIPE else with_home(Path(name)).open("rb")
    with file, explaining():
        backup = Backup(file)
        async with opened(config, way) as broker:
            await backup.restore(broker, lasting(config.settings, broker))
            maintenance = await Orders(broker).maintenance()
    print(f"Restored {_contents(backup.manifest)}.")
    if maintenance is not None:
        print("Maintenance is on. End it with: fleetfire admin maintenance end")


def _to_file(name: str, overwrite: bool) -> AbstractContextManager[IO[bytes]]:
    path = with_home(Path(name))
    if path.exists() and not path.is_file():
        raise CommandError(f"{name} is not a file. Name one, or give {PIPE} for the standard output.")
    # Typing `backup` for `restore` must not put an empty store in place of the only copy.
    if path.exists() and path.stat().st_size and not overwrite:
        raise CommandError(f"{name} exists. Choose another name, or say --overwrite.")
    return replacing(path)


@contextmanager
def _to_output() -> Iterator[IO[bytes]]:
    if sys.stdout.isatty():
        raise CommandError("A backup is no text for a terminal. Add > FILE, or name a file.")
    file = io.BytesIO()
    yield file
    sys.stdout.buffer.write(file.getbuffer())
    sys.stdout.buffer.flush()


@contextmanager
def _file_errors(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CommandError(f"Cannot use {name}: {error.strerror}.") from None


def _contents(manifest: Manifest) -> str:
    taken = datetime.fromtimestamp(manifest.taken_at / 1000, UTC)
    parts = ", ".join(f"{clean_text(name)}: {count:,}" for name, count in manifest.parts.items())
    return f"the store as of {taken:%Y-%m-%d %H:%M:%S} UTC ({parts})"
