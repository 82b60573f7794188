"""What `BoundedHttp` relies on in uvicorn's inner parts. A failure here says what a new release has changed.

tests/resilience/test_bounds.py and tests/system/test_raw_http.py check the bounds themselves.
"""

import asyncio
import inspect
import socket

import httptools
import pytest
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from devtools import eventually
from fleetfire.server.http.bounded import BoundedHttp
from fleetfire.server.http.server import HttpServer

OVERRIDDEN = ["data_received", "on_headers_complete", "on_message_complete", "_start_asgi_task"]
CALLED = ["_unset_keepalive_if_required", "_should_upgrade", "handle_websocket_upgrade"]


@pytest.mark.parametrize("method", OVERRIDDEN)
def test_uvicorn_has_each_method_that_we_override_with_the_same_parameters(method):
    theirs, ours = (inspect.signature(getattr(kind, method)) for kind in (HttpToolsProtocol, BoundedHttp))
    assert list(theirs.parameters) == list(ours.parameters)


@pytest.mark.parametrize("method", CALLED)
def test_uvicorn_has_each_method_that_we_call(method):
    assert list(inspect.signature(getattr(HttpToolsProtocol, method)).parameters) == ["self"]


async def test_uvicorn_keeps_the_state_of_a_request_where_we_look_for_it():
    hung_up = asyncio.Event()

    async def app(scope, receive, send):
        await hung_up.wait()

    listener = socket.create_server(("127.0.0.1", 0))
    server = HttpServer(app, listener, idle_seconds=33)
    async with server:
        _, writer = await asyncio.open_connection(*listener.getsockname())
        writer.write(b"GET /first HTTP/1.1\r\n\r\nGET /second HTTP/1.1\r\nName: value\r\n\r\n")
        [http] = await eventually(lambda: [c for c in server.server_state.connections if c.pipeline])

        assert (http.connections, http.timeout_keep_alive) == ({http}, 33)
        assert isinstance(http.parser, httptools.HttpRequestParser)
        assert (http.url, http.headers, len(http.pipeline)) == (b"/second", [(b"name", b"value")], 1)
        first = http._answering
        assert (first.scope["path"], first.response_complete, first.disconnected) == ("/first", False, False)

        http.transport.abort()
        await eventually(lambda: first.disconnected)
        hung_up.set()
        writer.close()
