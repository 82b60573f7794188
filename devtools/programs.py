"""Finding the programs that tests run."""

import shutil
from pathlib import Path

from scripts.programs import SEARCH_PATH

ROOT = Path(__file__).resolve().parents[1]


class MissingProgram(RuntimeError):
    def __init__(self, what: str) -> None:
        super().__init__(f"{what} is not installed. Run `make setup`.")


def find_program(*names: str) -> str:
    """The path of the first of these programs that is installed."""
    for name in names:
        if found := shutil.which(name, path=SEARCH_PATH):
            return found
    raise MissingProgram(names[-1])
