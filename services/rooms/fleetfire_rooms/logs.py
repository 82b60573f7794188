"""The log's account of rooms and of operators' orders. It never holds a token, a fleet, a name or chat."""

import structlog

from fleetfire.clock import MINUTE_MS, Millis
from fleetfire_rooms.room.change import Outcome

log = structlog.get_logger(__name__)

# For each event worth a line, the fields that go into it. Moves are in the replay.
_LINES = {
    "OPENED": ("room opened", {"game", "turn_seconds", "verified", "quick_match"}),
    "JOINED": ("seat taken", {"seat", "bot"}),
    "STARTED": ("round started", {"round"}),
    "READIED": ("fleet placed", {"seat"}),
    "AWAY": ("seat away", {"seat"}),
    "BACK": ("seat back", {"seat"}),
    "EXTENDED": ("clock restarted after an outage", set()),
    "CLAIMED": ("win claimed", {"winner", "reason"}),
    "REVEALED": ("fleet revealed", {"seat", "honest"}),
    "LEFT": ("seat left", {"seat"}),
    "FINISHED": ("round finished", {"winner", "reason"}),
    "CLOSED": ("room closed", {"reason"}),
}


def log_events(outcome: Outcome) -> None:
    for fact in outcome.facts:
        if fact.type in _LINES:
            message, fields = _LINES[fact.type]
            log.info(message, room=outcome.room.setup.code, **{name: getattr(fact, name) for name in fields})


def log_block(code: str, duration: Millis) -> None:
    if duration:
        log.info("client blocked", room=code, minutes=duration / MINUTE_MS)
    else:
        log.info("client unblocked", room=code)


def log_maintenance(message: str | None) -> None:
    if message is None:
        log.info("maintenance ended")
    else:
        log.info("maintenance started", notice=message)
