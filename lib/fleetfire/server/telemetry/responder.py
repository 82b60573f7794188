"""Answers one HTTP request on each connection, for processes that have no use for a web framework."""

import asyncio
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from http import HTTPStatus
from typing import NamedTuple

import h11

# Probes and scrapes send their request at once. A connection that dawdles is dropped.
_EXCHANGE_SECONDS = 10
# Far more than probes and scrapers open, and too few to use up the process's files.
_MAX_CONNECTIONS = 256


class Reply(NamedTuple):
    status: HTTPStatus
    body: bytes
    content_type: str = "text/plain; charset=utf-8"
    headers: tuple[tuple[str, str], ...] = ()


Answer = Callable[[str, str], Reply]


@asynccontextmanager
async def answering(listener: socket.socket, answer: Answer) -> AsyncIterator[None]:
    """Reply to each request with `answer(method, path)`. The listener stays the caller's to close."""
    exchanges: set[asyncio.Task[None]] = set()

    def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if len(exchanges) >= _MAX_CONNECTIONS:
            writer.transport.abort()
            return
        task = asyncio.create_task(_exchange(reader, writer, answer))
        exchanges.add(task)
        task.add_done_callback(exchanges.discard)
        task.add_done_callback(lambda _: writer.transport.abort())

    server = await asyncio.start_server(accept, sock=listener.dup())
    try:
        yield
    finally:
        server.close()
        for task in exchanges:
            task.cancel()
        await asyncio.gather(*exchanges, return_exceptions=True)


async def _exchange(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, answer: Answer) -> None:
    connection = h11.Connection(h11.SERVER)
    # OSError covers both the time-out and a peer that has gone.
    with suppress(OSError):
        async with asyncio.timeout(_EXCHANGE_SECONDS):
            request = await _read_request(connection, reader)
            if request is None:
                method, reply = "", Reply(HTTPStatus.BAD_REQUEST, b"This port speaks HTTP.\n")
            else:
                method = request.method.decode()
                reply = answer(method, request.target.decode().partition("?")[0])
            if not writer.is_closing():
                writer.write(_head(connection, reply) + (b"" if method == "HEAD" else reply.body))
                writer.close()
                await writer.wait_closed()


async def _read_request(connection: h11.Connection, reader: asyncio.StreamReader) -> h11.Request | None:
    try:
        while (event := connection.next_event()) is h11.NEED_DATA:
            connection.receive_data(await reader.read(4096))
    except h11.RemoteProtocolError:
        return None
    return event if isinstance(event, h11.Request) else None


def _head(connection: h11.Connection, reply: Reply) -> bytes:
    headers = [
        ("Content-Type", reply.content_type),
        ("Content-Length", str(len(reply.body))),
        ("Cache-Control", "no-store"),
        ("Connection", "close"),
        *reply.headers,
    ]
    return connection.send(
        h11.Response(status_code=reply.status, reason=reply.status.phrase, headers=headers)
    )
