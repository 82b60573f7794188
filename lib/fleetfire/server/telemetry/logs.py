"""Our logs and our libraries', on standard error: readable on a terminal, and JSON otherwise."""

import logging
import os
import sys
import textwrap

import structlog
from structlog.typing import EventDict, Processor, WrappedLogger

from fleetfire.settings import LogFormat, LogLevel

# Below WARNING these log each request and frame, and with them tokens, fleets and chat.
_TALKATIVE_LIBRARIES = ("asyncio", "httpcore", "httpx", "nats", "uvicorn", "websockets")


def printable(text: str) -> str:
    """Spell out whatever could start a line, move a terminal's cursor or reorder its text."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def configure_logging(level: LogLevel = "info", log_format: LogFormat = "auto") -> None:
    on_terminal = sys.stderr.isatty()
    readable = log_format == "console" or (log_format == "auto" and on_terminal)
    threshold = logging.getLevelNamesMapping()[level.upper()]
    annotate: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.processors.add_log_level,
        structlog.stdlib.add_logger_name,
        structlog.processors.TimeStamper("%H:%M:%S" if readable else "iso", utc=not readable),
        # Plain tracebacks: richer ones show local variables, and so secrets.
        structlog.processors.format_exc_info,
    ]
    render: list[Processor] = [structlog.processors.JSONRenderer()]
    if readable:
        colors = on_terminal and not os.getenv("NO_COLOR")
        console = structlog.dev.ConsoleRenderer(
            colors=colors, exception_formatter=structlog.dev.plain_traceback
        )
        render = [_disarm, console]

    structlog.configure(
        processors=[*annotate, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
        wrapper_class=structlog.make_filtering_bound_logger(threshold),
        cache_logger_on_first_use=True,
    )
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            foreign_pre_chain=annotate,
            processors=[structlog.stdlib.ProcessorFormatter.remove_processors_meta, *render],
        )
    )
    logging.basicConfig(handlers=[handler], level=threshold, force=True)
    logging.captureWarnings(True)
    for library in _TALKATIVE_LIBRARIES:
        logging.getLogger(library).setLevel(max(threshold, logging.WARNING))


def _disarm(_logger: WrappedLogger, _method: str, entry: EventDict) -> EventDict:
    """Keep users' text from acting on a terminal, or from passing for a log line of its own."""
    for key, value in entry.items():
        text = value if isinstance(value, str) else repr(value)
        if key == "exception":
            entry[key] = textwrap.indent("\n".join(map(printable, text.split("\n"))), "    ")
        elif not text.isprintable():
            entry[key] = printable(text)
    return entry
