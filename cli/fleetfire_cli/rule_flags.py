"""`--rule NAME=VALUE`, which may be repeated."""

import json
from collections.abc import Sequence
from typing import Any

from fleetfire_cli.errors import CommandError


def parse_rule_flags(flags: Sequence[str]) -> dict[str, Any]:
    """A value is JSON, or else a bare word: `size=12`, `touching=false`, `again=hit`."""
    changes = {}
    for flag in flags:
        name, _, value = (part.strip() for part in flag.partition("="))
        if not (name and value):
            raise CommandError(f"--rule takes a name and a value, as in --rule size=12, not {flag[:40]!r}.")
        try:
            changes[name.lower()] = json.loads(value if value[0] in "[{" else value.lower())
        except (ValueError, RecursionError):
            changes[name.lower()] = value.lower()
    return changes
