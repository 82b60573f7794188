"""`fleetfire play` in a real pseudo-terminal, read through a terminal emulator."""

import fcntl
import os
import re
import select
import struct
import subprocess
import sys
import termios

import pyte

from devtools import wait_until

PLAY = [sys.executable, "-m", "fleetfire_cli", "play"]
KEPT = "Your game is kept. Run fleetfire play to go on with it."
# Makes the terminal the program's own, so that it gets Ctrl-C and resizes as from a shell.
LOGIN = "import os, sys; os.login_tty(0); os.execv(sys.argv[1], sys.argv[1:])"


def environment(**changes):
    ours = ("FLEETFIRE_", "BATTLESHIP__", "NO_COLOR", "PROMPT_TOOLKIT")
    inherited = {name: value for name, value in os.environ.items() if not name.upper().startswith(ours)}
    return inherited | {"TERM": "xterm-256color", "FLEETFIRE_AI_MOVE_DELAY_MS": "0"} | changes


class Terminal:
    def __init__(self, *arguments, program=PLAY, **variables):
        self.screen = pyte.Screen(80, 24)
        self._stream = pyte.ByteStream(self.screen)
        self.output = b""
        self._master, self._slave = os.openpty()
        self.resize(24, 80)
        command = [sys.executable, "-S", "-c", LOGIN, *program, *map(str, arguments)]
        self.process = subprocess.Popen(command, stdin=self._slave, env=environment(**variables))

    def resize(self, rows, columns):
        self.screen.resize(rows, columns)
        fcntl.ioctl(self._master, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))

    @property
    def rows(self):
        # The cursor is hidden while a frame is being drawn.
        while select.select([self._master], [], [], 1 if self.screen.cursor.hidden else 0)[0]:
            chunk = os.read(self._master, 65536)
            self.output += chunk
            # pyte has no second screen, and would leave the first one's text on it.
            self._stream.feed(re.sub(rb"\x1b\[\?1049[hl]", b"\x1b[2J\x1b[H", chunk))
        return [row.rstrip() for row in self.screen.display]

    @property
    def text(self):
        return "\n".join(self.rows)

    def press(self, keys):
        os.write(self._master, keys.encode())

    def type(self, *lines):
        self.press("".join(f"{line}\r" for line in lines))

    def sees(self, pattern):
        try:
            return wait_until(lambda: re.search(pattern, self.text, re.MULTILINE), what=pattern)
        except AssertionError as error:
            raise AssertionError(f"{error}\n{self.text}") from None

    def ends(self):
        """The exit status, and the lines left on the screen."""
        wait_until(lambda: self.rows and self.process.poll() is not None, what="the program to end")
        assert termios.tcgetattr(self._slave)[3] & termios.ECHO, "The terminal was left in raw mode."
        return self.process.returncode, [row for row in self.rows if row]

    def hang_up(self):
        """Close the window, and return the exit status."""
        master, self._master = self._master, None
        os.close(master)
        return self.process.wait(30)

    def close(self):
        self.process.kill()
        self.process.wait()
        if self._master is not None:
            os.close(self._master)
        os.close(self._slave)

    def sea(self, title):
        """The mark in each cell of a board, by the labels of its row and its column."""
        rows = self.rows
        top = next(index for index, row in enumerate(rows) if title in row)
        left = rows[top].index(title)
        ruler = rows[top + 1][left:].split("   ")[0]
        columns = {label[0]: left + label.end() - 1 for label in re.finditer(r"\S+", ruler)}
        board = rows[top + 2 : top + 2 + len(columns)]
        return {(row[left], column): row[at] for row in board for column, at in columns.items()}

    def has_turn(self):
        """Waits for this player's turn. False if the round ends instead."""
        return self.sees(r"^(Fire at|Shot 1 of \d|Draw|Rematch\?)>")[1] != "Rematch?"

    def fire(self, typed, cell):
        self.type(typed)
        wait_until(lambda: self.sea("Enemy waters")[cell] not in ".+", what=f"an answer to {typed}")
