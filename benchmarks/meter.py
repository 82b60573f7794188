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
from dataclasses import dataclass
from pathlib import Path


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
    """Reading a process that is gone raises OSError. A process's children are not counted."""

    def __init__(self, pids: Mapping[str, int]) -> None:
        self._pids = dict(pids)

    def read(self) -> Reading:
        usages = {name: Usage(cpu_seconds(pid), resident_bytes(pid)) for name, pid in self._pids.items()}
        return Reading(time.monotonic(), usages)


def cpu_seconds(pid: int) -> float:
    """User and system time of all its threads, ended ones too."""
    # What clock_getcpuclockid(3) gives, which Python lacks. /proc/PID/stat counts only in steps of 10 ms.
    return time.clock_gettime((~pid << 3) | 2)


def resident_bytes(pid: int) -> int:
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE")
