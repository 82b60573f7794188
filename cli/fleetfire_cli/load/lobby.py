"""Asking for seats over HTTP. With httpx, that would be most of the generator's work in a ramp."""

import asyncio
from time import perf_counter
from typing import NamedTuple
from urllib.parse import urlsplit

import httptools
import msgspec
from pydantic import ValidationError

from fleetfire.client.address import Address
from fleetfire.client.errors import Refused, Unreachable
from fleetfire.client.timing import STANDARD_TIMING
from fleetfire.protocol.http import Problem, Ticket

# Well under any server's keep-alive, so that a request never crosses the closing of its connection.
_REUSE_SECONDS = 1
_LONGEST_ANSWER = 64 * 1024


class _Idle(NamedTuple):
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter
    since: float


class _Answer:
    def __init__(self) -> None:
        self.parser = httptools.HttpResponseParser(self)
        self.body = b""
        self.is_complete = self.keeps_alive = False

    def on_body(self, body: bytes) -> None:
        self.body += body

    def on_message_complete(self) -> None:
        self.is_complete, self.keeps_alive = True, self.parser.should_keep_alive()


class Lobby:
    """Its requests raise `Refused`, `Unreachable` or, if no connection can be made, `OSError`."""

    def __init__(self, address: Address) -> None:
        self._tls = address.tls
        self._url = urlsplit(address.url)
        self._idle: list[_Idle] = []

    async def create(self, *, name: str, ai: str | None) -> Ticket:
        return await self._post("/rooms", {"name": name} | ({"ai": ai} if ai else {}))

    async def join(self, code: str, *, name: str) -> Ticket:
        return await self._post(f"/rooms/{code}/seats", {"name": name})

    def close(self) -> None:
        while self._idle:
            self._idle.pop().writer.close()

    async def _post(self, path: str, fields: dict[str, str]) -> Ticket:
        body = msgspec.json.encode(fields)
        head = (
            f"POST {self._url.path}/api/v2{path} HTTP/1.1\r\nHost: {self._url.netloc}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        try:
            async with asyncio.timeout(STANDARD_TIMING.request_seconds):
                answer = await self._exchange(head.encode() + body)
            status = answer.parser.get_status_code()
            if status == 201:
                return Ticket.model_validate_json(answer.body)
            problem = Problem.model_validate_json(answer.body)
        except (TimeoutError, ConnectionError, httptools.HttpParserError, ValidationError) as error:
            raise Unreachable("The server gave no answer that could be read.") from error
        raise Unreachable(problem.detail) if status >= 500 else Refused(problem.detail, problem.type)

    async def _exchange(self, request: bytes) -> _Answer:
        reader, writer = await self._connection()
        answer = _Answer()
        try:
            writer.write(request)
            while not answer.is_complete:
                data = await reader.read(_LONGEST_ANSWER)
                if not data or len(answer.body) > _LONGEST_ANSWER:
                    raise ConnectionError
                answer.parser.feed_data(data)
        finally:
            if answer.keeps_alive:
                self._idle.append(_Idle(reader, writer, perf_counter()))
            else:
                writer.close()
        return answer

    async def _connection(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        while self._idle:
            reader, writer, since = self._idle.pop()
            if perf_counter() - since < _REUSE_SECONDS and not (reader.at_eof() or writer.is_closing()):
                return reader, writer
            writer.close()
        port = self._url.port or (443 if self._tls else 80)
        return await asyncio.open_connection(self._url.hostname, port, ssl=self._tls)
