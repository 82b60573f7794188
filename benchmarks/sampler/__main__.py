"""Sample our services' stacks during the workload of `make bench`, and list the costliest functions."""

import argparse
import shutil

import uvloop

from benchmarks.peers.fleetfire_leg import LEGS
from benchmarks.sampler.profiles import Profile, sample
from devtools.process import scratch_directory

_ROOMS = 200
_LEAST_SHARE = 0.01


def _print(process: str, profile: Profile) -> None:
    print(f"\n{process}: {profile.cpu_us_per_shot:.0f} µs a shot, {profile.samples:,} samples")
    for function, samples in profile.total.most_common():
        if (total := samples / profile.samples) >= _LEAST_SHARE:
            print(f"{total:7.1%} in all{profile.own[function] / profile.samples:7.1%} itself  {function}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.sampler", description=__doc__)
    parser.add_argument("--leg", choices=LEGS, default="fleetfire")
    parser.add_argument("--seconds", type=float, default=30)
    flags, directory = parser.parse_args(), scratch_directory()
    for process, profile in uvloop.run(sample(flags.leg, _ROOMS, flags.seconds, directory)).items():
        _print(process, profile)
    shutil.rmtree(directory)


if __name__ == "__main__":
    main()
