"""The two ways in which a move or a set of rules can be wrong."""

from pydantic import ValidationError


class RuleError(Exception):
    """The message is a sentence that a player can act on."""


class Malformed(RuleError):
    """It could never be right."""


class Illegal(RuleError):
    """It is not right now."""


def explain(error: ValidationError) -> str:
    """The first problem that pydantic found, as one line that names the field."""
    problem = error.errors(include_url=False, include_input=False)[0]
    # A union's location also names the alternative that was tried, which the sender never wrote.
    field = ".".join(str(part) for part in problem["loc"] if not _names_an_alternative(str(part)))
    if problem["type"] == "extra_forbidden":
        return f"Unknown field {str(problem['loc'][-1])[:40]!r}."
    message = problem["msg"].removeprefix("Value error, ").rstrip(".")
    return f"{field}: {message}." if field else f"{message}."


def _names_an_alternative(part: str) -> bool:
    return not part.replace("_", "").isalnum()
