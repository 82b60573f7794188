"""A person at a browser that Playwright cannot drive, by the few WebDriver commands that a game needs."""

from contextlib import closing

import httpx

from devtools import Process, free_port, wait_until
from devtools.probes import fetch
from devtools.waiting import TIMEOUT_SECONDS

NOTE_ERRORS = """
window.errors = [];
addEventListener("error", (event) => errors.push(event.message));
addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));
"""


class Refused(Exception):
    """The element is not there, or cannot be pressed yet."""


class Driver(Process):
    def __init__(self, name, command, **options):
        self.port = free_port()
        super().__init__(name, [*command, f"--port={self.port}"], **options)

    @property
    def ready(self):
        return fetch(self.port, "/status")[0] == 200


class Browser:
    def __init__(self, driver, capabilities):
        address = f"http://127.0.0.1:{driver.port}"
        self._http = httpx.Client(base_url=address, timeout=2 * TIMEOUT_SECONDS, trust_env=False)
        self._session = "/session"
        self._session += "/" + self._post("", capabilities={"alwaysMatch": capabilities})["sessionId"]

    def close(self):
        with closing(self._http):
            self._http.delete(self._session)

    def _post(self, path, **body):
        response = self._http.post(self._session + path, json=body)
        if response.is_error:
            raise Refused(response.json()["value"])
        return response.json()["value"]

    def run(self, script, *arguments):
        return self._post("/execute/sync", script=script, args=arguments)

    def visit(self, url):
        self._post("/url", url=url)
        self.run(NOTE_ERRORS)

    def reload(self):
        assert self.errors == []
        self._post("/refresh")
        self.run(NOTE_ERRORS)

    @property
    def errors(self):
        return self.run("return errors")

    def _click(self, xpath):
        def click():
            [element] = self._post("/element", using="xpath", value=xpath).values()
            self._post(f"/element/{element}/click")
            return True

        wait_until(click, ignoring=Refused, what=xpath)

    def press(self, name):
        self._click(f"//*[self::a or self::button][not(@disabled)][normalize-space()='{name}']")

    def read(self, selector, field="textContent"):
        """Of every element that matches."""
        script = "return [...document.querySelectorAll(arguments[0])].map((each) => each[arguments[1]])"
        return self.run(script, selector, field)

    def waits_for(self, headline):
        wait_until(lambda: self.read("h1") == [headline], what=headline)

    def sees(self, text):
        wait_until(lambda: text in self.read("body", "innerText")[0], what=text)

    def board(self, name):
        labels = self.read(f"[role=grid][aria-label='{name}'] [role=gridcell]", "ariaLabel")
        return dict(label.split(", ", 1) for label in labels)

    def ship_cells(self):
        return [cell for cell, label in self.board("Your fleet").items() if label[0].isupper()]

    def fire(self, cell):
        self.waits_for("Your turn")
        self._click(f"//*[@aria-label='Enemy waters']//*[starts-with(@aria-label, '{cell},')]")
        answered = lambda: {"miss", "hit", "sunk"} & set(self.board("Enemy waters")[cell].split(", "))  # noqa: E731
        return wait_until(answered, what=f"the answer at {cell}").pop()
