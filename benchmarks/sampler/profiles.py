"""Plays one of Fleetfire's legs with the hook in its services, and adds up their stacks."""

import json
import os
import signal
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from unittest.mock import patch

from benchmarks.peers.fleetfire_leg import LEGS
from benchmarks.peers.run import take_turn
from devtools import eventually

_HOOK = Path(__file__).with_name("hook")


@dataclass
class Profile:
    cpu_us_per_shot: float
    # For each function, the samples in which it was the one running, and those with it anywhere on the stack.
    own: Counter[str] = field(default_factory=Counter)
    total: Counter[str] = field(default_factory=Counter)

    @property
    def samples(self) -> int:
        return self.own.total()


async def sample(leg_name: str, rooms: int, seconds: float, directory: Path) -> dict[str, Profile]:
    """By process. That of NATS has no samples."""
    with patch.dict(os.environ, PYTHONPATH=str(_HOOK), SAMPLER_FOLDER=str(directory)):
        async with LEGS[leg_name](directory) as leg:
            ours = {name: pid for name, pid in leg.pids.items() if name != "nats"}
            # A first turn warms them up.
            for length, then in ((seconds / 10, signal.SIGUSR1), (seconds, signal.SIGUSR2)):
                turn = await take_turn(leg, rooms, length)
                for pid in ours.values():
                    os.kill(pid, then)
            outputs = {name: directory / f"{pid}.json" for name, pid in ours.items()}
            await eventually(lambda: all(output.exists() for output in outputs.values()))
    profiles = {name: Profile(cost) for name, cost in turn.cpu_us_per_shot_by_process.items()}
    for name, output in outputs.items():
        for stack, samples in json.loads(output.read_text()):
            profiles[name].own[stack[0]] += samples
            profiles[name].total.update(dict.fromkeys(stack, samples))
    return profiles
