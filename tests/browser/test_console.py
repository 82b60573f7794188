import pytest
from playwright.sync_api import expect

from devtools import free_port
from devtools.services import Fleetfire
from tests.browser.axe import assert_accessible
from tests.browser.player import DESKTOP, Player
from tests.browser.rival import Rival

TOKEN = "an-admin-token-for-tests"
NAME = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def serve(tmp_path_factory):
    port = free_port()
    settings = {"ADMIN_TOKEN": TOKEN, "CONSOLE_PORT": port}
    with Fleetfire("serve", settings=settings, directory=tmp_path_factory.mktemp("serve")) as running:
        running.console_url = f"http://127.0.0.1:{port}"
        yield running


@pytest.fixture
def operator(browser, serve):
    with browser.new_context(**DESKTOP) as context:
        operator = Player(context.new_page(), serve.console_url, by_touch=False)
        page = operator.page
        page.goto(serve.console_url)
        page.get_by_label("Admin token").fill("a slip")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_have_text("That is not the admin token.")
        page.get_by_label("Admin token").fill(f" {TOKEN} ")
        page.keyboard.press("Enter")
        page.on("dialog", lambda dialog: dialog.accept())
        yield page
    assert [error for error in operator.errors if "401" not in error] == []


def test_stuck_room_comes_first_and_the_operator_closes_it(operator, serve):
    lonely = Rival(serve.url, "rooms")
    operator.get_by_label("Stuck after").fill("1")
    first = operator.locator("#room-rows tr").first
    expect(first).to_contain_text(lonely.code)

    host = Rival(serve.url, "rooms", name=NAME, rules={"first": "host"})
    guest = Rival(serve.url, f"rooms/{host.code}/seats", name="Guest")
    for seat in (host, guest):
        seat.command("READY")
    host.command("FIRE", cells=["B3"])
    # The guest never answers. The room is stuck a second from now, and must be shown within two more.
    expect(first).to_contain_text("stuck", timeout=3000)
    expect(first).to_contain_text(f"{NAME}GuestplayingREPORT by guest")

    first.get_by_role("link", name=host.code).click()
    room = operator.get_by_role("region", name=f"Room {host.code}")
    expect(room.get_by_role("img", name="The guest's sea: B3 aimed")).to_be_visible()
    expect(room).to_contain_text("FIRED")
    assert_accessible(operator)

    room.get_by_role("button", name="Close room").click()
    assert guest.hears("CLOSED")["reason"] == "operator"
    expect(operator.get_by_role("status")).to_have_text(f"Room {host.code} is closed.")
    expect(operator.locator("#room-rows tr")).to_have_count(1)

    room.get_by_role("button", name="Block its opener").click()
    operator.get_by_role("button", name="Unblock").click()
    expect(operator.get_by_role("status")).to_contain_text("no longer blocked")
    assert all(line in serve.log for line in ("an operator asked", "client blocked", "client unblocked"))
    for seat in (lonely, host, guest):
        seat.disconnect()


def test_players_see_the_message_of_maintenance(operator, serve):
    operator.get_by_label("Message for players").fill("Back at <b>nine</b>")
    operator.get_by_role("button", name="Start maintenance").click()
    expect(operator.get_by_role("status")).to_have_text("Maintenance is on.")
    menu = operator.context.new_page()
    menu.goto(serve.url)
    expect(menu.get_by_text("during maintenance: Back at <b>nine</b>")).to_be_visible()
    operator.get_by_role("button", name="End maintenance").click()
    expect(operator.get_by_role("status")).to_have_text("Maintenance is off.")
