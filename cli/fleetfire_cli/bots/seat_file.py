"""`--seat FILE`: all that another run needs to go on with a game.

Read docs/reference/formats.md before changing it.
"""

import os
import tempfile
from pathlib import Path
from typing import Literal, Self

from pydantic import Field

from fleetfire import Secret, Ticket
from fleetfire.games.model import Model
from fleetfire.protocol.text import clean_text
from fleetfire_cli.errors import CommandError
from fleetfire_cli.paths import with_home

# Twice the largest.
_MAX_BYTES = 50_000
_EARLIER_ROUNDS = 4


class SavedSeat(Model):
    version: Literal[1]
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
    def __init__(self, path: Path) -> None:
        self._path = with_home(path)
        self._shown = clean_text(str(path))
        self.saved = self._read()

    def save(self, seat: SavedSeat) -> None:
        """Whole or not at all, and for its owner's eyes only."""
        try:
            handle, draft = tempfile.mkstemp(dir=self._path.parent)
            try:
                with os.fdopen(handle, "wb") as file:
                    file.write(seat.model_dump_json().encode() + b"\n")
                    file.flush()
                    os.fsync(handle)
                Path(draft).replace(self._path)
            finally:
                Path(draft).unlink(missing_ok=True)
        except OSError as error:
            raise self._refusal(error) from None
        self.saved = seat

    def discard(self) -> None:
        try:
            self._path.unlink(missing_ok=True)
        except OSError as error:
            raise CommandError(f"Cannot remove the used seat in {self._shown}: {error.strerror}.") from None
        self.saved = None

    def _read(self) -> SavedSeat | None:
        try:
            if not self._path.exists():
                # Found out now, a folder that cannot be written costs no seat.
                tempfile.TemporaryFile(dir=self._path.parent).close()
                return None
            with self._path.open("rb") as file:
                return SavedSeat.model_validate_json(file.read(_MAX_BYTES))
        except OSError as error:
            raise self._refusal(error) from None
        except ValueError:
            raise CommandError(
                f"{self._shown} is no seat that this version saved. Name another file."
            ) from None

    def _refusal(self, error: OSError) -> CommandError:
        return CommandError(f"Cannot keep the seat in {self._shown}: {error.strerror}.")
