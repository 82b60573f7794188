"""nats-py's client, made to last for one connection. No other module touches its private parts.

Left to reconnect by itself, nats-py sends stale buffers to the next server, waits for ever to flush them
to a frozen one, and stays closed after most server errors. A new client for each connection does none of it.

Each move is several messages, so sending and receiving take a short cut past the library's
tasks, queues and message objects.
"""

import asyncio
import re
import ssl
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from nats import errors
from nats.aio.client import Client
from nats.aio.subscription import Subscription
from nats.aio.transport import TcpTransport

from fleetfire.server.broker.interface import Misconfigured, Unavailable
from fleetfire.server.broker.nats.access import client_options
from fleetfire.server.broker.nats.urls import ServerUrl

# Takes a message's subject, reply subject, body and headers.
Receiver = Callable[[bytes, bytes, bytes, bytes | None], None]

# What nats-py raises on a dying socket. The RuntimeError is uvloop's, for a write to a closed one.
SOCKET_ERRORS = (errors.Error, OSError, RuntimeError)

_CONNECT_TIMEOUT_SECONDS = 2
_HANDSHAKE_SECONDS = 1
# A frozen server is given up after three to four seconds.
_PING_SECONDS = 1
_UNANSWERED_PINGS = 3


class OneConnectionClient(Client):
    def __init__(self) -> None:
        super().__init__()
        self._receivers: dict[int, Receiver] = {}
        self._write_is_due = False
        self.ended = asyncio.Event()
        self.last_fault: Exception | None = None

    @property
    def greeting(self) -> dict[str, Any]:
        """What the server said of itself."""
        return self._server_info

    @property
    def version(self) -> tuple[int, ...]:
        return tuple(int(number) for number in re.findall(r"\d+", self.greeting.get("version", ""))[:3])

    async def dial(self, address: ServerUrl) -> None:
        task = asyncio.current_task()
        assert task is not None
        cancellations = task.cancelling()
        try:
            await self.connect(
                str(address),
                name="fleetfire",
                allow_reconnect=False,
                max_reconnect_attempts=1,
                reconnect_time_wait=0,
                connect_timeout=_CONNECT_TIMEOUT_SECONDS,
                ping_interval=_PING_SECONDS,
                max_outstanding_pings=_UNANSWERED_PINGS,
                pending_size=0,
                skip_subject_validation=True,
                error_cb=self._note_fault,
                tls_hostname=address.tls_name,
                **client_options(address.access),
            )
        except SOCKET_ERRORS as error:
            if await self._awaits_handshake(address):
                raise Misconfigured(
                    f"NATS at {address} expects TLS before its greeting: set FLEETFIRE_NATS_TLS_FIRST=true."
                ) from None
            raise self._explain(self.last_fault or error, address) from None
        finally:
            # Python 3.11's `wait_for`, which the library uses, loses a cancellation that meets a result.
            if task.cancelling() > cancellations:
                raise asyncio.CancelledError
        if not self.is_connected:
            raise self._explain(errors.UnexpectedEOF(), address)

    async def hear(self, subject: str, receive: Receiver, group: str | None = None) -> Subscription:
        """Subscribe, and have `receive` called as each message is read."""
        # The library numbers its subscriptions in order, and a message may come before it returns this one.
        sid = self._sid + 1
        self._receivers[sid] = receive
        return await self.subscribe(subject, group or "")

    def post(self, subject: bytes, reply: bytes, headers: bytes, data: bytes) -> None:
        """Send at the end of this turn of the loop. `headers` is a whole header block, or empty."""
        size = len(headers) + len(data)
        if self._status != Client.CONNECTED:
            raise errors.ConnectionClosedError
        if size > self._max_payload:
            raise errors.MaxPayloadError
        if not self._write_is_due:
            self._write_is_due = True
            asyncio.get_running_loop().call_soon(self._write)
        if headers:
            command = b"HPUB %b %b %d %d\r\n%b%b\r\n" % (subject, reply, len(headers), size, headers, data)
        else:
            command = b"PUB %b %b %d\r\n%b\r\n" % (subject, reply, size, data)
        self._pending.append(command)
        self._pending_data_size += len(command)

    def _write(self) -> None:
        pending, self._pending = self._pending, []
        self._write_is_due, self._pending_data_size = False, 0
        if pending and self._transport is not None:
            # The reading task finds out about a dead socket.
            with suppress(*SOCKET_ERRORS):
                self._transport.write(b"".join(pending))

    async def _process_msg(self, sid: int, subject: bytes, reply: bytes, data: bytes, headers: bytes) -> None:
        if receive := self._receivers.get(sid):
            receive(subject, reply, data, headers)

    def _remove_sub(self, sid: int, max_msgs: int = 0) -> None:
        self._receivers.pop(sid, None)
        super()._remove_sub(sid, max_msgs)

    async def _awaits_handshake(self, address: ServerUrl) -> bool:
        """A server with `handshake_first` is as silent as a frozen one, until it is spoken to in TLS."""
        was_silent = (
            self._current_server is not None and self._status == Client.CONNECTING and not self.greeting
        )
        if address.access.tls_first or not was_silent:
            return False
        try:
            async with asyncio.timeout(_HANDSHAKE_SECONDS):
                # In two steps: uvloop logs an error if a connection with TLS is given up before it is made.
                _, writer = await asyncio.open_connection(address.host, address.port)
                try:
                    await writer.start_tls(ssl.create_default_context(), server_hostname=address.host)
                finally:
                    writer.transport.abort()
        except OSError as error:
            return isinstance(error, ssl.SSLCertVerificationError)
        return True

    def _explain(self, error: Exception, address: ServerUrl) -> Misconfigured | Unavailable:
        if "authorization violation" in str(error).lower():
            return Misconfigured(
                f"NATS at {address} refused the credentials: "
                "check the user and password, token or credentials file."
            )
        if isinstance(error, errors.SecureConnWantedError):
            return Misconfigured(
                f"NATS at {address} does not offer TLS: turn it on there, or use nats:// with no TLS files."
            )
        if address.access.tls_first and self._greeted_before_tls(error):
            return Misconfigured(
                f"NATS at {address} greets before TLS: "
                "set handshake_first in its tls block, or unset FLEETFIRE_NATS_TLS_FIRST."
            )
        if isinstance(error, ssl.SSLCertVerificationError):
            return Misconfigured(
                f"The certificate of NATS at {address} is not trusted ({error.verify_message.rstrip('.')}): "
                "check the CA file and the host name."
            )
        alerted = isinstance(error, ssl.SSLError) and "ALERT" in str(error)
        if self.greeting.get("tls_verify") and (alerted or not address.access.cert_file):
            return Misconfigured(
                f"NATS at {address} wants a client certificate that it trusts: "
                "check the certificate and key files."
            )
        return Unavailable(f"{address}: {str(error) or 'no answer'}")

    def _greeted_before_tls(self, error: Exception) -> bool:
        """Its greeting spoils our handshake or, if it came before that began, is lost and never repeated."""
        if isinstance(error, ssl.SSLError):
            return "WRONG_VERSION" in str(error)
        return isinstance(error, TimeoutError) and self._transport_encrypted and not self.greeting

    async def _note_fault(self, error: Exception) -> None:
        self.last_fault = error

    async def _close(self, status: int, do_cbs: bool = True) -> None:
        """Every ending comes through here. Drop what is unsent, which the library would wait to flush."""
        self._pending.clear()
        self._pending_data_size = 0
        if isinstance(self._transport, TcpTransport) and self._transport._io_writer is not None:
            self._transport._io_writer.transport.abort()
        self.ended.set()
        await super()._close(status, do_cbs)
