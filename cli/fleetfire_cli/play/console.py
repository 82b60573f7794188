"""What the game needs of a terminal or a pipe."""

from contextlib import AbstractAsyncContextManager
from typing import Literal, Protocol

from fleetfire_cli.play.scene import Scene

Page = Literal["board", "help", "log"]

# Well above a chat message. The rest of a longer line is dropped.
LONGEST_LINE = 1000


class Console(Protocol):
    # Whether lines come from a program or a file, which cannot see whose turn it is.
    is_scripted: bool

    def showing(self, scene: Scene) -> AbstractAsyncContextManager[None]:
        """Holds the terminal, and gives it back as it was."""

    async def read(self) -> str | None:
        """The next line, or None at the end of input."""

    def tell(self, style: str, message: str) -> None: ...

    def turn_to(self, page: Page) -> None: ...

    def refresh(self) -> None:
        """The scene has changed."""

    def ask(self) -> None:
        """The scene's question awaits a line."""

    def keep_last_sight(self) -> None:
        """After `showing`: leave the boards and the result where the player can still see them."""
