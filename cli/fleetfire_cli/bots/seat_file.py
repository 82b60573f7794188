"""`--seat FILE`: all that another run needs to go on with a game.

Read docs/reference/formats.md before changing it.
"""

import os
import tempfile
from pathlib import Path
from typing import Literal

from fleetfire import Secret, Ticket
from fleetfire.games.model import Model
from fleetfire.protocol.text import clean_text
from fleetfire_cli.errors import CommandError
from fleetfire_cli.paths import with_home

# Ten times the largest.
_MAX_BYTES = 50_000


class SavedSeat(Model):
    version: Literal[1]
    server: str
    ticket: Ticket
    round: int = 0
    secret: Secret | None = None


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
