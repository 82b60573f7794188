from contextlib import closing

import pytest

from devtools import Process, find_program, wait_until
from tests.other_browsers.webdriver import Browser, Driver

FIREFOX_PREFERENCES = {
    # As a player has it, whatever automation would choose.
    "network.websocket.delay-failed-reconnects": True,
    # It then reaches nothing but the test's own servers.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
}


@pytest.fixture
def firefox(tmp_path):
    options = {"binary": find_program("firefox-esr"), "args": ["-headless"], "prefs": FIREFOX_PREFERENCES}
    with (
        Driver("geckodriver", [find_program("geckodriver")], directory=tmp_path) as driver,
        closing(Browser(driver, {"moz:firefoxOptions": options})) as browser,
    ):
        yield browser


@pytest.fixture
def webkit(tmp_path):
    """It has no headless mode, so it is given a screen of its own."""
    command = [find_program("Xvfb"), "-displayfd", 1, "-nolisten", "tcp", "-screen", 0, "1280x1024x24"]
    with Process("screen", command, directory=tmp_path) as screen:
        number = wait_until(lambda: next(filter(str.isdigit, screen.log.splitlines()), None))
        env = {"DISPLAY": f":{number}", "HOME": str(tmp_path), "no_proxy": "127.0.0.1"}
        with (
            Driver("webkit", [find_program("WebKitWebDriver")], directory=tmp_path, env=env) as driver,
            closing(Browser(driver, {})) as browser,
        ):
            yield browser
