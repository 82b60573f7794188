"""Every name that the broker uses in NATS."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from fleetfire.server.broker.checks import check_name


class StreamNames(NamedTuple):
    stream: str
    # With a key after it, the subject of an entry.
    keys: str


@dataclass(frozen=True)
class Names:
    prefix: str
    domain: str | None

    def __post_init__(self) -> None:
        check_name(self.prefix)
        if self.domain is not None:
            check_name(self.domain)

    @property
    def api(self) -> str:
        return f"$JS.{self.domain}.API." if self.domain else "$JS.API."

    @property
    def messages(self) -> str:
        return f"{self.prefix}.msg."

    def of(self, kind: Literal["stream", "queue"], name: str) -> StreamNames:
        return StreamNames(f"{self.prefix}-{kind}-{name}", f"{self.prefix}.{kind}.{name}.")
