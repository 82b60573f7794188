"""What differs between two states of a room, as JSON. docs/reference/formats.md describes it."""

from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

Fields = dict[str, Any]

# For the fields that most changes touch. These are stored, so they can be added to but never altered.
_SHORT_NAMES = {
    "absent_since": "a",
    "action": "b",
    "connection": "c",
    "connects": "d",
    "deadline": "e",
    "guest": "g",
    "host": "h",
    "last_id": "i",
    "misses": "m",
    "head": "n",
    "position": "p",
    "pending": "q",
    "recent_connects": "r",
    "serial": "s",
    "since": "t",
    "time_used": "u",
    "seats": "v",
    "wait": "w",
    "shooter": "x",
}
_LONG_NAMES = {short: name for name, short in _SHORT_NAMES.items()}
_APPENDED = "+"


def changes(old: Struct, new: Struct) -> Fields:
    found: Fields = {}
    # This runs a dozen times for each shot, and `strict` would add a third to its cost.
    for name, before, after in zip(new.__struct_fields__, astuple(old), astuple(new)):  # noqa: B905
        if before is after or before == after:
            continue
        key, kind = _SHORT_NAMES.get(name, name), type(after)
        if kind is int or type(before) is not kind:
            found[key] = after
        elif kind is tuple and before and after and after[0] in before:
            # A list that grows at its end, and may have lost its start.
            dropped = before.index(after[0])
            kept = len(before) - dropped
            if after[:kept] == before[dropped:]:
                found[key + _APPENDED] = (dropped, *after[kept:])
            else:
                found[key] = after
        else:
            found[key] = changes(before, after) if isinstance(after, Struct) else after
    return found


def apply(state: Fields, changed: Fields) -> None:
    """Bring a state, as plain JSON values, up to date."""
    for key, value in changed.items():
        short = key.removesuffix(_APPENDED)
        name = _LONG_NAMES.get(short, short)
        if short != key:
            state[name] = state[name][value[0] :] + value[1:]
        elif isinstance(value, dict):
            # A part that is at its defaults was left out.
            state[name] = state.get(name) or {}
            apply(state[name], value)
        else:
            state[name] = value
