"""A v1 client. Like the real ones, it aborts on one unknown field or type."""

from tests.wire.connection import Connection
from tests.wire.fleet import Sea

# For each type: the fields that it must have, and those that it may have.
_FIELDS = {
    "HELLO": (set(), set()),
    "READY": (set(), set()),
    "QUIT": (set(), set()),
    "SHOT": ({"seq", "coord"}, set()),
    "RESULT": ({"seq", "outcome"}, {"ship"}),
    "CHAT": ({"text"}, set()),
    "ERROR": ({"code"}, {"detail"}),
}


class V1Client(Connection):
    version = 1

    def __init__(self, socket, code):
        super().__init__(socket, code)
        self.sea = Sea()
        self.seq = 0

    def check(self, frame):
        required, optional = _FIELDS[frame["type"]]
        assert required <= frame.keys() - {"v", "type"} <= required | optional, frame
        assert len(frame.get("detail", "").encode("utf-16-le")) <= 2 * 200, frame

    async def expect(self, kind, **fields):
        """The very next frame must be exactly this one."""
        frame = await self.receive()
        assert frame == {"v": 1, "type": kind, **fields}, f"wanted {kind} {fields}, got {frame}"

    async def error(self):
        """The code of the very next frame, which must be an ERROR."""
        frame = await self.receive()
        assert frame["type"] == "ERROR", frame
        return frame["code"]

    async def refusal(self, kind, **fields):
        await self.send(kind, **fields)
        return await self.error()

    async def tell(self, peer, kind, **fields):
        """Send a frame, and see it reach a v1 peer."""
        await self.send(kind, **fields)
        await peer.expect(kind, **fields)

    async def fire(self, cell):
        self.seq += 1
        await self.send("SHOT", seq=self.seq, coord=cell)

    async def defend(self, cell):
        """Await the shot at a cell, and answer it truthfully."""
        shot = await self.receive()
        assert (shot["type"], shot.get("coord")) == ("SHOT", cell), shot
        answer = self.sea.answer(cell)
        if self.sea.is_empty:
            answer["outcome"] = "GAME_OVER"
        await self.send("RESULT", seq=shot["seq"], **answer)

    async def result(self):
        """The answer to the last shot."""
        frame = await self.receive()
        assert (frame["type"], frame.get("seq")) == ("RESULT", self.seq), frame
        return {name: frame[name] for name in ("outcome", "ship") if name in frame}
