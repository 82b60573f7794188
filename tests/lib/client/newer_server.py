"""A server of a later release: today's, behind a proxy that changes what it says."""

import json
import re
from asyncio import IncompleteReadError
from contextlib import suppress

from websockets.frames import Frame, Opcode

from tests.lib.client.proxy import Proxy

UPDATE = "this version of Fleetfire does not know. Update Fleetfire to play it."


def with_wind(fields):
    if "rules" in fields:
        fields["rules"]["wind"] = 3


def with_a_feature(fields):
    if "rules" in fields:
        fields["requires"] = ["tides"]


def with_new_reasons(fields):
    """Every ending and every closing gets a reason that today's clients do not know."""
    if "reason" in fields:
        fields["reason"] = "fog_bank"


def with_a_new_action(seat):
    """That seat is asked to SAIL when it should fire."""

    def change(fields):
        if fields.get("action") == "FIRE" and fields["seats"] == [seat]:
            fields["action"] = "SAIL"

    return change


class NewerServer(Proxy):
    """Each of `changes` may edit every JSON object, nested ones too, in the server's replies and frames."""

    def __init__(self, target_url, *changes):
        super().__init__(target_url)
        self._changes = changes

    async def _carry(self, pipe, direction, reader, writer):
        if direction == "up":
            await super()._carry(pipe, direction, reader, writer)
            return
        with suppress(OSError, IncompleteReadError):
            while not (head := await reader.readuntil(b"\r\n\r\n")).startswith(b"HTTP/1.1 101"):
                length = re.search(rb"(?i)content-length: (\d+)", head)
                body = self._changed(await reader.readexactly(int(length[1])))
                writer.write(head.replace(length[0], b"content-length: %d" % len(body)) + body)
            writer.write(head)
            while True:
                first, length = await reader.readexactly(2)
                if length == 126:
                    length = int.from_bytes(await reader.readexactly(2))
                opcode, data = Opcode(first & 15), await reader.readexactly(length)
                frame = Frame(opcode, self._changed(data) if opcode is Opcode.TEXT else data)
                writer.write(frame.serialize(mask=False))
        writer.close()

    def _changed(self, lines):
        def change_all(fields):
            for change in self._changes:
                change(fields)
            return fields

        return "\n".join(
            json.dumps(json.loads(line, object_hook=change_all)) for line in lines.splitlines()
        ).encode()
