"""A rooms replica's storage, with nothing around it."""

import json

from msgspec.structs import replace

from fleetfire.protocol.events import Chatted
from fleetfire.server.tasks import Tasks
from fleetfire.settings import Settings
from fleetfire_rooms.limits.quota import RoomQuota
from fleetfire_rooms.room.change import Change, Outcome
from fleetfire_rooms.storage.archive import Archive
from fleetfire_rooms.storage.budget import Budget
from fleetfire_rooms.storage.commit import Committer
from fleetfire_rooms.storage.room_log import RoomLog
from tests.services.rooms.room.playroom import CODE, Playroom

RETENTION = 60_000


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
    def __init__(self, broker, scene=None, may_pack=True, **settings):
        self.published = []
        self.scene = scene or Playroom()
        self.log = RoomLog(broker)
        self.tasks = Tasks()
        settings = Settings(**settings)
        self.quota = RoomQuota(broker, settings, self.now)
        self.archive = Archive(broker, self.log, self.quota, RETENTION, lambda: may_pack, RETENTION)
        self.budget = Budget(settings, self.log, self.archive, self.quota, self.now)
        self.committer = Committer(
            self.log, self.archive, self.budget, self, lambda: self.scene.context, self.tasks
        )

    def now(self):
        return self.scene.now

    def publish(self, before, outcome, asker=None):
        self.published += outcome.events

    async def open(self, code=CODE):
        room = replace(self.scene.room, setup=replace(self.scene.room.setup, code=code))
        await self.committer.create(Outcome(room, [json.dumps(e) for e in self.scene.events], []))
        self.published.clear()

    def change(self, decide, code=CODE):
        return self.committer.change(code, decide)

    async def close(self, code=CODE):
        await self.committer.close(code)
        await self.tasks.finish(within=30)

    async def events_after(self, since, code=CODE):
        return await self.log.history.after(await self.log.load(code), since)


class Recording(Playroom):
    """A room whose every step can be stored afterwards."""

    def keep(self, outcome):
        if outcome.room is not getattr(self, "room", None):
            self.__dict__.setdefault("unstored", []).append(outcome)
        return super().keep(outcome)

    async def store_in(self, log):
        """Returns the room as stored after each new step."""
        stored, steps = await log.find(CODE), []
        for outcome in self.unstored:
            steps += await log.append([(stored, outcome)])
            stored = steps[-1]
        self.unstored = []
        return steps
