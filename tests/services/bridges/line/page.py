"""The Hold That Line page, scripted, in each of its modes."""

import asyncio
import json

# Each attempt, with the verdict on its last click and the heading after it.
GAME = [
    ([(0, 0), (0, 0)], "INVALID_END_NODE", "Player 1"),  # The same node
    ([(0, 0), (1, 2)], "INVALID_END_NODE", "Player 1"),  # A knight's move
    ([(0, 0), (2, 2)], "VALID_END_NODE", "Player 2"),
    ([(1, 1)], "INVALID_START_NODE", "Player 2"),  # The middle of the path
    ([(2, 2), (2, 1)], "VALID_END_NODE", "Player 1"),
    ([(2, 1), (1, 2)], "INVALID_END_NODE", "Player 1"),  # Across the diagonal
    ([(2, 1), (0, 1)], "INVALID_END_NODE", "Player 1"),  # Through a node of the path
    ([(2, 1), (1, 0)], "VALID_END_NODE", "Player 2"),
    ([(1, 0), (0, 0)], "INVALID_END_NODE", "Player 2"),  # Onto the other end
    ([(1, 0), (3, 0)], "VALID_END_NODE", "Player 1"),
    ([(3, 0), (3, 3)], "VALID_END_NODE", "Player 2"),
    ([(3, 3), (0, 3)], "VALID_END_NODE", "Player 1"),
    ([(0, 0), (0, 2)], "VALID_END_NODE", "Player 2"),
    ([(0, 3), (1, 2)], "GAME_OVER", "Game Over"),
    ([(0, 2)], "INVALID_START_NODE", "Game Over"),
]


class Page:
    async def verdicts(self, *nodes):
        return [(await self.click(*node))["msg"] for node in nodes]

    async def play_whole_game(self):
        assert await self.initialize() == {
            "msg": "INITIALIZE",
            "body": {"newLine": None, "heading": "Player 1", "message": "Awaiting Player 1's Move"},
        }
        shown = "Player 1"
        for nodes, verdict, heading in GAME:
            *starts, last = [await self.click(*node) for node in nodes]
            for start in starts:
                assert start["msg"] == "VALID_START_NODE"
                assert (start["body"]["newLine"], start["body"]["heading"]) == (None, shown)
            line = None
            if verdict in ("VALID_END_NODE", "GAME_OVER"):
                line = {name: {"x": x, "y": y} for name, (x, y) in zip(("start", "end"), nodes, strict=True)}
            assert (last["msg"], last["body"]["newLine"], last["body"]["heading"]) == (verdict, line, heading)
            assert (last["body"]["message"] == "Player 1 Wins!") == (heading == "Game Over")
            shown = heading


class SocketPage(Page):
    def __init__(self, socket, last_id=0):
        self.socket = socket
        self.last_id = last_id

    async def send(self, request_id, msg, body=None):
        await self.socket.send(json.dumps({"id": request_id, "msg": msg, "body": body}))

    async def receive(self):
        async with asyncio.timeout(30):
            return json.loads(await self.socket.recv())

    async def initialize(self):
        return await self._ask("INITIALIZE")

    async def click(self, x, y):
        return await self._ask("NODE_CLICKED", {"x": x, "y": y})

    async def _ask(self, msg, body=None):
        self.last_id += 1
        await self.send(self.last_id, msg, body)
        reply = await self.receive()
        assert reply.pop("id") == self.last_id
        return reply


class HttpPage(Page):
    """It was opened as a file, so its origin is `null`."""

    def __init__(self, http):
        self.http = http

    async def initialize(self):
        return self._read(await self.http.get("/initialize"))

    async def click(self, x, y):
        return self._read(await self.http.post("/node-clicked", json={"x": x, "y": y}))

    def _read(self, response):
        assert response.status_code == 200
        assert response.headers["Access-Control-Allow-Origin"] == "*"
        assert response.headers["Cache-Control"] == "no-store"
        return response.json()
