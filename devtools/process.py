"""A child process with a log, which can be signalled and started again."""

import atexit
import os
import re
import signal
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from devtools.waiting import wait_until

# Python's in text or in a JSON string, structlog's structured form, and Go's.
_TRACEBACK = re.compile(rb'Traceback \(most recent call last\)|"exception": ?\[|\ngoroutine \d+ \[')
_STOP_SECONDS = 20

# Processes that are running, or whose logs have not been checked to the end.
watched: set["Process"] = set()


def scratch_directory() -> Path:
    return Path(tempfile.mkdtemp(prefix="fleetfire-"))


class Process:
    """As a context manager it starts, waits to be ready, and at the end stops and has its log checked."""

    def __init__(
        self,
        name: str,
        command: Iterable[object],
        *,
        directory: Path | None = None,
        env: dict[str, str] | None = None,
    ) -> None:
        self.name = name
        self.command = [str(part) for part in command]
        self.env = env
        # If set before a start, the terminal's signals do not reach it.
        self.own_session = False
        self.directory = Path(directory or scratch_directory())
        self.directory.mkdir(parents=True, exist_ok=True)
        self.log_path = self.directory / f"{name}.log"
        self.log_path.touch()
        self._checked_bytes = self.log_path.stat().st_size
        self._child: subprocess.Popen[bytes] | None = None
        self._frozen = self._terminated = False

    def __enter__(self) -> Self:
        try:
            return self.start()
        except BaseException:
            self.kill()
            raise

    def __exit__(self, *_: object) -> None:
        self.stop()
        check_logs([self])

    @property
    def pid(self) -> int:
        assert self._child, f"{self.name} has never been started."
        return self._child.pid

    @property
    def running(self) -> bool:
        return self._child is not None and self._child.poll() is None

    @property
    def ready(self) -> bool:
        return self.running

    @property
    def log(self) -> str:
        """All that it has written, over all of its starts."""
        return self.log_path.read_text(errors="replace")

    def log_tail(self, lines: int = 40) -> str:
        return "\n".join(self.log.splitlines()[-lines:])

    def environment(self) -> dict[str, str]:
        return os.environ | (self.env or {})

    def start(self, *, wait: bool = True) -> Self:
        assert not self.running, f"{self.name} is already running."
        with self.log_path.open("ab") as log:
            self._child = subprocess.Popen(
                self.command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=self.environment(),
                start_new_session=self.own_session,
            )
        self._frozen = self._terminated = False
        watched.add(self)
        if wait:
            self.wait_ready()
        return self

    def wait_ready(self) -> None:
        wait_until(lambda: not self.running or self.ready, timeout=60, what=f"{self.name} ({self.log_path})")
        assert self.running, f"{self.name} exited with {self.wait_exit()}:\n{self.log_tail()}"

    def wait_exit(self, timeout: float = _STOP_SECONDS) -> int:
        assert self._child, f"{self.name} has never been started."
        return self._child.wait(timeout)

    def signal(self, number: int) -> None:
        if self._child and self.running:
            self._child.send_signal(number)

    def freeze(self) -> None:
        """Stop it where it stands, with its sockets open."""
        if self.running and not self._frozen:
            self._frozen = True
            self.signal(signal.SIGSTOP)
            # Its other threads run on for a moment after the signal is sent.
            os.waitpid(self.pid, os.WUNTRACED)

    def thaw(self) -> None:
        self._frozen = False
        self.signal(signal.SIGCONT)

    def kill(self) -> None:
        if self._child and self.running:
            self._child.kill()
            self._child.wait()

    def terminate(self) -> None:
        """Ask it to stop, frozen or not, without waiting."""
        # Only once: a second signal means "hurry".
        if not self._terminated:
            self._terminated = True
            self.signal(signal.SIGTERM)
        self.thaw()

    def stop(self) -> int | None:
        """Ask it to stop, and return its exit status."""
        if self._child is None:
            return None
        self.terminate()
        try:
            return self.wait_exit()
        except subprocess.TimeoutExpired:
            self.kill()
            raise AssertionError(f"{self.name} did not stop on SIGTERM:\n{self.log_tail()}") from None

    def restart(self, *, wait: bool = True) -> Self:
        """Stop it if it is running, and start it on the same ports and files."""
        self.stop()
        return self.start(wait=wait)

    def new_traceback(self) -> str | None:
        """The first traceback logged since the last call, if there is one."""
        if not self.running:
            watched.discard(self)
        with self.log_path.open("rb") as log:
            log.seek(self._checked_bytes)
            fresh = log.read()
        self._checked_bytes += len(fresh)
        if found := _TRACEBACK.search(fresh):
            return fresh[max(0, found.start() - 500) : found.start() + 6000].decode(errors="replace")
        return None


def check_logs(processes: Iterable[Process]) -> None:
    faults = [
        f"{process.name} logged a traceback ({process.log_path}):\n{traceback}"
        for process in list(processes)
        if (traceback := process.new_traceback())
    ]
    if faults:
        raise AssertionError("\n\n".join(faults))


@atexit.register
def _kill_leftovers() -> None:
    for process in watched:
        process.kill()
