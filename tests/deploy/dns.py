"""A name server that knows one name, as Docker's knows a service."""

import socket
import struct
import threading
from contextlib import contextmanager
from socketserver import BaseRequestHandler, UDPServer

_HEADER_BYTES = 12
_ANSWER, _NO_SUCH_NAME = 0x8180, 0x8183
# Docker's, and far too long to follow a change of scale.
_TTL_SECONDS = 600


@contextmanager
def name_server(name, addresses):
    """Yields its port. The list of addresses may change meanwhile."""
    wanted = bytes([len(name)]) + name.encode() + b"\0" + struct.pack("!HH", 1, 1)

    class Answer(BaseRequestHandler):
        def handle(self):
            query, connection = self.request
            question = query[_HEADER_BYTES:]
            found = list(addresses) if question == wanted else []
            header = query[:2] + struct.pack("!5H", _ANSWER if found else _NO_SUCH_NAME, 1, len(found), 0, 0)
            record = struct.pack("!3HIH", 0xC000 | _HEADER_BYTES, 1, 1, _TTL_SECONDS, 4)
            records = b"".join(record + socket.inet_aton(address) for address in found)
            connection.sendto(header + question + records, self.client_address)

    with UDPServer(("127.0.0.1", 0), Answer) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()
