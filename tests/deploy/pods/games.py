"""Games that go on through the ingress, in a thread of their own, while the cluster is changed."""

import asyncio
from collections import Counter
from contextlib import AsyncExitStack
from threading import Thread

from devtools import wait_until
from fleetfire import ClientError, Player, Server

INGRESS = "http://localhost:8000"


class _Person(Player):
    def __init__(self, connection, games, table):
        super().__init__(connection, "medium")
        self._games, self._number = games, table

    async def move(self):
        await asyncio.sleep(self._games.pause)
        self._games.moves[self._number] += 1
        return await super().move()


class Games:
    """Each table plays verified games, every third against the AI. All must end in a sinking."""

    def __init__(self, tables=9):
        self._tables = tables
        self._thread = Thread(target=lambda: asyncio.run(self._run()), daemon=True)
        self.pause = 1.0
        self.may_begin = True
        self._is_ending = False
        self._beginning = 0
        self.moves = Counter()
        self.endings = Counter()

    def __enter__(self):
        self._thread.start()
        self.go_on()
        return self

    def __exit__(self, error, *_):
        self.pause, self._is_ending = 0.1, True
        self._thread.join(0 if error else 240)
        print(f"{self.moves.total()} shots by people; endings: {dict(self.endings)}")
        assert error or (not self._thread.is_alive() and self.endings.keys() == {"sunk"})

    def go_on(self):
        """Waits until every table has made another move."""
        before = self.moves.copy()
        wait_until(lambda: len(self.moves - before) == self._tables, timeout=120, what="every game to go on")
        assert self.endings.keys() <= {"sunk"}, self.endings

    def hold_new_games(self):
        self.may_begin = False
        wait_until(lambda: self._beginning == 0)

    async def _run(self):
        async with Server(INGRESS, direct=True) as server:
            await asyncio.gather(*(self._table(server, number) for number in range(self._tables)))

    async def _table(self, server, number):
        while not self._is_ending:
            if tickets := self.may_begin and await self._open(server, against_ai=number % 3 == 0):
                try:
                    self.endings[await self._play(server, tickets, number)] += 1
                except ClientError as error:
                    self.endings[repr(error)] += 1
            await asyncio.sleep(0.5)

    async def _open(self, server, *, against_ai):
        """A room that cannot be opened just now is no lost game."""
        self._beginning += 1
        try:
            host = await server.create(verified=True, ai="medium" if against_ai else None)
            return [host] if against_ai else [host, await server.join(host.room_code)]
        except ClientError:
            return None
        finally:
            self._beginning -= 1

    async def _play(self, server, tickets, number):
        async with AsyncExitStack() as stack:
            seats = [await stack.enter_async_context(server.connect(ticket)) for ticket in tickets]
            tables = await asyncio.gather(*(_Person(seat, self, number).play() for seat in seats))
            # A restore would bring this room back, so its players stay until that is over.
            while not self.may_begin:
                await asyncio.sleep(0.5)
            await seats[0].leave()
        return tables[0].results[0].reason if tables[0].results else "no result"
