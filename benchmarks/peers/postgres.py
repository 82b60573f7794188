"""A new Postgres on loopback, for boardgame.io to store its games in."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from devtools import Process, find_program, free_port

# It refuses to run as root.
_USER = "nobody" if os.geteuid() == 0 else None
# A commit does not wait for the disk, since ours do not either.
_OPTIONS = ("listen_addresses=127.0.0.1", "unix_socket_directories=", "synchronous_commit=off")


class Postgres(Process):
    def __init__(self, data: str, directory: Path) -> None:
        port = free_port()
        self.url = f"postgres://postgres@127.0.0.1:{port}/postgres"
        command = _command("postgres", "-D", data, "-p", str(port), *(f"--{option}" for option in _OPTIONS))
        super().__init__("postgres", command, directory=directory, env={"LC_ALL": "C"})

    @property
    def ready(self) -> bool:
        return "ready to accept connections" in self.log


@contextmanager
def postgres(directory: Path) -> Iterator[Postgres]:
    with TemporaryDirectory(prefix="fleetfire-postgres-") as data:
        if _USER:
            shutil.chown(data, _USER)
        create = _command("initdb", "-D", data, "--username=postgres", "--auth=trust", "--encoding=UTF8")
        subprocess.run(create, cwd=data, stdout=subprocess.DEVNULL, check=True)
        with Postgres(data, directory) as server:
            yield server


def version() -> str:
    return subprocess.check_output([find_program("postgres"), "--version"], text=True).split()[2]


def _command(program: str, *arguments: str) -> list[str]:
    as_user = ["setpriv", f"--reuid={_USER}"] if _USER else []
    return [*as_user, find_program(program), *arguments]
