"""A person at a browser. Everything is found by role and name, as a screen reader finds it."""

import json
import re

from playwright.sync_api import expect

DESKTOP = {"viewport": {"width": 1440, "height": 900}, "reduced_motion": "reduce"}
PHONE = {**DESKTOP, "viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}

# Leads to this computer, but the browser treats it as any other plain-http address.
LAN_HOST = "fleetfire.test"

CELLS = [f"{row}{column}" for row in "ABCDEFGHIJ" for column in range(1, 11)]
FEATURES = {"Fleetfire-Features": "seas, wind"}
ENEMY, OWN = "Enemy waters", "Your fleet"

SET_HIDDEN = """(value) => {
  Object.defineProperty(document, "hidden", { value, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


class Player:
    def __init__(self, page, url, *, by_touch):
        self.page, self.url, self.by_touch = page, url, by_touch
        self.errors = []
        self.sent, self.received, self.requests = [], [], []
        self.headline = page.get_by_role("heading", level=1)
        self.games = page.get_by_role("navigation", name="Your games").get_by_role("link")
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))
        page.on("request", lambda request: self.requests.append(f"{request.url} {request.post_data}"))
        page.on("websocket", self._record)

    def _record(self, socket):
        self.requests.append(socket.url)
        socket.on("framesent", lambda text: self.sent.append(json.loads(text)))
        socket.on("framereceived", lambda text: self.received.append(json.loads(text)))

    def forgive(self, error):
        """Chromium logs every refused request and broken socket, even one that the test asked for."""
        self.errors[:] = [logged for logged in self.errors if error not in logged]

    def visit(self, path="/"):
        self.page.goto(self.url + path)

    def set_hidden(self, is_hidden):
        """Chromium never hides a page that a test is driving."""
        self.page.evaluate(SET_HIDDEN, is_hidden)

    def act(self, element):
        if self.by_touch:
            element.tap()
        else:
            element.click()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.act(self.button(name))

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def waits_for(self, headline):
        expect(self.headline).to_have_text(headline)

    def cell(self, board, cell):
        return self.page.locator(f'[role=grid][aria-label="{board}"] [aria-label^="{cell},"]')

    def centre(self, board, cell):
        box = self.cell(board, cell).bounding_box()
        return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}

    def board(self, board):
        """What each cell says after its name."""
        grid = self.page.get_by_role("grid", name=board)
        labels = grid.evaluate("grid => [...grid.querySelectorAll('[role=gridcell]')].map(c => c.ariaLabel)")
        return dict(label.split(", ", 1) for label in labels)

    def ships(self, board=OWN):
        ships = {}
        for cell, label in self.board(board).items():
            if label[0].isupper():
                ships.setdefault(label.split(",")[0], []).append(cell)
        return ships

    def ship_cells(self, board=OWN):
        return [cell for cells in self.ships(board).values() for cell in cells]

    def host(self, name=""):
        """Returns the join link."""
        self.visit()
        self.page.get_by_label("Your name").fill(name)
        self.press("Host a game")
        self.waits_for("Place your fleet")
        return self.page.get_by_label("Join link").input_value()

    def join(self, typed, name=""):
        self.visit()
        self.page.get_by_label("Room code or link").fill(typed)
        self.press("Join")
        self.waits_for("You are invited")
        self.page.get_by_label("Your name").fill(name)
        self.press("Join game")
        self.waits_for("Place your fleet")

    def face_computer(self, level="easy"):
        self.visit(f"/computer/classic/{level}")
        self.waits_for("Place your fleet")

    def sit_at(self, ticket, secret=None):
        """Opens a seat saved in format 1, which every release must read."""
        self.visit()
        saved = {"version": 1, **ticket, "closed": False, "secret": secret}
        self.page.evaluate(
            "([key, saved]) => localStorage.setItem(key, JSON.stringify({...saved, savedAt: Date.now()}))",
            [f"fleetfire.seat.{ticket['roomCode']}.{ticket['seat']}", saved],
        )
        self.visit(f"/room/{ticket['roomCode']}/{ticket['seat']}")

    def open_room(self, **options):
        """Through the API, for options that the menu does not offer. Returns the host's ticket."""
        # Only the browser can resolve `LAN_HOST`.
        url = self.url.replace(LAN_HOST, "127.0.0.1")
        return self.page.request.post(f"{url}/api/v2/rooms", data=options, headers=FEATURES).json()

    def resign(self):
        self.press("Resign")
        self.act(self.page.get_by_role("dialog").get_by_role("button", name="Resign"))

    def say(self, text):
        self.page.get_by_role("textbox", name="Message").fill(text)
        self.page.keyboard.press("Enter")

    def has_turn(self):
        """Waits for this player's turn. False if the game ends instead."""
        self.headline.filter(has_text=re.compile("Your turn|win")).wait_for()
        return self.headline.inner_text() == "Your turn"

    def shoot(self, cell):
        """Fires, without waiting for the answer."""
        assert self.has_turn()
        self.act(self.cell(ENEMY, cell))
        if self.by_touch:
            self.press(f"Fire at {cell}")

    def type_cells(self, text):
        """With the focus in the field for it."""
        assert self.has_turn()
        self.page.keyboard.insert_text(text)
        self.keys("Enter")

    def tab_to(self, element, key="Tab"):
        for _ in range(40):
            if element.evaluate("element => element === document.activeElement"):
                return
            self.keys(key)
        raise AssertionError(f"{key} does not lead to {element}")

    def fired(self):
        return [frame["cells"] for frame in self.sent if frame["type"] == "FIRE"]

    def outcome(self, cell):
        answered = self.cell(ENEMY, cell).and_(
            self.page.get_by_label(re.compile(", (miss|hit|burning|sunk)$"))
        )
        return answered.get_attribute("aria-label").split(", ")[-1]

    def fire(self, cell):
        self.shoot(cell)
        return self.outcome(cell)


def seat_both(host, guest):
    guest.join(host.host("Heron"), "Gull")


def start_battle(host, guest):
    seat_both(host, guest)
    host.press("Ready")
    guest.press("Ready")
    host.waits_for("Your turn")
