"""The log lines that tell a room's story. They never hold a token, a fleet, a name or chat."""

import structlog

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
