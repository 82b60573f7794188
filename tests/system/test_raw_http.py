"""Requests that a well-behaved library would not send, and some that one would."""

import socket
from http.client import HTTPResponse

import httpx
import pytest

from tests.wire import assert_secured, problem

UPGRADE = "Connection: Upgrade\r\nUpgrade: websocket\r\n"
# As `curl --http2` and Java's HttpClient send it on every plain connection.
OFFERS_HTTP2 = "Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABkAAQAAP__\r\n"


def exchange(cluster, request):
    with socket.create_connection(("127.0.0.1", cluster.gateways[0].port), timeout=10) as line:
        line.sendall(request.encode("latin-1"))
        with HTTPResponse(line) as reply:
            reply.begin()
            return httpx.Response(reply.status, headers=reply.getheaders(), content=reply.read())


@pytest.mark.parametrize(
    "text",
    [
        "Ahoy\r\n\r\n",
        "\x16\x03\x01\x02\x00\x01\x00\x01\xfc\x03\x03",
        "GET /\xff HTTP/1.1\r\n\r\n",
        "POST /api/v2/rooms HTTP/1.1\r\nContent-Length: -1\r\n\r\n",
        "POST /api/v2/rooms HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nxyz\r\n",
        f"GET /ws/rooms/ABC234?role=host HTTP/1.1\r\nHost: a\r\n{UPGRADE}\r\n",
        f"CONNECT a:1 HTTP/1.1\r\n{OFFERS_HTTP2}\r\n",
    ],
    ids=["not HTTP", "TLS", "raw byte in path", "negative length", "bad chunk", "no key", "tunnel"],
)
def test_broken_request_gets_a_secured_400(cluster, text):
    response = exchange(cluster, text)
    assert problem(response) == (400, "bad-request")
    assert_secured(response.headers)


def test_oversized_head_gets_a_secured_431(cluster):
    response = exchange(cluster, f"GET / HTTP/1.1\r\nCookie: {'a' * 33_000}\r\n\r\n")
    assert problem(response) == (431, "too-large")
    assert_secured(response.headers)


def test_upgrade_by_post_gets_405(cluster):
    response = exchange(cluster, f"POST /ws/v2/rooms/ABC234 HTTP/1.1\r\nHost: a\r\n{UPGRADE}\r\n")
    assert problem(response) == (405, "method-not-allowed")


@pytest.mark.parametrize(
    "rest",
    [
        'Content-Length: 14\r\n\r\n{"name":"Ada"}',
        'Connection: close\r\nContent-Length: 14\r\n\r\n{"name":"Ada"}',
        'Transfer-Encoding: chunked\r\n\r\ne\r\n{"name":"Ada"}\r\n0\r\n\r\n',
    ],
    ids=["sized", "closing", "chunked"],
)
async def test_offer_of_http2_is_declined_and_the_body_is_still_read(cluster, table, rest):
    created = exchange(cluster, f"POST /api/v2/rooms HTTP/1.1\r\nHost: a\r\n{OFFERS_HTTP2}{rest}")
    assert (await table.look_up(created.json()["roomCode"]))["names"]["host"] == "Ada"
