from playwright.sync_api import expect

from tests.browser.axe import assert_accessible
from tests.browser.qr import scan

SHARE_SHEET = "navigator.share = async (data) => { window.shared = data.url; };"


def test_invitation_goes_by_share_sheet_and_qr_code_and_opening_it_takes_no_seat(new_player):
    host, guest = new_player(phone=True), new_player()
    host.page.add_init_script(SHARE_SHEET)
    link = host.host()
    host.sees("This link works on this computer only.")
    host.press("Copy")
    host.sees("Link copied.")
    host.press("Share")
    assert host.page.evaluate("shared") == link
    assert_accessible(host.page)
    host.page.emulate_media(color_scheme="dark")
    host.press("Scan to join")
    assert scan(host) == link

    guest.page.goto(link)
    guest.waits_for("You are invited")
    assert_accessible(guest.page)
    guest.join(f" {link[-6:].lower()} ", "Gull")
    expect(host.page).to_have_title("Gull is here · Fleetfire")
    expect(host.page.get_by_role("dialog")).to_have_count(0)

    # An open table would save its seat again.
    guest.visit()
    guest.page.evaluate("localStorage.clear()")
    guest.page.goto(link)
    guest.waits_for("This room is full")
