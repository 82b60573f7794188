"""What is measured, and what each figure must be."""

import math

from benchmarks.strength.fleets import UNCHANGED
from benchmarks.strength.trial import INFORMED, Trial
from fleetfire.protocol.http import LEVELS

# Each level of a ladder is also matched against those before it.
LADDERS = {
    game: [Trial(level, fleets, game) for level, fleets in zip(LEVELS, counts, strict=True)]
    for game, counts in {
        "streak": (200, 400, 2000, 2000),
        "xl": [200] * 4,
        "arsenal": [500] * 4,
        "storm": (200, 400, 3000, 3000),
        "atoll": (200, 400, 1500, 1500),
    }.items()
}
LADDERS["storm"][-1] = LADDERS["storm"][-1]._replace(shots=(0, 35.5), p99_ms=20)
LADDERS["atoll"][-1] = LADDERS["atoll"][-1]._replace(p99_ms=20)

SUITES = {
    "levels": [
        # In theory 17 x 101 / 18, which is 95.39. The range is four standard errors.
        Trial("easy", 2000, shots=(94.95, 95.85)),
        Trial("medium", 3000, shots=(59, 61)),
        Trial("hard", 10_000, shots=(0, 44.9), p99_ms=1),
    ],
    "expert": [Trial("expert", 100_000, shots=(0, 44.15), p99_ms=20)],
    "hiding": [
        Trial("hard", 10_000, placement="hidden", shots=(45.6, math.inf)),
        Trial(INFORMED, 10_000, placement="hidden", shots=(44.5, math.inf)),
        Trial("hard", 2000, "storm", placement="hidden", shots=(36, math.inf)),
    ],
    "habits": [
        Trial("hard", 200, placement="rim"),
        Trial("expert", 1000, placement="rim", shots=(0, 35)),
        Trial("expert", 200, placement="rim", round=3),
        *(
            Trial(level, 200, placement=placement, round=number)
            for placement in ("coast", "inland", "apart")
            for level, number in (("hard", 1), ("expert", 1), ("expert", 3))
        ),
        Trial("expert", 200, placement=UNCHANGED, round=3),
        Trial("expert", 200, round=3),
    ],
    **LADDERS,
}
