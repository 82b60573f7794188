"""The yardstick: one process that checks each frame and passes it to the other seat.

Usage: python relay_server.py PORT
"""

import sys
from typing import Annotated, Literal

import uvicorn
from fastapi import FastAPI, WebSocket
from pydantic import BaseModel, Field, TypeAdapter


class Fire(BaseModel):
    type: Literal["FIRE"]
    cells: list[Annotated[str, Field(pattern=r"^[A-J]([1-9]|10)$")]]


class Result(BaseModel):
    outcome: Literal["MISS", "HIT", "SUNK"]
    ship: str | None = None


class Report(BaseModel):
    type: Literal["REPORT"]
    results: list[Result]


FRAME: TypeAdapter[Fire | Report] = TypeAdapter(Annotated[Fire | Report, Field(discriminator="type")])

app = FastAPI()
sockets: dict[tuple[int, int], WebSocket] = {}
answered = 0


@app.get("/answered")
async def count() -> int:
    return answered


@app.websocket("/rooms/{room}/{seat}")
async def relay(socket: WebSocket, room: int, seat: int) -> None:
    global answered
    sockets[room, seat] = socket
    try:
        await socket.accept()
        async for text in socket.iter_text():
            if FRAME.validate_json(text).type == "REPORT":
                answered += 1
            await sockets[room, 1 - seat].send_text(text)
    finally:
        del sockets[room, seat]


if __name__ == "__main__":
    uvicorn.run(
        app,
        host="127.0.0.1",
        port=int(sys.argv[1]),
        loop="uvloop",
        ws="websockets-sansio",
        ws_per_message_deflate=False,
        log_level="warning",
    )
