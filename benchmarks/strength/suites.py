"""What is measured, and what each figure must be."""

import math

from benchmarks.strength.fleets import UNCHANGED
from benchmarks.strength.trial import INFORMED, Trial
from fleetfire.protocol.http import LEVELS

# Each level of a ladder is also matched against the one before it.
LADDERS = {
    game: [Trial(level, fleets, game) for level in LEVELS]
    for game, fleets in (("streak", 2000), ("xl", 500), ("arsenal", 2000))
}

SUITES = {
    "levels": [
        # In theory 17 x 101 / 18, which is 95.39. The range is four standard errors.
        Trial("easy", 10_000, shots=(95.2, 95.6)),
        Trial("medium", 10_000, shots=(59, 61)),
        Trial("hard", 20_000, shots=(0, 44.9), p99_ms=1),
    ],
    "expert": [Trial("expert", 100_000, shots=(0, 44.15), p99_ms=20)],
    "hiding": [
        Trial("hard", 10_000, placement="hidden", shots=(45.6, math.inf)),
        Trial(INFORMED, 10_000, placement="hidden", shots=(44.5, math.inf)),
    ],
    "habits": [
        Trial("hard", 500, placement="rim"),
        Trial("expert", 2000, placement="rim", shots=(0, 35)),
        Trial("expert", 500, placement="rim", round=3),
        *(
            Trial(level, 500, placement=placement, round=number)
            for placement in ("coast", "inland", "apart")
            for level, number in (("hard", 1), ("expert", 1), ("expert", 3))
        ),
        Trial("expert", 500, placement=UNCHANGED, round=3),
        Trial("expert", 500, round=3),
    ],
    **LADDERS,
}
