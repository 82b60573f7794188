"""A rooms replica's storage, with nothing around it."""

import json

from fleetfire.clock import now
from fleetfire.protocol.events import Chatted
from fleetfire.server.tasks import Tasks
from fleetfire.settings import Settings
from fleetfire_rooms.limits import RoomQuota
from fleetfire_rooms.room.change import Change, Outcome
from fleetfire_rooms.storage.archive import Archive
from fleetfire_rooms.storage.commit import Committer
from fleetfire_rooms.storage.room_log import RoomLog
from tests.services.rooms.room.playroom import CODE, Playroom


def chat(*texts):
    def decide(room, context):
        change = Change(room, context)
        for text in texts:
            change.tell(Chatted(seat="host", text=text))
        return change.outcome()

    return decide


def texts(events):
    return [json.loads(event).get("text") for event in events]


class Replica:
    def __init__(self, broker):
        self.published = []
        self._scene = Playroom()
        self.log = RoomLog(broker)
        archive = Archive(broker, self.log, RoomQuota(broker, Settings(), now), retention=60_000)
        self.committer = Committer(self.log, archive, self, lambda: self._scene.context, Tasks())

    def publish(self, before, outcome, asker=None):
        self.published += outcome.events

    async def open(self):
        await self.committer.create(
            Outcome(self._scene.room, [json.dumps(e) for e in self._scene.events], [])
        )
        self.published.clear()

    def change(self, decide):
        return self.committer.change(CODE, decide)

    async def events_after(self, since):
        return await self.log.history.after(await self.log.load(CODE), since)
