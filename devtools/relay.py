"""A TCP link on loopback that can be cut, either way or both, or slowed."""

import asyncio
import threading
from collections.abc import Coroutine
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, TypeVar

import uvloop

from devtools.ports import free_port

T = TypeVar("T")
# "up" is towards the target.
Way = Literal["up", "down"]
WAYS: tuple[Way, ...] = ("up", "down")


@dataclass
class _Lane:
    """One way, of all of a relay's connections."""

    is_open: asyncio.Event
    delay_seconds: float = 0


class Relay:
    """Passes what comes to `port` on to `target`. While it is cut, bytes wait and sockets stay open."""

    def __init__(self, target: int) -> None:
        self.port = free_port()
        self._target = target
        self._lanes = {way: _Lane(asyncio.Event()) for way in WAYS}
        self._connections: set[asyncio.Task[Any] | None] = set()
        self._listener = _run(asyncio.start_server(self._join, "127.0.0.1", self.port, backlog=4096))
        self.mend()

    def cut(self, *ways: Way) -> None:
        """Both ways, unless one is named."""
        _run(self._set(ways or WAYS, is_open=False))

    def slow(self, seconds: float) -> None:
        """Delay all that it carries by so much, each way."""
        _run(self._set(WAYS, is_open=True, delay_seconds=seconds))

    def mend(self) -> None:
        self.slow(0)

    def close(self) -> None:
        """Connections end when either of their ends does."""
        self.mend()
        _loop().call_soon_threadsafe(self._listener.close)

    async def _set(self, ways: tuple[Way, ...], *, is_open: bool, delay_seconds: float = 0) -> None:
        for lane in (self._lanes[way] for way in ways):
            lane.delay_seconds = delay_seconds
            if is_open:
                lane.is_open.set()
            else:
                lane.is_open.clear()

    async def _join(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        # The loop holds its tasks weakly.
        self._connections.add(asyncio.current_task())
        try:
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._target)
            await asyncio.gather(
                _carry(reader, far_writer, self._lanes["up"]), _carry(far_reader, writer, self._lanes["down"])
            )
        except OSError:
            writer.close()
        finally:
            self._connections.discard(asyncio.current_task())


async def _carry(source: asyncio.StreamReader, sink: asyncio.StreamWriter, lane: _Lane) -> None:
    clock = asyncio.get_running_loop().time
    # Each piece with the time that it is due. An empty one is the end.
    pieces: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()

    async def read() -> None:
        with suppress(OSError):
            while data := await source.read(65536):
                pieces.put_nowait((clock() + lane.delay_seconds, data))
        pieces.put_nowait((clock() + lane.delay_seconds, b""))

    reading = asyncio.create_task(read())
    while True:
        due, data = await pieces.get()
        if due > clock():
            await asyncio.sleep(due - clock())
        await lane.is_open.wait()
        if not data or sink.is_closing():
            break
        sink.write(data)
    reading.cancel()
    sink.close()


@cache
def _loop() -> asyncio.AbstractEventLoop:
    """All relays share a thread of their own, so they work while their owner blocks."""
    loop = uvloop.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop


def _run(step: Coroutine[Any, Any, T]) -> T:
    return asyncio.run_coroutine_threadsafe(step, _loop()).result()
