"""A seat file: all that another run of `play` or `bot` needs to go on with a game.

Read docs/reference/formats.md before changing it.
"""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, TypeAdapter

from fleetfire import Secret, Ticket
from fleetfire.games.model import Model
from fleetfire.protocol.text import clean_text
from fleetfire_cli.errors import CommandError
from fleetfire_cli.paths import replacing, with_home

# Twice the largest.
_MAX_BYTES = 50_000
_EARLIER_ROUNDS = 4


class SeatRequest(Model):
    """What the file holds until the server has answered."""

    version: Literal[2] = 2
    server: str
    # The Idempotency-Key.
    key: str = Field(repr=False)
    # The room to join, or else the options of the one that is asked for.
    room: str | None
    options: str | None
    name: str | None

    def repeats(self, earlier: "SeatRequest | None") -> bool:
        wish = self.server, self.room, self.options
        return earlier is not None and wish == (earlier.server, earlier.room, earlier.options)


class SavedSeat(Model):
    version: Literal[1]
    # Empty for a server inside the command.
    server: str
    ticket: Ticket
    round: int = 0
    secret: Secret | None = None
    # By round. A server that is restored from an older copy may go back to one.
    earlier: dict[int, Secret] = Field(default_factory=dict)

    def secret_of(self, round_number: int) -> Secret | None:
        return self.secret if round_number == self.round else self.earlier.get(round_number)

    def with_secret(self, round_number: int, secret: Secret) -> Self:
        numbers = range(round_number - _EARLIER_ROUNDS, round_number)
        earlier = {number: kept for number in numbers if (kept := self.secret_of(number))}
        return self.model_copy(update={"round": round_number, "secret": secret, "earlier": earlier})


class SeatFile:
    """A failure to write raises `CommandError`. With `warn` it is told there instead, and play goes on."""

    def __init__(self, path: Path, *, warn: Callable[[str], None] | None = None) -> None:
        self._path = with_home(path)
        self._shown = clean_text(str(path))
        self._warn = warn
        self._content = self._read()
        self._is_written = True

    @property
    def saved(self) -> SavedSeat | None:
        return self._content if isinstance(self._content, SavedSeat) else None

    @property
    def request(self) -> SeatRequest | None:
        return self._content if isinstance(self._content, SeatRequest) else None

    @property
    def is_kept(self) -> bool:
        """Whether another run would find all that has been saved."""
        return self._content is not None and self._is_written

    def save(self, seat: SavedSeat | SeatRequest) -> None:
        try:
            with replacing(self._path) as file:
                file.write(seat.model_dump_json().encode() + b"\n")
        except OSError as error:
            if self._warn is None:
                raise self._refusal(error) from None
            if self._is_written:
                self._warn(f"{self._refusal(error)} If you quit, you give this game up.")
            self._is_written = False
        else:
            self._is_written = True
        self._content = seat

    def discard(self) -> None:
        try:
            self._path.unlink(missing_ok=True)
        except OSError as error:
            if self._warn is None:
                raise CommandError(
                    f"Cannot remove the used seat in {self._shown}: {error.strerror}."
                ) from None
        self._content = None

    def _read(self) -> SavedSeat | SeatRequest | None:
        try:
            if not self._path.exists():
                # Found out now, a folder that cannot be written costs no seat.
                if self._warn is None:
                    tempfile.TemporaryFile(dir=self._path.parent).close()
                return None
            with self._path.open("rb") as file:
                return TypeAdapter[SavedSeat | SeatRequest](SavedSeat | SeatRequest).validate_json(
                    file.read(_MAX_BYTES).decode("utf-8-sig")
                )
        except OSError as error:
            raise self._refusal(error) from None
        except ValueError:
            raise CommandError(
                f"{self._shown} is no seat that this version saved. Name another file."
            ) from None

    def _refusal(self, error: OSError) -> CommandError:
        return CommandError(f"Cannot keep the seat in {self._shown}: {error.strerror}.")
