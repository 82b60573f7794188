"""What a run found. `--json` writes it field for field."""

from collections.abc import Sequence
from typing import Self

import msgspec

from fleetfire_cli.load.plan import Plan
from fleetfire_cli.load.room import Room
from fleetfire_cli.load.tally import Percentiles, Tally


class LoadReport(msgspec.Struct, kw_only=True, rename="camel"):
    rooms_asked: int
    rooms: int
    ai_rooms: int
    sockets: int
    interval: float
    # These cover the measured window.
    seconds: float
    shots: int
    shots_per_second: float
    games: int
    latency_ms: Percentiles | None
    latency_from_sent_ms: Percentiles | None
    ai_turn_ms: Percentiles | None
    # A share of one core.
    generator_cpu: float
    generator_lag_ms: Percentiles | None
    # These cover the ramp too.
    errors: dict[str, int]
    reconnects: int
    reconnect_ms: Percentiles | None
    rooms_not_left: int = 0
    interrupted: bool = False
    advice: list[str] = []

    @classmethod
    def of(
        cls, plan: Plan, tally: Tally, rooms: Sequence[Room], *, shots: int, games: int, cpu_seconds: float
    ) -> Self:
        seconds, resumes = tally.ends - tally.begins, tally.resumes.percentiles()
        # A run that ends before its window has no rates.
        per_second = 1 / seconds if seconds > 0.01 else 0
        return cls(
            rooms_asked=plan.rooms,
            rooms=len(rooms),
            ai_rooms=sum(room.against_ai for room in rooms),
            sockets=sum(len(room.seats) for room in rooms),
            interval=plan.interval,
            seconds=round(seconds, 3),
            shots=shots,
            shots_per_second=round(shots * per_second, 1),
            games=games,
            latency_ms=tally.from_due.percentiles(),
            latency_from_sent_ms=tally.from_sent.percentiles(),
            ai_turn_ms=tally.ai_turns.percentiles(),
            generator_cpu=round(cpu_seconds * per_second, 3),
            generator_lag_ms=tally.lag.percentiles(),
            errors=dict(tally.errors.most_common()),
            reconnects=resumes.count if resumes else 0,
            reconnect_ms=resumes,
        )

    @property
    def is_clean(self) -> bool:
        return not self.errors and self.rooms == self.rooms_asked and not self.rooms_not_left
