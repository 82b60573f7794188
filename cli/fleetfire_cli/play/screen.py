"""The console for a terminal: boards that stay put, messages under them, and a prompt that nothing spoils."""

import asyncio
import signal
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from prompt_toolkit import Application, print_formatted_text
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.layout import BufferControl, FormattedTextControl, HSplit, Layout, Window
from prompt_toolkit.layout.processors import AfterInput, BeforeInput
from prompt_toolkit.styles import Style

from fleetfire_cli.play.console import LONGEST_LINE, Page
from fleetfire_cli.play.held_logs import logs_held
from fleetfire_cli.play.scene import Scene
from fleetfire_cli.play.text import StyledLine, harmless, shorten, wrap

# The terminal's own sixteen colours, which its owner has chosen to be readable on its background.
_STYLE = Style.from_dict(
    {
        "bar": "reverse",
        "turn": "bold ansigreen",
        "alarm": "bold ansired",
        "title": "bold",
        "note": "dim",
        "good": "ansigreen",
        "bad": "ansired",
        "fault": "bold ansiyellow",
        "chat": "bold ansimagenta",
        "water": "ansiblue",
        "miss": "ansicyan",
        "empty": "dim ansicyan",
        "drifted": "dim ansicyan",
        "island": "ansiyellow",
        "ship": "bold ansigreen",
        "hit": "bold ansibrightred",
        "sunk": "ansired",
        "burning": "bold ansiyellow",
        "aimed": "bold ansiyellow",
        "latest": "reverse",
    }
)
_FEWEST_MESSAGE_ROWS = 2
_MESSAGES_KEPT = 200
# Twice a second, so that the clock skips no number.
_TICK_SECONDS = 0.5
_FAULT = "Fleetfire has made a mistake. If the game is stuck, type quit. The details will follow."


