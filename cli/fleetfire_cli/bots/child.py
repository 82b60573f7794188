"""Both ends of a child process that answers requests, and that ends when its parent does.

Requests are pickles. Replies are lines of JSON, because a child may be running anybody's code.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, NoReturn, TypeVar

import msgspec

T = TypeVar("T")

# The longest is a replay of the largest sea, at under half of this.
_MAX_REPLY_BYTES = 2**20
# For a child to stop its own children. It needs milliseconds, on a machine that has them to spare.
_STOP_SECONDS = 10
# Sets of cells iterate in the same order in every process, and NumPy leaves the other cores to other games.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


class ChildEnded(Exception):
    """The message says how, as in "exited with status 3"."""


class Child:
    """Runs a module that calls `serve`. It has a session of its own, so Ctrl-C reaches only the parent."""

    def __init__(self, module: str, *, show_output: bool) -> None:
        self._process = subprocess.Popen(
            # With -P, a random.py in the working directory does not stand in for Python's own.
            [sys.executable, "-P", "-m", module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if show_output else subprocess.DEVNULL,
            env=os.environ | _ENVIRONMENT,
            start_new_session=True,
        )
        self._replies: SimpleQueue[bytes] = SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def ask(self, request: object, reply: type[T], *, seconds: float | None = None) -> T:
        """Raises `TimeoutError` or `ChildEnded`, and by then the child is gone."""
        assert self._process.stdin is not None
        with suppress(OSError, ValueError):
            self._process.stdin.write(pickle.dumps(request))
            self._process.stdin.flush()
        try:
            line = self._replies.get(timeout=seconds)
            return msgspec.json.decode(line, type=reply)
        except Empty:
            self.kill()
            raise TimeoutError from None
        except (msgspec.DecodeError, UnicodeError):
            if not line:
                # Its pipe closes a moment before it has a status.
                self._wait(_STOP_SECONDS)
            self.kill()
            raise ChildEnded("garbled its reply" if line else _ending(self._process.returncode)) from None

    def stop(self) -> None:
        """Give it time to end its own children first."""
        self._hang_up()
        self._wait(_STOP_SECONDS)
        self.kill()

    def kill(self) -> None:
        """At once, with whatever it has started."""
        with suppress(OSError):
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._hang_up()

    def _hang_up(self) -> None:
        assert self._process.stdin is not None
        with suppress(OSError):
            self._process.stdin.close()

    def _wait(self, seconds: float) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)

    def _read(self) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as pipe:
            while (line := pipe.readline(_MAX_REPLY_BYTES)).endswith(b"\n"):
                self._replies.put(line)
            self._replies.put(line)


def _ending(status: int) -> str:
    if status >= 0:
        return f"exited with status {status}"
    return f"was ended by signal {-status} ({signal.strsignal(-status)})"


def serve(answer: Callable[[Any], object], *, on_hang_up: Callable[[], None] = lambda: None) -> NoReturn:
    """Answer the parent until it hangs up or dies, even if that is in the middle of an answer."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # From here on nothing that reads or prints can disturb the pipes.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = os.fdopen(1, "w", buffering=1, errors="backslashreplace", closefd=False)
    requests: SimpleQueue[object] = SimpleQueue()

    def listen() -> None:
        try:
            with suppress(EOFError, pickle.UnpicklingError):
                while True:
                    requests.put(pickle.load(incoming))
            on_hang_up()
        finally:
            if sys.platform != "win32":
                os.killpg(0, signal.SIGKILL)
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        reply = msgspec.json.encode(answer(requests.get()))
        with suppress(BrokenPipeError):
            outgoing.write(reply + b"\n")
            outgoing.flush()
