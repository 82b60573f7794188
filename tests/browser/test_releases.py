"""Gateways of two releases behind one nginx. Each lacks the other's hashed files."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

import fleetfire_gateway
from devtools import RAISED_LIMITS, Fleetfire, Nginx
from tests.browser.player import LAN_HOST
from tests.browser.rival import face_rival, trade_shots


class Balancer(Nginx):
    """Can deal the unluckiest hand: the page from one gateway, and its files from another."""

    assets_from = None

    def serve(self, *gateways, assets_from=None):
        self.gateways, self.assets_from = gateways, assets_from
        self.restart()

    def _config(self):
        assets = f"location /assets/ {{ proxy_pass {self.assets_from.url}; }}" if self.assets_from else ""
        return super()._config().replace("location / {", f"{assets} location / {{")


@pytest.fixture(scope="module")
def newer(cluster, tmp_path_factory):
    """A copy of the gateway's package, whose script and styles have other names."""
    folder = tmp_path_factory.mktemp("release")
    static = shutil.copytree(Path(fleetfire_gateway.__file__).parent, folder / "fleetfire_gateway") / "static"
    for file in [static / "index.html", *static.glob("assets/*.js"), *static.glob("assets/*.css")]:
        text = re.sub(
            r"\b(index|review|tournament)-(?=[\w-]{8}\.)", r"newer-\1-", file.read_text(encoding="utf-8")
        )
        file.unlink()
        renamed = file if file.suffix == ".html" else file.with_name(f"newer-{file.name}")
        renamed.write_text(text, encoding="utf-8")
    gateway = Fleetfire("gateway", name="newer", nats=cluster.nats_urls, settings=RAISED_LIMITS)
    gateway.env = {"PYTHONPATH": str(folder)}
    with gateway:
        yield gateway


@pytest.fixture
def older(cluster):
    return cluster.gateways[0]


@pytest.fixture
def balancer(older):
    with Balancer([older]) as running:
        yield running


def is_on_newer(player):
    return player.page.locator("script[src*='assets/newer-']").count() > 0


def test_first_visit_gets_its_files_though_the_first_gateway_lacks_them(new_player, balancer, older, newer):
    balancer.serve(newer, assets_from=older)
    player = new_player(url=balancer.url)
    player.visit()
    assert any("status of 404" in error for error in player.errors)
    expect(player.headline).to_have_count(0)

    balancer.serve(older, newer)
    player.waits_for("Fleetfire")
    expect(player.headline).to_have_css("font-weight", "800")
    assert is_on_newer(player)
    player.page.close()
    # The page goes on asking while nginx restarts.
    for error in ("status of 404", "Refused to apply style", "net::ERR_CONNECTION_"):
        player.forgive(error)


def test_running_game_outlasts_a_rollout_and_a_reload_brings_the_release(new_player, balancer, older, newer):
    player = new_player(url=balancer.url)
    player.face_computer()
    player.page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    player.press("Ready")
    fleet = player.ships()
    player.fire("A1")

    balancer.serve(newer, assets_from=older)
    player.page.reload()
    player.fire("A2")
    assert not is_on_newer(player)

    balancer.serve(newer)
    other_tab = new_player(url=balancer.url, beside=player)
    other_tab.visit()
    other_tab.waits_for("Fleetfire")
    other_tab.page.close()
    player.fire("A3")
    assert not is_on_newer(player)

    # On a busy machine the new files may come too late for one visit, which keeps them for the next.
    player.page.wait_for_function("() => navigator.locks.query().then(({ held }) => held.length === 0)")
    balancer.stop()
    player.page.reload()
    assert is_on_newer(player)
    balancer.start()
    player.fire("A4")
    assert player.ships() == fleet
    for error in ("WebSocket connection to", "net::ERR_"):
        player.forgive(error)
        other_tab.forgive(error)


def test_replay_opens_after_a_release_where_no_worker_has_kept_it(new_player, new_rival, balancer, newer):
    player = new_player(url=balancer.url.replace("127.0.0.1", LAN_HOST))
    rival = face_rival(player, new_rival)
    trade_shots(player, rival, ["HIT", "SUNK"], targets=["E5"])
    player.waits_for("You win!")
    balancer.serve(newer)
    player.page.get_by_role("link", name="Replay").click()
    player.sees("Move 0 of 3")
    assert is_on_newer(player)
    rival.command("REMATCH")
    player.sees("Gull wants a rematch.")
    for error in ("status of 404", "Refused to apply style", "WebSocket connection to", "net::ERR_"):
        player.forgive(error)


def test_first_load_is_small_and_hashed_files_are_cached_for_good(player, older):
    static = Path(fleetfire_gateway.__file__).parent / "static"
    names = [path.relative_to(static).as_posix() for path in static.rglob("[!.]*") if path.is_file()]
    # Only installing fetches the large icon.
    names.remove("icon-512.png")
    sent = 0
    for name in [*names, "api/v2/games", "api/v2/config"]:
        headers = player.page.request.get(f"{older.url}/{name}").headers
        is_later = re.match(r"assets/(review|tournament|rules-form|qr-drawing)-", name)
        sent += 0 if is_later else int(headers["content-length"])
        lasting = headers["cache-control"] == "public, max-age=31536000, immutable"
        assert lasting == name.startswith("assets/"), name
    assert sent <= 100_000
    page = (static / "index.html").read_text(encoding="utf-8")
    assert [name for name in names if name.startswith("assets/") and name not in page] == []

    missing = player.page.request.get(f"{older.url}/assets/index-gone.js")
    assert (missing.status, missing.headers["cache-control"]) == (404, "no-store")
