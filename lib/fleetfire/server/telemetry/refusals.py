"""The count of what each bound has turned away. docs/operations/reliability.md lists the bounds."""

from typing import Literal, get_args

from prometheus_client import Counter

Limit = Literal[
    "rooms",
    "rooms_per_address",
    "relaxed_rooms",
    "relaxed_rooms_per_address",
    "tournaments",
    "tournaments_per_address",
    "waiting_per_client",
    "blocked",
    "maintenance",
    "creates",
    "connects",
    "seat_connects",
    "chat",
    "events",
    "room_bytes",
    "store",
    "requests_in_flight",
    "messages",
    "flood",
    "frame_size",
    "slow_reader",
    "hello_timeout",
    "sockets_before_hello",
    "sockets",
    "arrivals",
    "spectators",
    "request_size",
    "request_time",
]

_REFUSALS = Counter(
    "fleetfire_refusals_total", "Requests, frames and sockets that a limit refused.", ["limit"]
)
_BY_LIMIT = {limit: _REFUSALS.labels(limit) for limit in get_args(Limit)}


def count_refusal(limit: Limit) -> None:
    _BY_LIMIT[limit].inc()
