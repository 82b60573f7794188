"""Rows as CSV in which people's words stay text."""

import csv
import io
import re
from collections.abc import Iterable

# What a spreadsheet would take for a formula, a number, a truth value or a date.
_NOT_TEXT = re.compile(
    r"[\W\d]|(true|false)$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d", re.IGNORECASE
)


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Text is always quoted, so that a semicolon in a name starts no cell where those separate them."""
    written = io.StringIO()
    writer = csv.writer(written, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    for row in rows:
        writer.writerow(
            f"'{cell}" if isinstance(cell, str) and _NOT_TEXT.match(cell) else cell for cell in row
        )
    text = written.getvalue()
    # Excel reads UTF-8 only after a byte-order mark. Scripts trip over one, so plain ASCII goes without.
    return text if text.isascii() else f"\ufeff{text}"
