"""The job by which the AI service is asked to take a seat. Its key is the room's code."""

from msgspec import Struct

from fleetfire.server.broker.interface import QueueSpec

JOB_VERSION = 1

# A killed replica's seats wait this long for another.
AI_SEATS = QueueSpec("ai_seats", lease_seconds=5)


class SeatJob(Struct, frozen=True, omit_defaults=True):
    """Written as JSON. A replica leaves a job of a newer version to the others."""

    version: int
    room_code: str
    level: str
    token: str
    queued_at: int
    # In a relaxed room, whose AI comes and goes. `queued_at` stays, since it names the fleet.
    summoned_at: int | None = None
