"""The console for pipes, screen readers and dumb terminals: line after line, with no escape codes."""

import asyncio
import codecs
import os
import threading
from collections.abc import AsyncIterator, Iterable
from concurrent.futures import CancelledError
from contextlib import asynccontextmanager, suppress

from fleetfire_cli.play.console import LONGEST_LINE, Page
from fleetfire_cli.play.limits import Notice
from fleetfire_cli.play.scene import Scene
from fleetfire_cli.play.text import StyledLine, harmless, text_of

_WIDTH = 80


class Transcript:
    def __init__(self, *, is_scripted: bool) -> None:
        self.is_scripted = is_scripted
        self._scene: Scene
        # With one place, an endless input is read no faster than it is played.
        self._typed: asyncio.Queue[str | None] = asyncio.Queue(1)
        self._has_ended = False
        self._reader: threading.Thread | None = None
        self._boards: list[StyledLine] = []
        self._invitation: str | None = None
        self._notice: Notice | None = None

    @asynccontextmanager
    async def showing(self, scene: Scene) -> AsyncIterator[None]:
        self._scene = scene
        if self._reader is None:
            # No event loop can wait on a plain file, and a daemon does not hold up the exit.
            self._reader = threading.Thread(target=self._feed, args=[asyncio.get_running_loop()], daemon=True)
            self._reader.start()
        yield

    async def read(self) -> str | None:
        """The end is told as often as it is asked for: a quick match may take several rooms."""
        line = None if self._has_ended else await self._typed.get()
        self._has_ended = line is None
        return line

    def tell(self, style: str, message: str) -> None:
        print(harmless(message), flush=True)

    def turn_to(self, page: Page) -> None:
        if page == "log":
            self.tell("", "Every message is above.")
        else:
            _write(self._scene.help(_WIDTH) if page == "help" else self._scene.boards(_WIDTH))

    def refresh(self) -> None:
        if self._scene.is_set and (invitation := self._scene.invitation()) and invitation != self._invitation:
            self._invitation = invitation
            self.tell("", invitation)
        told, self._notice = self._notice, self._scene.standing_notice()
        if self._notice and self._notice != told:
            self.tell("", self._scene.words_of(self._notice))

    def ask(self) -> None:
        self._write_new_boards()
        if (question := self._scene.question) is not None:
            print(f"{question.prompt} [{question.hint}]>", flush=True)

    def keep_last_sight(self) -> None:
        self._write_new_boards()

    def _write_new_boards(self) -> None:
        if (boards := self._scene.boards(_WIDTH)) != self._boards:
            self._boards = boards
            _write([[], self._scene.status(_WIDTH), *boards])

    def _feed(self, loop: asyncio.AbstractEventLoop) -> None:
        # The loop may close at any moment.
        with suppress(RuntimeError, CancelledError):
            for line in _lines():
                asyncio.run_coroutine_threadsafe(self._typed.put(line), loop).result()


def _lines() -> Iterable[str | None]:
    rest = ""
    for text in _input_text():
        *whole, rest = (line[:LONGEST_LINE] for line in (rest + text).split("\n"))
        yield from whole
    if rest:
        yield rest
    yield None


def _input_text() -> Iterable[str]:
    """Past `sys.stdin`, whose lock a thread that is still reading would hold while Python exits."""
    with suppress(OSError):
        chunk = os.read(0, 4096)
        # PowerShell's `>` saves UTF-16.
        is_wide = chunk.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        decoder = codecs.getincrementaldecoder("utf-16" if is_wide else "utf-8-sig")("replace")
        while chunk:
            yield decoder.decode(chunk)
            chunk = os.read(0, 4096)


def _write(lines: list[StyledLine]) -> None:
    print("\n".join(text_of(line).rstrip() for line in lines), flush=True)
