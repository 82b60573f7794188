"""`python skewed.py FILE ARGS` runs `fleetfire ARGS` with a wall clock that is wrong, for that process alone.

The file holds how far ahead the clock is, and may be written at any time.
"""

import mmap
import runpy
import struct
import sys
import time
from pathlib import Path

_NANOSECONDS = struct.Struct("q")


def set_skew(file: Path, seconds: float) -> None:
    file.touch()
    # In place, since the process has the file mapped.
    with file.open("r+b") as lead:
        lead.write(_NANOSECONDS.pack(round(seconds * 1e9)))


def _main() -> None:
    with Path(sys.argv.pop(1)).open("rb") as file:
        lead = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    true_time_ns = time.time_ns
    time.time_ns = lambda: true_time_ns() + _NANOSECONDS.unpack(lead)[0]
    time.time = lambda: time.time_ns() / 1e9
    runpy.run_module("fleetfire_cli", run_name="__main__")


if __name__ == "__main__":
    _main()
