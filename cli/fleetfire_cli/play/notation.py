"""Cells as players read and type them. On the wire a cell is always `A1`."""

import re
import unicodedata
from string import ascii_uppercase

from fleetfire.games.board import Board, Cell
from fleetfire.games.errors import Malformed

_GAP = r"[\s,;.:/>()\[\]-]*"
_NUMBER = r"[0-9]{1,4}(?![0-9])"
# Each alternative names its row `r…` and its column `c…`.
_LETTERED = re.compile(
    rf"{_GAP}(?:(?P<r1>[A-Z]){_GAP}(?P<c1>{_NUMBER})|(?P<c2>{_NUMBER}){_GAP}(?P<r2>[A-Z])"
    rf"|(?P<c3>{_NUMBER})[\s,]+(?P<r3>{_NUMBER})){_GAP}"
)
_LABEL = rf"(?:{_NUMBER}|[A-Z])"
_HEXADECIMAL = re.compile(
    rf"\s*\(\s*(?P<r1>{_LABEL})[\s,]+(?P<c1>{_LABEL})\s*\)[\s,;]*"
    rf"|{_GAP}(?:(?P<r2>{_LABEL})\s*[X×*]\s*(?P<c2>{_LABEL})|(?P<r3>[0-9A-F])[\s,]*(?P<c3>[0-9A-F]))"
    r"(?![0-9A-Z])[\s,;]*"
)


class NotCells(Malformed):
    """The text is not a list of cells at all."""


def plain_words(typed: str) -> str:
    """In lower case with single spaces. NFKC turns the full-width forms of East Asian keyboards plain."""
    return " ".join(unicodedata.normalize("NFKC", typed).lower().split())


class Notation:
    """`xl` is labelled 0 to F, for as long as its sea has no more lines than that."""

    def __init__(self, game: str, board: Board) -> None:
        self.board = board
        self._is_hexadecimal = game == "xl" and max(board.rows, board.columns) <= 16
        self.rows = [f"{n:X}" if self._is_hexadecimal else ascii_uppercase[n] for n in range(board.rows)]
        self.columns = [f"{n:X}" if self._is_hexadecimal else str(n + 1) for n in range(board.columns)]
        self.example = self.name("C4" if self._is_hexadecimal else "B3")

    def name(self, cell: Cell) -> str:
        if not self._is_hexadecimal:
            return cell
        return f"{ord(cell[0]) - ord('A'):X}x{int(cell[1:]) - 1:X}"

    def names(self, cells: list[Cell]) -> str:
        return " ".join(map(self.name, cells))

    def parse(self, typed: str) -> list[Cell]:
        """One cell or more. Raises `NotCells`, or `Malformed` for a cell off the board."""
        text = plain_words(typed).replace(" to ", " ").upper()
        pattern = _HEXADECIMAL if self._is_hexadecimal else _LETTERED
        found, at = [], 0
        while at < len(text) and (match := pattern.match(text, at)):
            found.append(match)
            at = match.end()
        if not found or at < len(text):
            form = "a row, x and a column" if self._is_hexadecimal else "a letter and a number"
            raise NotCells(f'"{typed[:20]}" is no cell. Type {form}, such as {self.example}, or help.')
        return [self._cell(match) for match in found]

    def _cell(self, match: re.Match[str]) -> Cell:
        labels = {group[0]: label for group, label in match.groupdict().items() if label}
        index = self.board.at(self._index(labels["r"]), self._index(labels["c"]))
        if index is None:
            first, last = self.name("A1"), self.name(self.board.names[-1])
            raise Malformed(f"{match[0].strip(' ,;')} is off the board, which runs from {first} to {last}.")
        return self.board.names[index]

    def _index(self, label: str) -> int:
        if self._is_hexadecimal:
            return int(label) if label.isdecimal() else int(label, 36)
        return int(label) - 1 if label.isdecimal() else ord(label) - ord("A")
