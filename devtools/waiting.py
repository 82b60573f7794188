"""Waiting for a condition, never for a time.

A condition is a function of no arguments. It holds when it returns something true, which is handed back.
Raising one of `ignoring` counts as "not yet".
"""

import asyncio
import inspect
import time
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")
Errors = type[Exception] | tuple[type[Exception], ...]

# Generous, because it only matters when a test is failing or the machine is crowded.
TIMEOUT_SECONDS = 30
_PAUSE_SECONDS = 0.02


def wait_until(
    condition: Callable[[], T | None],
    *,
    timeout: float = TIMEOUT_SECONDS,
    what: str = "",
    ignoring: Errors = (),
) -> T:
    """Block until the condition holds."""
    deadline = time.monotonic() + timeout
    while True:
        try:
            outcome = condition()
        except ignoring as error:
            _check(deadline, timeout, what or condition, error)
        else:
            if inspect.iscoroutine(outcome):
                outcome.close()
                raise TypeError("This condition is async: use `await eventually(...)`.")
            if outcome:
                return outcome
            _check(deadline, timeout, what or condition, outcome)
        time.sleep(_PAUSE_SECONDS)


async def eventually(
    condition: Callable[[], Any], *, timeout: float = TIMEOUT_SECONDS, what: str = "", ignoring: Errors = ()
) -> Any:
    """Let the event loop run until the condition, sync or async, holds."""
    deadline = time.monotonic() + timeout
    while True:
        try:
            outcome = condition()
            if inspect.isawaitable(outcome):
                outcome = await outcome
        except ignoring as error:
            outcome = error
        else:
            if outcome:
                return outcome
        _check(deadline, timeout, what or condition, outcome)
        await asyncio.sleep(_PAUSE_SECONDS)


def _check(deadline: float, timeout: float, what: object, outcome: object) -> None:
    if time.monotonic() > deadline:
        if code := getattr(what, "__code__", None):
            what = f"the condition at {code.co_filename}:{code.co_firstlineno}"
        raise AssertionError(f"Waited {timeout} s for {what}; it last gave {outcome!r}.")
