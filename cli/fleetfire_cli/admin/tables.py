"""Rooms as text for a terminal. Players' words go in as `Text`, which Rich never reads as markup."""

import json
from datetime import UTC, datetime

from rich.console import Group, RenderableType
from rich.filesize import decimal
from rich.table import Table
from rich.text import Text

from fleetfire.protocol.text import clean_text
from fleetfire.server.admin.reports import RoomDetails, RoomReport, SeatReport, Status, TournamentReport

_SHOWN_ELSEWHERE = ("n", "at", "type", "next", "id", "rules", "commitment")
_HELD = {"gateway": "sockets", "rooms": "rooms", "ai": "seats"}


def room_list(rooms: list[RoomReport], *, only_stuck: bool) -> RenderableType:
    if not rooms:
        return Text("No room is stuck." if only_stuck else "There are no live rooms.")
    table = Table(box=None, pad_edge=False)
    for heading in ("ROOM", "GAME", "PHASE", "AGE", "AWAITED", "FOR"):
        table.add_column(heading, no_wrap=True)
    for heading in ("HOST", "GUEST"):
        table.add_column(heading, overflow="fold")
    for room in rooms:
        waited = _duration(room.awaited.for_seconds) if room.awaited else ""
        cells = (room.room_code, room.game, room.phase, _duration(room.age_seconds), _awaited(room), waited)
        table.add_row(*map(Text, (*cells, _seat(room.host), _seat(room.guest))))
    return table


def room_details(room: RoomDetails) -> RenderableType:
    awaited = _awaited(room)
    if room.awaited:
        awaited += f", for {_duration(room.awaited.for_seconds)}"
        if room.awaited.deadline_in_seconds is not None:
            awaited += f"; times out in {_duration(max(room.awaited.deadline_in_seconds, 0))}"
    facts = Table.grid(padding=(0, 2))
    for name, value in {
        "Room": room.room_code,
        "Game": f"{room.game}, round {room.round}",
        "Phase": room.phase,
        "Age": _duration(room.age_seconds),
        "Host": _seat(room.host),
        "Guest": _seat(room.guest),
        "Awaited": awaited,
        "Gateways": ", ".join(room.gateways) or "-",
        "Replica": room.replica or "-",
        "Opener": "not known" if room.client_rooms is None else f"open rooms: {room.client_rooms}",
    }.items():
        facts.add_row(name, Text(value))

    story = Table("N", "UTC", "EVENT", "", box=None, pad_edge=False)
    for event in room.events:
        at = datetime.fromtimestamp(event["at"] / 1000, UTC)
        fields = (
            f"{name}={json.dumps(value)}" for name, value in event.items() if name not in _SHOWN_ELSEWHERE
        )
        story.add_row(str(event["n"]), f"{at:%H:%M:%S}", event["type"], Text(" ".join(fields)))
    return Group(facts, "", story)


def tournament_list(tournaments: list[TournamentReport]) -> RenderableType:
    if not tournaments:
        return Text("There are no tournaments.")
    table = Table("CODE", "PHASE", "ENTRANTS", "DECIDED", "TITLE", box=None, pad_edge=False)
    for each in tournaments:
        cells = (each.code, each.phase, str(each.entrants), f"{each.decided} of {each.matches}")
        table.add_row(*map(Text, (*cells, clean_text(each.title))))
    return table


def server_status(status: Status) -> RenderableType:
    replicas = Table("SERVICE", "HOST", "ID", "RELEASE", "HOLDS", box=None, pad_edge=False)
    for each in status.replicas:
        holds = f"{_HELD.get(each.service, 'items')}: {each.holds:,}"
        replicas.add_row(*map(Text, (each.service, each.host, each.id, each.version, holds)))
    lines = ["The store does not answer."]
    if store := status.store:
        free = "no known limit" if store.free_bytes is None else f"{decimal(store.free_bytes)} free"
        closed = decimal(store.closed_bytes)
        current = f"{store.copies - store.lagging_copies} of {store.copies}"
        lines = [
            f"The store answers in {store.answer_ms} ms. Copies that are current: {current}.",
            f"Open rooms take {decimal(store.live_bytes)}, and closed ones {closed}: {free}.",
            "Maintenance is off."
            if status.maintenance is None
            else f"Maintenance is on: {clean_text(status.maintenance)}",
        ]
    for block in status.blocks:
        until = datetime.fromtimestamp(block.until / 1000, UTC)
        lines.append(f"The opener of {block.room_code} is blocked until {until:%Y-%m-%d %H:%M} UTC.")
    return Group(replicas if status.replicas else "No replica answers.", "", *map(Text, lines))


def _awaited(room: RoomReport) -> str:
    if room.awaited is None:
        return "a player" if room.phase == "waiting" else "-"
    seats = room.awaited.seats
    return f"{room.awaited.action} by {seats[0] if len(seats) == 1 else 'both'}"


def _seat(seat: SeatReport | None) -> str:
    if seat is None:
        return "-"
    name = " ".join(clean_text(seat.name or "").split()) or "(no name)"
    return name if seat.connected else f"{name} (away)"


def _duration(seconds: int) -> str:
    minutes, seconds = divmod(seconds, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}h{minutes:02}m" if hours else f"{minutes}m{seconds:02}s" if minutes else f"{seconds}s"
