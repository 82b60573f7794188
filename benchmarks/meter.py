"""CPU time and resident memory of a set of processes, on Linux.

meter = Meter({"gateway": gateway.pid, "nats": nats.pid})
before = meter.read()
...
used = meter.read() - before
print(used.cpu_seconds, used.processes["gateway"].resident_bytes)
"""

import os
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

# `cutime` and `cstime`, among the fields of /proc/PID/stat that follow the name.
_ENDED_CHILDREN_TICKS = slice(13, 15)


@dataclass(frozen=True)
class Usage:
    cpu_seconds: float
    resident_bytes: int

    def __sub__(self, earlier: "Usage") -> "Usage":
        return Usage(self.cpu_seconds - earlier.cpu_seconds, self.resident_bytes - earlier.resident_bytes)


@dataclass(frozen=True)
class Reading:
    """At one moment; or, as the difference of two, over the `seconds` between them."""

    seconds: float
    processes: Mapping[str, Usage]

    @property
    def cpu_seconds(self) -> float:
        return sum(usage.cpu_seconds for usage in self.processes.values())

    @property
    def resident_bytes(self) -> int:
        return sum(usage.resident_bytes for usage in self.processes.values())

    def __sub__(self, earlier: "Reading") -> "Reading":
        changes = {name: usage - earlier.processes[name] for name, usage in self.processes.items()}
        return Reading(self.seconds - earlier.seconds, changes)


class Meter:
    """Reading a process that is gone raises OSError. Its children count towards its CPU time only."""

    def __init__(self, pids: Mapping[str, int]) -> None:
        self._pids = dict(pids)

    def read(self) -> Reading:
        usages = {name: Usage(cpu_seconds(pid), resident_bytes(pid)) for name, pid in self._pids.items()}
        return Reading(time.monotonic(), usages)


def cpu_seconds(pid: int) -> float:
    """User and system time of all its threads and of the children of its first, ended ones too."""
    # What clock_getcpuclockid(3) gives, which Python lacks. /proc/PID/stat counts only in steps of 10 ms.
    seconds = time.clock_gettime((~pid << 3) | 2)
    after_name = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    seconds += sum(map(int, after_name[_ENDED_CHILDREN_TICKS])) / os.sysconf("SC_CLK_TCK")
    for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
        # One that ends just now is missed by this reading alone.
        with suppress(OSError):
            seconds += cpu_seconds(int(child))
    return seconds


def resident_bytes(pid: int) -> int:
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE")
