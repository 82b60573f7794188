"""Python runs this at its start if the folder is on PYTHONPATH. SIGUSR1 starts sampling, and SIGUSR2 ends it.

The timer counts CPU time, the kernel's included. A sampler that looks in from outside, as py-spy does, also
counts the wait for a core after each write, which on a small machine is a fifth of what it sees.
"""

import json
import os
import signal
from collections import Counter
from pathlib import Path
from types import FrameType

_INTERVAL_SECONDS = 0.001

_stacks: Counter[tuple[str, ...]] = Counter()


def _sample(_: int, frame: FrameType | None) -> None:
    # Python handles a signal as it enters a function. Then the time was spent by the caller, or by uvloop.
    if frame and frame.f_lineno == frame.f_code.co_firstlineno:
        frame = frame.f_back
    stack = []
    while frame and frame.f_code.co_qualname != "Runner.run":
        stack.append(f"{frame.f_code.co_qualname} ({'/'.join(frame.f_code.co_filename.split('/')[-2:])})")
        frame = frame.f_back
    _stacks[tuple(stack) or ("the event loop, with its system calls",)] += 1


def _start(*_: object) -> None:
    signal.signal(signal.SIGPROF, _sample)
    signal.setitimer(signal.ITIMER_PROF, _INTERVAL_SECONDS, _INTERVAL_SECONDS)


def _end(*_: object) -> None:
    signal.setitimer(signal.ITIMER_PROF, 0)
    output = Path(os.environ["SAMPLER_FOLDER"], str(os.getpid()))
    output.write_text(json.dumps(list(_stacks.items())))
    output.rename(output.with_suffix(".json"))


signal.signal(signal.SIGUSR1, _start)
signal.signal(signal.SIGUSR2, _end)
