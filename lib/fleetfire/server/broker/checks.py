"""What may enter a broker. NATS reads `*` and `>` as wildcards, and hangs up on a long subject or payload."""

import re

from fleetfire.server.broker.interface import MAX_PAYLOAD, QueueSpec, StreamSpec

_NAME = r"[A-Za-z0-9_-]{1,64}"
_is_name = re.compile(_NAME).fullmatch
_is_subject = re.compile(rf"{_NAME}(?:\.{_NAME}){{0,7}}").fullmatch

# NATS refuses a shorter age.
_SHORTEST_AGE_SECONDS = 0.1


def check_name(name: str) -> None:
    if not _is_name(name):
        raise ValueError(f"{name[:80]!r} is not 1 to 64 letters, digits, hyphens and underscores.")


def check_subject(subject: str) -> None:
    if not _is_subject(subject):
        raise ValueError(f"{subject[:80]!r} is not one to eight names joined by dots.")


def check_payload(data: bytes) -> None:
    if len(data) > MAX_PAYLOAD:
        raise ValueError(f"{len(data)} bytes is over the broker's limit of {MAX_PAYLOAD}.")


def check_stream(spec: StreamSpec) -> None:
    check_name(spec.name)
    # NATS would read 0 as "no limit".
    if any(count is not None and count < 1 for count in (spec.max_entries, spec.max_per_key)):
        raise ValueError(f"The counts of stream {spec.name} must be at least 1.")
    if spec.max_age_seconds is not None and spec.max_age_seconds < _SHORTEST_AGE_SECONDS:
        raise ValueError(f"The age limit of stream {spec.name} must be at least {_SHORTEST_AGE_SECONDS} s.")


def check_queue(spec: QueueSpec) -> None:
    check_name(spec.name)
    if spec.lease_seconds <= 0:
        raise ValueError(f"The lease of queue {spec.name} must be above 0 s.")