class Screen:
    is_scripted = False

    def __init__(self) -> None:
        self._scene: Scene
        self._typed: asyncio.Queue[str | None] = asyncio.Queue()
        self._messages: deque[tuple[str, str]] = deque(maxlen=_MESSAGES_KEPT)
        self._page: Page = "board"
        self._scrolled = self._page_rows = 0
        self._buffer = Buffer(multiline=False, accept_handler=self._accept)
        frame, question, hint = map(self._or_exit, (self._frame, self._prompt, self._hint))
        prompt = BufferControl(self._buffer, [BeforeInput(question), AfterInput(hint)])
        self._app: Application[None] = Application(
            Layout(HSplit([Window(FormattedTextControl(frame)), Window(prompt, height=1)]), prompt),
            key_bindings=self._keys(),
            style=_STYLE,
            full_screen=True,
            refresh_interval=_TICK_SECONDS,
        )

    @asynccontextmanager
    async def showing(self, scene: Scene) -> AsyncIterator[None]:
        self._scene = scene
        with logs_held(lambda: self.tell("fault", _FAULT)):
            running = asyncio.create_task(self._run())
            try:
                yield
            finally:
                running.cancel()
                await asyncio.wait([running])
                if not running.cancelled():
                    running.result()

    async def read(self) -> str | None:
        return await self._typed.get()

    def tell(self, style: str, message: str) -> None:
        self._messages.append((style, harmless(message)))
        self.refresh()

    def turn_to(self, page: Page) -> None:
        self._page, self._scrolled = page, 0
        self.refresh()

    def refresh(self) -> None:
        self._app.invalidate()

    def ask(self) -> None:
        self.refresh()

    def keep_last_sight(self) -> None:
        width = self._app.output.get_size().columns
        lines = [*self._scene.boards_without_legend(width), *self._message_rows(width, 3)]
        print_formatted_text(_formatted(lines), style=_STYLE)

    async def _run(self) -> None:
        try:
            with suppress(EOFError):
                await self._app.run_async(handle_sigint=False, set_exception_handler=False)
        finally:
            # Nobody can type any more, unless it is we who have taken the screen down.
            if not (task := asyncio.current_task()) or not task.cancelling():
                self._typed.put_nowait(None)

    def _or_exit(self, draw: Callable[[], FormattedText]) -> Callable[[], FormattedText]:
        """A fault in a redraw would otherwise go to the event loop, and leave the screen frozen."""

        def drawn() -> FormattedText:
            try:
                return draw()
            except Exception as error:
                if self._app.is_running and not self._app.is_done:
                    self._app.exit(exception=error)
                return _formatted([])

        return drawn

    def _keys(self) -> KeyBindings:
        keys = KeyBindings()
        # In raw mode the terminal sends no signals of its own.
        keys.add("c-c")(lambda _: signal.raise_signal(signal.SIGINT))
        keys.add("c-z")(lambda _: self._app.suspend_to_background())
        keys.add("c-d", filter=Condition(lambda: not self._buffer.text))(
            lambda _: self._typed.put_nowait(None)
        )
        keys.add("pageup")(lambda _: self._scroll(-1))
        keys.add("pagedown")(lambda _: self._scroll(1))
        return keys

    def _scroll(self, direction: int) -> None:
        self._scrolled += direction * max(1, self._page_rows - 2)

    def _accept(self, buffer: Buffer) -> bool:
        was_away = self._page != "board"
        if was_away:
            self.turn_to("board")
        if buffer.text or not was_away:
            for line in buffer.text.splitlines() or [""]:
                self._typed.put_nowait(line[:LONGEST_LINE])
        return False

    def _prompt(self) -> FormattedText:
        question = self._scene.question
        return _formatted([[("title", f"{question.prompt if question else ''}> ")]])

    def _hint(self) -> FormattedText:
        question = self._scene.question
        prompt, hint = (question.prompt, question.hint) if question else ("", "")
        if self._page != "board":
            hint = "Enter to go back"
        room = self._app.output.get_size().columns - len(prompt) - 4
        return _formatted([[("note", "" if self._buffer.text or room < 10 else " " + shorten(hint, room))]])

    def _frame(self) -> FormattedText:
        scene, (height, width) = self._scene, self._app.output.get_size()
        if not scene.is_set:
            return _formatted([])
        # All but the status and the prompt.
        rows = height - 2
        if self._page == "log":
            return _formatted([scene.status(width), *self._message_rows(width, rows)])
        standing = wrap(scene.invitation() or "", width, "fault") if scene.invitation() else []
        if notice := scene.standing_notice():
            standing += wrap(scene.words_of(notice), width, notice.style)
        body = scene.help(width) if self._page == "help" else scene.boards(width)
        body = self._fitted(body, rows - len(standing) - _FEWEST_MESSAGE_ROWS) + standing
        # Air, where the messages can spare it.
        body = [[], *body, []] if rows - len(body) >= 8 else body
        rows -= len(body)
        messages = self._message_rows(width, rows)
        padding: list[StyledLine] = [[]] * (rows - len(messages))
        return _formatted([scene.status(width), *body, *padding, *messages])

    def _fitted(self, body: list[StyledLine], rows: int) -> list[StyledLine]:
        if len(body) <= rows:
            return body
        self._page_rows = shown = max(1, rows - 1)
        self._scrolled = max(0, min(self._scrolled, len(body) - shown))
        advice = f"PageUp and PageDown show more. A window {len(body) - rows} rows taller shows it all."
        return [*body[self._scrolled : self._scrolled + shown], [("fault", advice)]]

    def _message_rows(self, width: int, count: int) -> list[StyledLine]:
        rows: list[StyledLine] = []
        for style, message in reversed(self._messages):
            if len(rows) >= count:
                break
            rows[:0] = wrap(message, width, style)
        return rows[max(0, len(rows) - count) :]


def _formatted(lines: list[StyledLine]) -> FormattedText:
    parts = [part for line in lines for part in (*line, ("", "\n"))][:-1]
    return FormattedText([(f"class:{style}" if style else "", text) for style, text in parts])
