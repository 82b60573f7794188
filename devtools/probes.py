"""Blocking requests that tell whether a server is ready."""

import json
import socket
import uuid
from contextlib import suppress
from http.client import HTTPConnection, HTTPException
from typing import Any


def fetch(port: int, path: str, *, timeout: float = 2) -> tuple[int | None, str]:
    """The status and body, or `(None, "")` if there is no answer."""
    connection = HTTPConnection("127.0.0.1", port, timeout=timeout)
    try:
        connection.request("GET", path)
        response = connection.getresponse()
        return response.status, response.read().decode()
    except (OSError, HTTPException):
        return None, ""
    finally:
        connection.close()


def ask_jetstream(port: int, method: str, body: object = None) -> Any:
    """The answer of JetStream's API, or an empty one if it gives none."""
    data = json.dumps(body) if body else ""
    inbox = f"_INBOX.{uuid.uuid4().hex}"
    request = (
        f'CONNECT {{"verbose":false}}\r\nSUB {inbox} 1\r\n'
        f"PUB $JS.API.{method} {inbox} {len(data)}\r\n{data}\r\n"
    )
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=2) as connection:
        connection.sendall(request.encode())
        with connection.makefile("rb") as lines:
            for line in lines:
                if line.startswith(b"MSG "):
                    return json.loads(lines.read(int(line.split()[-1])))
    return {}
