"""What the `fleetfire` command needs from each service that it runs."""

from typing import Protocol


class Service(Protocol):
    @property
    def ready(self) -> bool:
        """Whether it can do its job right now. `/readyz` reports this."""

    async def start(self) -> None:
        """Begin work in the background. The broker has connected by now."""

    async def stop(self) -> None:
        """Turn unready, finish or hand over what is held, and return. The broker is still open."""
