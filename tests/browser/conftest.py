import os

import pytest
from playwright.sync_api import expect, sync_playwright

from devtools import find_program
from devtools.waiting import TIMEOUT_SECONDS
from tests.browser.player import DESKTOP, LAN_HOST, PHONE, Player
from tests.browser.rival import Rival

ARGUMENTS = [
    # Emulating a GPU costs far more than drawing without one.
    "--disable-gpu",
    # The address bar's pop-ups cost each window a second of CPU. This list replaces Playwright's, so it
    # repeats the two entries of that one which bear on navigation.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PaintHolding,HttpsUpgrades",
    f"--host-resolver-rules=MAP {LAN_HOST} 127.0.0.1",
]

expect.set_options(timeout=TIMEOUT_SECONDS * 1000)


@pytest.fixture(scope="module")
def browser():
    """For one module only: Playwright holds this thread's event loop, which async tests need back."""
    program = os.environ.get("CHROMIUM") or find_program("chromium-browser", "chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=ARGUMENTS)


@pytest.fixture
def new_player(browser, cluster):
    """Each has a browser profile of its own, unless `beside` makes it another tab of that player's."""
    players = []

    def new_player(*, phone=False, url=cluster.url, beside=None):
        context = beside.page.context if beside else browser.new_context(**(PHONE if phone else DESKTOP))
        players.append(Player(context.new_page(), url, by_touch=phone))
        return players[-1]

    yield new_player
    errors = [error for player in players for error in player.errors]
    for context in browser.contexts:
        context.close()
    assert errors == []


@pytest.fixture
def player(new_player):
    return new_player()


@pytest.fixture
def new_rival(cluster):
    rivals = []

    def new_rival(path, **body):
        rivals.append(Rival(cluster.url, path, **body))
        return rivals[-1]

    yield new_rival
    for rival in rivals:
        rival.disconnect()
