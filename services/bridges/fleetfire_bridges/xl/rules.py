"""XL-Spaceship's rule sets, as changes to the `xl` preset."""

from collections.abc import Mapping
from typing import Any

STANDARD = "standard"
LARGEST_SALVO = 10

_RULE_SETS: Mapping[str, Mapping[str, Any]] = {
    STANDARD: {"salvo": "own_ships"},
    "super-charge": {"salvo": "own_ships", "again": "sunk"},
    "desperation": {"salvo": "desperation"},
    **{f"{shots}-shot": {"salvo": shots} for shots in range(1, LARGEST_SALVO + 1)},
}


def parse_rules(name: object) -> str:
    known = STANDARD if name is None else str(name).strip().lower() or STANDARD
    if known not in _RULE_SETS:
        raise ValueError(f"should be standard, super-charge, desperation, or 1-shot to {LARGEST_SALVO}-shot")
    return known


def room_rules(name: str, *, host_starts: bool) -> dict[str, Any]:
    # Some peers let their ships touch. Ours never do, in case the peer counts on that.
    return {**_RULE_SETS[name], "touching": True, "first": "host" if host_starts else "guest"}
