"""A scripted console client. It sends what the real one does, byte for byte, and insists on the same back."""

import asyncio
import re
import socket

SEA = [(column, row) for row in range(1, 11) for column in range(1, 11)]
# Twenty cells of ships that touch, in the first two rows.
FLEET = SEA[:20]
WATER = SEA[20:]


class Console:
    def __init__(self, port, *, host="127.0.0.1", source="127.0.0.1"):
        self.socket = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_DGRAM)
        self.socket.setblocking(False)
        self.socket.bind((source, 0))
        # So it hears only the address that it sends to.
        self.socket.connect((host, port))
        self.address = self.socket.getsockname()[:2]
        self.room = None
        self.hits_taken = 0

    def say(self, text):
        self.socket.send(text if isinstance(text, bytes) else text.encode())

    async def hear(self):
        async with asyncio.timeout(30):
            return (await asyncio.get_running_loop().sock_recv(self.socket, 1024)).decode()

    async def expect(self, *texts):
        assert [await self.hear() for _ in texts] == list(texts)

    async def has_heard_all(self):
        """Replies keep their order, so anything else that was sent would come before this one."""
        self.say("anything more?")
        await self.expect("ERROR, Invalid message")

    async def connect(self):
        self.say("connect")
        await self.expect("connect")
        return self

    async def start(self):
        """Whether it shoots first."""
        self.room, turn = re.fullmatch(r"start;(\w+);(shoot|wait)", await self.hear()).groups()
        return turn == "shoot"

    def shoot(self, cell):
        self.say(f"shoots ({cell[0]},{cell[1]});{self.address};{self.room}")

    def answer(self, cell):
        self.hits_taken += cell in FLEET
        self.say(f"result;{cell in FLEET};from;{self.address};coord;['{cell[0]}', ' {cell[1]}']")

    async def play(self, targets):
        """Play whoever is there. Returns "won" or "lost"."""
        targets = iter(targets)
        if await self.start():
            self.shoot(next(targets))
        while (text := await self.hear()) != "winner":
            if check := re.fullmatch(rf"check\['(\d+)', '(\d+)'\];{self.room}", text):
                self.answer((int(check[1]), int(check[2])))
            elif text == "shoot":
                if cell := next(targets, None):
                    self.shoot(cell)
            elif text == "wait" and self.hits_taken == len(FLEET):
                self.say("end_you_won")
                return "lost"
            else:
                assert re.fullmatch(rf"wait|update;\['\d+', ' \d+'\];(True|False);{self.room}", text)
        return "won"


async def pair(one, other):
    """The starter first."""
    await asyncio.gather(one.connect(), other.connect())
    starts = [await one.start(), await other.start()]
    assert sorted(starts) == [False, True]
    assert one.room == other.room
    return (one, other) if starts[0] else (other, one)


async def trade(shooter, target, cell):
    """One shot, with every datagram that follows from it."""
    (column, row), hit = cell, cell in FLEET
    shooter.shoot(cell)
    await target.expect(f"check['{column}', '{row}'];{target.room}")
    target.answer(cell)
    await shooter.expect(f"update;['{column}', ' {row}'];{hit};{shooter.room}", "shoot" if hit else "wait")
    await target.expect("wait" if hit else "shoot")
