"""nats-py's parser, with a short cut for whole messages that have no headers: nearly all of ours."""

import re
from collections.abc import Callable, Mapping

from nats.aio.client import Client
from nats.protocol.parser import AWAITING_CONTROL_LINE, Parser

# Takes a message's subject, body and headers.
Receiver = Callable[[bytes, bytes, bytes | None], None]

_plain_message = re.compile(rb"MSG (\S+) (\d+) +(\d+)\r\n").match
_LINE_END_BYTES = 2


class Reader(Parser):
    def __init__(self, client: Client, receivers: Mapping[int, Receiver]) -> None:
        super().__init__(client)
        self._receivers = receivers

    async def parse(self, data: bytes = b"") -> None:
        done = 0
        if not self.buf and self.state == AWAITING_CONTROL_LINE:
            while line := _plain_message(data, done):
                subject, sid, size = line.groups()
                start = line.end()
                end = start + int(size)
                receive = self._receivers.get(int(sid))
                if receive is None or end + _LINE_END_BYTES > len(data):
                    break
                receive(subject, data[start:end], None)
                done = end + _LINE_END_BYTES
        if done < len(data):
            await super().parse(data[done:])
