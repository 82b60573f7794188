"""Handing a message to a subscriber."""

from collections.abc import Callable

import structlog

log = structlog.get_logger()


def deliver(subject: str, handler: Callable[[bytes], None], data: bytes) -> None:
    """Call the handler. If it fails, only this message is lost."""
    try:
        handler(data)
    except Exception:
        log.exception("message handler failed", subject=subject)
