"""Putting a capture back into a broker, and going on with its games."""

import json

from fleetfire import Player, Secret, Ticket
from fleetfire.server.ai_jobs import AI_SEATS
from fleetfire.server.broker import StreamSpec


class Resumes(Player):
    def __init__(self, connection, secret):
        super().__init__(connection, "hard")
        self.secret = secret

    async def recall(self, round_number):
        return Secret.model_validate(self.secret)


async def restore(folder, broker):
    for entry in map(json.loads, (folder / "broker.jsonl").read_text().splitlines()):
        data = entry["data"].encode(errors="surrogateescape")
        if "queue" in entry:
            await broker.queue(AI_SEATS).put(entry["key"], data)
            continue
        stream = broker.stream(StreamSpec(entry["stream"]))
        # Records point to each other by number, so the gaps must be there too.
        while (seq := await stream.append(entry["key"], data)) < entry["seq"]:
            await stream.remove(seq)


async def finish(server, saved):
    async with server.connect(Ticket.model_validate(saved["ticket"])) as seat:
        return await Resumes(seat, saved["secret"]).play()
