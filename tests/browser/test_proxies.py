"""What stands between the page and the gateway."""

import re

from playwright.sync_api import expect

from devtools import RAISED_LIMITS, Fleetfire, Nginx
from tests.browser.axe import assert_accessible


class WithoutUpgrade(Nginx):
    def _config(self):
        return re.sub(r"proxy_set_header (Upgrade|Connection) .*", "", super()._config())


def test_page_and_log_name_websockets_behind_a_proxy_that_drops_them(new_player, cluster):
    with Fleetfire("gateway", nats=cluster.nats_urls, settings=RAISED_LIMITS) as gateway:
        with WithoutUpgrade([gateway]) as proxy:
            player = new_player(url=proxy.url)
            player.visit("/computer/classic/easy")
            player.sees("The server answers, but WebSockets do not get through to it.")
            player.page.close()
        assert gateway.log.count("a proxy is not passing WebSockets on") == 1
    player.forgive("Unexpected response code: 400")


class WithPassword(Nginx):
    def _config(self):
        (self.directory / "users").write_text("heron:{PLAIN}sesame\n")
        return (
            super()
            ._config()
            .replace("location / {", "location / { auth_basic Club; auth_basic_user_file users;")
        )


class WithCookie(Nginx):
    def _config(self):
        form = 'default_type text/html; return 200 "<h1>Who goes there?</h1>";'
        guard = "if ($cookie_member != yes) { return 302 /login; }"
        return (
            super()._config().replace("location / {", f"location = /login {{ {form} }} location / {{ {guard}")
        )


def assert_installable(page):
    page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    found = page.context.new_cdp_session(page).send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {error["errorId"] for error in found} <= {"in-incognito"}


def test_games_and_replays_open_behind_a_password(new_player, cluster):
    with WithPassword(cluster.gateways) as proxy:
        player = new_player(url=proxy.url)
        # Like one that is typed at the prompt, it stays with the browser. Playwright's own would not.
        player.page.goto(proxy.url.replace("//", "//heron:sesame@"))
        player.page.get_by_role("button", name="Easy").click()
        player.waits_for("Place your fleet")
        player.page.goto(proxy.url + player.page.evaluate("location.pathname"))
        assert_installable(player.page)
        player.press("This game")
        with player.page.expect_download():
            player.press("Download replay")
        player.visit()
        expect(player.games).to_contain_text("Your turn")
        player.page.close()


def test_login_that_has_run_out_is_named_and_spoils_nothing(new_player, cluster):
    with WithCookie(cluster.gateways) as proxy:
        player = new_player(url=proxy.url, phone=True)
        page, cookie = player.page, {"name": "member", "value": "yes", "url": proxy.url}
        page.context.add_cookies([cookie])
        player.face_computer()
        assert_installable(page)
        # Only from its second load on does a page's worker serve it.
        page.reload()
        fleet, seat = player.ships(), page.url

        page.context.clear_cookies()
        # The worker answers with its copy, and then looks for a newer one. The last load runs what it kept.
        page.evaluate("fetch('recover.js').then(() => {})")
        page.get_by_role("link", name="Fleetfire menu").tap()
        player.sees("This site wants you to log in again.")
        assert_accessible(page)
        player.press("Log in")
        player.waits_for("Who goes there?")

        page.context.add_cookies([cookie])
        page.goto(seat)
        assert player.ships() == fleet
        page.close()
