"""The two seats of a room."""

from typing import Literal

Seat = Literal["host", "guest"]

SEATS: tuple[Seat, Seat] = ("host", "guest")


def other(seat: Seat) -> Seat:
    return "guest" if seat == "host" else "host"
