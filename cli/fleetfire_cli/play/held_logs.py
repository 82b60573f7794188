"""While the game has the whole screen, a log line would be drawn over and lost."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# A fault may repeat many times a second, and the first ones say what went wrong.
_KEPT = 3


class _Holder(logging.Handler):
    def __init__(self, on_first: Callable[[], None]) -> None:
        super().__init__()
        self.records: list[logging.LogRecord] = []
        self._on_first = on_first

    def emit(self, record: logging.LogRecord) -> None:
        if len(self.records) < _KEPT:
            self.records.append(record)
            if len(self.records) == 1:
                self._on_first()


@contextmanager
def logs_held(on_first: Callable[[], None]) -> Iterator[None]:
    """Writes the first few on the way out."""
    root, holder = logging.getLogger(), _Holder(on_first)
    handlers, root.handlers = root.handlers, [holder]
    try:
        yield
    finally:
        root.handlers = handlers
        for record in holder.records:
            root.handle(record)
