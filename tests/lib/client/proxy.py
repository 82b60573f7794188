"""A TCP proxy on loopback that can lose connections, or go silent on them."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import urlsplit


@dataclass(eq=False)
class Pipe:
    writers: list
    muted: set = field(default_factory=set)


class Proxy:
    """With a `prefix`, it serves the server under that sub-path only."""

    def __init__(self, target_url, prefix=""):
        self._target = urlsplit(target_url)
        self._prefix = prefix
        self._pipes = set()
        self._tasks = set()
        self.refusing = False
        # How many of the next answers from the server to lose, each with its connection.
        self.answers_to_lose = 0
        # How many of the next connections to leave unanswered, as a frozen gateway would.
        self.connections_to_ignore = 0
        self.connections = 0
        self.swallowed = 0
        self.from_server = b""

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}{self._prefix}"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.go_down()
        await asyncio.gather(*self._tasks)

    def drop(self):
        for pipe in self._pipes:
            for writer in pipe.writers:
                writer.transport.abort()

    def go_down(self):
        self.refusing = True
        self.drop()

    def come_back(self):
        self.refusing = False

    def mute(self, *directions):
        """Swallow what goes `up` to the server or `down` from it, on the connections that are open now."""
        for pipe in self._pipes:
            pipe.muted.update(directions)

    async def _serve(self, reader, writer):
        self._tasks.add(asyncio.current_task())
        self.connections += 1
        pipe = Pipe([writer])
        if self.connections_to_ignore:
            self.connections_to_ignore -= 1
            pipe.muted.add("up")
        with suppress(OSError):
            far_reader, far_writer = await asyncio.open_connection(self._target.hostname, self._target.port)
            pipe.writers.append(far_writer)
            if not self.refusing:
                self._pipes.add(pipe)
                await asyncio.gather(
                    self._carry(pipe, "up", reader, far_writer), self._carry(pipe, "down", far_reader, writer)
                )
        self._pipes.discard(pipe)
        for end in pipe.writers:
            end.close()

    async def _carry(self, pipe, direction, reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                if direction in pipe.muted:
                    self.swallowed += 1
                elif direction == "down" and self.answers_to_lose:
                    self.answers_to_lose -= 1
                    writer.transport.abort()
                    return
                elif direction == "down":
                    self.from_server += data
                    writer.write(data)
                else:
                    writer.write(self._without_prefix(data))
        if direction not in pipe.muted:
            writer.close()

    def _without_prefix(self, data):
        method, _, rest = data.partition(b" ")
        if method not in (b"GET", b"POST", b"DELETE"):
            return data
        prefix = self._prefix.encode()
        return (
            method + b" " + (rest.removeprefix(prefix) if rest.startswith(prefix) else b"/elsewhere" + rest)
        )
