"""One client's side of a game: its datagrams become commands, and the room's events become datagrams."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from fleetfire import Answer, ClientError, Connection, Fire, Ready, Refused, Report, Table
from fleetfire.games.board import Cell
from fleetfire.protocol import events
from fleetfire_bridges.restores import unless_restored
from fleetfire_bridges.udp import wire
from fleetfire_bridges.udp.wire import Message, Result, Shot, Word

# A client admits defeat by itself, at once. If that datagram is lost, the winner is told all the same.
ADMISSION_SECONDS = 2


class ClientSeat:
    """`on_done` is called once, when there is no more to say to the client or to hear from it."""

    def __init__(self, send: Callable[[str], None], on_done: Callable[[], None]) -> None:
        self._send = send
        self._on_done = on_done
        self.done = False
        self._table = Table()
        self._started = False
        # What the client has been asked for. Each is answered once, which bounds the queue.
        self._may_shoot = False
        self._checked: Cell | None = None
        self._said: asyncio.Queue[Message] = asyncio.Queue()

    def hear(self, message: Message) -> bool:
        """False for a message that answers nothing, such as a repeated datagram."""
        match message:
            case Shot(cell) if self._may_shoot and cell in self._table.view.unused:
                self._may_shoot = False
            case Result(cell) if cell == self._checked:
                self._checked = None
            case Word.CONCEDE | Word.END:
                self._finish()
            case _:
                return False
        self._said.put_nowait(message)
        return True

    def dismiss(self) -> None:
        """Tell the client that its game is over, unless it knows."""
        self._finish(wire.END)

    async def play(self, connection: Connection) -> None:
        self._table = Table(connection.seat)
        # The client has no message for this. It places its ships after `start`, while the clock runs.
        await connection.send(Ready())
        obeying = asyncio.create_task(self._obey(connection))
        try:
            async for event in connection:
                self._table.apply(unless_restored(event))
                self._relay(event, connection.room_code)
        finally:
            obeying.cancel()
            await asyncio.wait([obeying])

    async def _obey(self, connection: Connection) -> None:
        # Whatever ends the connection, `play` learns of it from the events.
        with suppress(ClientError):
            while (message := await self._said.get()) is not Word.END:
                # Only the end of the game can have come between the question and its answer.
                with suppress(Refused):
                    match message:
                        case Shot(cell):
                            await connection.send(Fire(cells=[cell]))
                        case Result(hit=hit):
                            await connection.send(Report(results=[Answer(outcome="HIT" if hit else "MISS")]))
                        case Word.CONCEDE if not self._table.round.over:
                            await connection.resign()
                if message is Word.CONCEDE:
                    break
            await connection.leave()

    def _relay(self, event: events.Event, room: str) -> None:
        table = self._table
        if self.done:
            return
        match event:
            case events.Fired() if event.seat != table.seat:
                (self._checked,) = event.cells
                self._send(wire.check(room, self._checked))
            case events.Reported(results=[result]):
                own_shot, hit = event.seat != table.seat, result.outcome != "MISS"
                if own_shot:
                    self._send(wire.update(room, result.cell, hit=hit))
                # The last hit is followed by `shoot` like any other, though the room awaits nothing.
                self._may_shoot = table.duty == "FIRE" or (own_shot and hit and table.next is None)
                self._send(wire.SHOOT if self._may_shoot else wire.WAIT)
            case events.Finished():
                self._conclude(event)
            case events.Left() if not table.round.over:
                self.dismiss()
            case events.Closed():
                won = table.round.result is not None and table.round.result.winner == table.seat
                self._finish(wire.WINNER if won else wire.END)
            case _ if not self._started and table.next is not None and table.next.action == "FIRE":
                self._started, self._may_shoot = True, table.duty == "FIRE"
                self._send(wire.start(room, first=self._may_shoot))

    def _conclude(self, result: events.Finished) -> None:
        """A sunk fleet's owner has the last word. Its seat then leaves, and the winner is told."""
        won = result.winner == self._table.seat
        against_ai = any(player.bot for player in self._table.players.values())
        if result.reason != "sunk" or (won and against_ai):
            self._finish(wire.WINNER if won else wire.END)
            self._said.put_nowait(Word.END)
        elif not won:
            asyncio.get_running_loop().call_later(ADMISSION_SECONDS, self._said.put_nowait, Word.END)

    def _finish(self, last_word: str | None = None) -> None:
        if not self.done:
            self.done = True
            if last_word is not None:
                self._send(last_word)
            self._on_done()
