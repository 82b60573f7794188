"""A v2 client. It holds every event to the promise: in order, no gap, no repeat."""

from tests.wire.connection import Connection
from tests.wire.fleet import Sea

_NOTICES = ("WELCOME", "PONG", "OUTAGE", "ERROR")


class V2Client(Connection):
    version = 2

    def __init__(self, socket, code):
        super().__init__(socket, code)
        self.sea = Sea()
        self.ticket = None
        self.welcome = None
        self.seat = None
        self.last_id = 0
        self.n = 0
        self.events = []
        self._found = set()

    def check(self, frame):
        if frame["type"] not in _NOTICES:
            assert self.welcome is not None, f"an event came before WELCOME: {frame}"
            assert frame["n"] == self.n + 1, f"{frame} follows event {self.n}"
            assert type(frame["at"]) is int and "next" in frame, frame
            self.n += 1
            self.events.append(frame)

    @property
    def story(self):
        """The types of the events read so far."""
        return [event["type"] for event in self.events]

    async def hello(self, since=0, **fields):
        """Say HELLO, and read up to the room's head."""
        self.n = since
        await self.send("HELLO", since=since, **fields)
        welcome = await self.receive()
        assert welcome["type"] == "WELCOME", welcome
        self.welcome, self.seat, self.last_id = welcome, welcome["seat"], welcome["lastId"]
        while self.n < welcome["head"]:
            await self.receive()
        return welcome

    async def find(self, kind, **fields):
        """The first frame with these fields that no earlier call has returned. Reads on until it comes."""
        wanted = {"type": kind, **fields}
        index = 0
        while True:
            if index == len(self.frames):
                await self.receive()
            if index not in self._found and wanted.items() <= self.frames[index].items():
                self._found.add(index)
                return self.frames[index]
            index += 1

    async def error(self):
        return (await self.find("ERROR"))["code"]

    async def attempt(self, kind, **fields):
        """Send a command, by default with the next id, and return its answer: its event or its ERROR."""
        command_id = fields.setdefault("id", self.last_id + 1)
        await self.send(kind, **fields)
        while True:
            frame = await self.receive()
            if frame["type"] == "ERROR":
                assert frame["id"] == command_id and frame["detail"], frame
                self._found.add(len(self.frames) - 1)
                return frame
            if frame.get("id") == command_id and frame.get("seat") == self.seat:
                self.last_id = command_id
                return frame

    async def command(self, kind, **fields):
        event = await self.attempt(kind, **fields)
        assert event["type"] != "ERROR", f"{kind} was refused: {event}"
        return event

    async def refusal(self, kind, **fields):
        error = await self.attempt(kind, **fields)
        assert error["type"] == "ERROR", f"{kind} was accepted: {error}"
        return error["code"]

    async def fire(self, *cells):
        return await self.command("FIRE", cells=list(cells))

    async def defend(self, *cells):
        """Await the shot at these cells, and answer it truthfully."""
        await self.find("FIRED", seat=self._opponent, cells=list(cells))
        return await self.command("REPORT", results=[self.sea.answer(cell) for cell in cells])

    async def result(self):
        """The answer to the last shot, which was at one cell."""
        [result] = (await self.find("REPORTED", seat=self._opponent))["results"]
        return {name: value for name, value in result.items() if name != "cell"}

    @property
    def _opponent(self):
        return "guest" if self.seat == "host" else "host"
