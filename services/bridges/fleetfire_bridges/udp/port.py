"""The UDP port. Two needs put it below asyncio's datagram transport.

A client hears only the address that it sent to, which a socket on every address has to be told to use. And
nothing is ever resent, so a flood that fills the socket's buffer must not cost a player a datagram.
"""

import asyncio
import socket
import struct
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from fleetfire_bridges.udp.wire import MAX_BYTES

# Python names it from 3.12.
_IP_PKTINFO: int = getattr(socket, "IP_PKTINFO", 8 if sys.platform == "linux" else 26)
_IPV4_INFO = struct.Struct("I4s4s")
_IPV6_INFO = struct.Struct("16sI")
# From one socket at a time, before the others and the games have their turn.
_BATCH = 32


class Sender(NamedTuple):
    address: tuple[Any, ...]
    # Which of our addresses it sent to, packed.
    sent_to: bytes

    @property
    def host(self) -> str:
        return str(self.address[0])


class Port:
    def __init__(self, listener: socket.socket, receive: Callable[[bytes, Sender], None]) -> None:
        self._listener = listener
        self._receive = receive
        self._is_ipv6 = listener.family == socket.AF_INET6
        self._reserved: dict[Sender, socket.socket] = {}

    def open(self) -> None:
        # Only now that it is bound, so that a second bridge still finds the port busy.
        self._prepare(self._listener)
        self._watch(self._listener)

    def close(self) -> None:
        for sender in list(self._reserved):
            self.release(sender)
        asyncio.get_running_loop().remove_reader(self._listener)
        self._listener.close()

    def send(self, text: str, to: Sender) -> None:
        if self._is_ipv6:
            source = (socket.IPPROTO_IPV6, socket.IPV6_PKTINFO, _IPV6_INFO.pack(to.sent_to, 0))
        else:
            source = (socket.IPPROTO_IP, _IP_PKTINFO, _IPV4_INFO.pack(0, to.sent_to, bytes(4)))
        # To the client, this is one more way for a datagram to be lost.
        with suppress(OSError):
            self._listener.sendmsg([text.encode()], [source], 0, to.address)

    def reserve(self, sender: Sender) -> None:
        """Give the sender a buffer of its own: the system prefers a socket that is connected to it."""
        family, port = self._listener.family, self._listener.getsockname()[1]
        # If the system refuses, the sender shares the listener's buffer.
        with suppress(OSError), socket.socket(family, socket.SOCK_DGRAM) as reserved:
            self._prepare(reserved)
            reserved.bind((socket.inet_ntop(family, sender.sent_to), port))
            reserved.connect(sender.address)
            self._reserved[sender] = reserved.dup()
            self._watch(self._reserved[sender])

    def release(self, sender: Sender) -> None:
        if (reserved := self._reserved.pop(sender, None)) is not None:
            asyncio.get_running_loop().remove_reader(reserved)
            # What it still holds may be the next game's `connect`.
            unread = self._take(reserved)
            reserved.close()
            for datagram in unread:
                asyncio.get_running_loop().call_soon(self._receive, *datagram)

    def _prepare(self, port: socket.socket) -> None:
        port.setblocking(False)
        port.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, True)
        if self._is_ipv6:
            port.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_RECVPKTINFO, True)
        else:
            port.setsockopt(socket.IPPROTO_IP, _IP_PKTINFO, True)

    def _watch(self, port: socket.socket) -> None:
        def read() -> None:
            for datagram in self._take(port):
                self._receive(*datagram)

        asyncio.get_running_loop().add_reader(port, read)

    def _take(self, port: socket.socket) -> list[tuple[bytes, Sender]]:
        taken: list[tuple[bytes, Sender]] = []
        # The error says that there are no more, or that an earlier reply found nobody.
        with suppress(OSError):
            for _ in range(_BATCH):
                # One byte over the limit tells a long datagram from one that just fits.
                datagram, notes, _, address = port.recvmsg(MAX_BYTES + 1, socket.CMSG_SPACE(_IPV6_INFO.size))
                for _, _, info in notes:
                    sent_to = _IPV6_INFO.unpack(info)[0] if self._is_ipv6 else _IPV4_INFO.unpack(info)[2]
                    taken.append((datagram, Sender(address, sent_to)))
        return taken
