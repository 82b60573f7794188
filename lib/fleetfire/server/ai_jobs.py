"""The job by which the AI service is asked to take a seat."""

from collections.abc import Sequence

from msgspec import Struct

from fleetfire.games.seats import Seat
from fleetfire.server.broker.interface import QueueSpec

JOB_VERSION = 2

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
    seat: Seat = "guest"

    @property
    def key(self) -> str:
        """In a tournament the AI may hold both seats of a room."""
        return self.room_code if self.seat == "guest" else f"{self.room_code}-{self.seat}"


def job_version(seat: Seat, requires: Sequence[str]) -> int:
    """The oldest that will do. Release 0.1 takes version 1, as a guest and by the rules that it knows."""
    return 1 if seat == "guest" and not requires else 2
