import pytest

from tests.cli.play.terminal import Terminal


@pytest.fixture
def play():
    terminals = []

    def play(*arguments, **variables):
        terminals.append(Terminal(*arguments, **variables))
        return terminals[-1]

    yield play
    for terminal in terminals:
        terminal.close()
