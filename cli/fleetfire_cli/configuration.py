"""Settings from a command's flags and the environment, with faults named as the user spelt them."""

from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from fleetfire.settings import Settings, variables_in_use
from fleetfire_cli.errors import CommandError

# A NATS address may hold a password, and a secret is easily put in the wrong one of these.
_NEVER_SHOWN = ("nats", "admin_token")


@dataclass(frozen=True)
class Configuration:
    settings: Settings
    # For each field that the user has set, the flag or variable that did it.
    origins: dict[str, str]

    def spelling(self, field: str) -> str:
        """What to call a setting when asking the user to change it."""
        return self.origins.get(field, _flag(field))

    def require(self, field: str, example: str) -> None:
        if getattr(self.settings, field):
            return
        flag = _flag(field)
        advice = f"This command needs {flag} (or FLEETFIRE_{field.upper()}), as in {flag} {example}"
        if field == "nats":
            advice += ". It cannot reach the rooms of a `fleetfire serve` that runs without NATS."
        raise CommandError(advice)


def configure(**flags: str | None) -> Configuration:
    given: dict[str, Any] = {field: text.strip() for field, text in flags.items() if text is not None}
    origins = variables_in_use() | {field: _flag(field) for field in given}
    if given.get("data") == "":
        # As from an unset variable in a script. It would be read as the current folder.
        raise CommandError("--data should name a folder, not ''.")
    try:
        return Configuration(Settings(**given), origins)
    except ValidationError as error:
        faults = {}
        for fault in error.errors():
            field = str(fault["loc"][0])
            faults[field] = _describe(origins[field], fault["msg"], _excerpt(field, fault["input"]))
        raise CommandError(" ".join(faults.values())) from None


def _flag(field: str) -> str:
    # `fleetfire bridge xl` has said "xl" already, and likewise "udp".
    return "--" + field.removeprefix("xl_").removeprefix("udp_").replace("_", "-")


def _excerpt(field: str, value: object) -> str | None:
    text = str(value)
    if field.startswith(_NEVER_SHOWN) or "@" in text:
        return None
    return repr(text if len(text) <= 60 else text[:60] + "...")


def _describe(origin: str, message: str, excerpt: str | None) -> str:
    """Turn pydantic's "Input should be ..." into a sentence about the user's own flag or variable."""
    _, should, wanted = message.partition("should ")
    advice = should + wanted.partition(", unable to")[0] if should else "is not valid"
    return f"{origin} {advice}, not {excerpt}." if excerpt else f"{origin} {advice}."
