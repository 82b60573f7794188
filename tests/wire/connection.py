"""One WebSocket that carries JSON text frames."""

import asyncio
import json
from contextlib import suppress

from websockets.exceptions import ConnectionClosed

# Only a failing test waits this long.
PATIENCE_SECONDS = 10


class Connection:
    version: int

    def __init__(self, socket, code):
        self.socket = socket
        self.code = code
        self.texts = []
        """Every frame read so far, as it came."""
        self.frames = []

    async def send(self, kind, **fields):
        await self.socket.send(json.dumps({"v": self.version, "type": kind, **fields}))

    async def offer(self, kind, **fields):
        """Send to a socket that the server may have closed already."""
        with suppress(ConnectionClosed):
            await self.send(kind, **fields)

    async def receive(self):
        """The next frame. Fails if the socket closes first."""
        frame = await self._read()
        assert frame is not None, f"closed with {self.socket.close_code} after {self.frames[-3:]}"
        return frame

    async def rest(self):
        """Read until the server closes. Returns the frames that came first, and the close code."""
        frames = []
        while (frame := await self._read()) is not None:
            frames.append(frame)
        return frames, self.socket.close_code

    async def close_code(self):
        return (await self.rest())[1]

    async def close(self):
        await self.socket.close()

    def drop(self):
        """Lose the socket as a failing network does: with no close frame."""
        self.socket.transport.abort()

    def check(self, frame):
        """Hold a frame from the server to what its protocol promises."""
        raise NotImplementedError

    async def _read(self):
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                text = await self.socket.recv()
        except ConnectionClosed:
            return None
        except TimeoutError:
            raise AssertionError(f"nothing came after {self.frames[-3:]}") from None
        assert isinstance(text, str), "the server sent a binary frame"
        frame = json.loads(text)
        assert frame["v"] == self.version, text
        self.check(frame)
        self.texts.append(text)
        self.frames.append(frame)
        return frame
