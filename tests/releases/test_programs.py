"""The first promise: a program written against a release keeps working. `make test-releases` runs these."""

import re
from pathlib import Path

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from devtools import RAISED_LIMITS, Fleetfire, NatsNode
from devtools.releases import TODAY
from tests.releases.endings import assert_plays_every_game
from tests.releases.running import run

pytestmark = [pytest.mark.releases, pytest.mark.timeout(600)]


def metric_names(service):
    """Each metric with its type, and each of its series with the names of its labels."""
    names = set()
    for family in text_string_to_metric_families(service.metrics()):
        names.add((family.name, family.type))
        names.update((sample.name, *sorted(sample.labels)) for sample in family.samples)
    return names


def metrics_after_playing(client, server, games, directory):
    with NatsNode(directory=directory) as nats:
        serve = Fleetfire("serve", nats=nats.urls, settings=RAISED_LIMITS, directory=directory)
        bridge = Fleetfire("bridge line", server=serve.url, directory=directory)
        with serve.use_python(server.python), bridge.use_python(server.python):
            assert_plays_every_game(client, serve.url, serve.url, games)
            return metric_names(serve) | metric_names(bridge)


def test_each_client_plays_every_game_on_the_other_server_and_no_metric_is_lost(release, games, tmp_path):
    old = metrics_after_playing(TODAY, release, games, tmp_path / "old")
    new = metrics_after_playing(release, TODAY, games, tmp_path / "new")
    assert {("fleetfire_rooms_opened_total", "game"), ("fleetfire_bridge_games", "gauge")} <= old
    assert old - new == set()


def test_released_client_lists_its_own_games_and_is_told_to_update_at_a_storm(release, games, tmp_path):
    with Fleetfire("serve", directory=tmp_path) as serve:
        features = {"Fleetfire-Features": "wind"}
        opened = httpx.post(
            f"{serve.url}/api/v2/rooms", json={"game": "storm"}, headers=features, trust_env=False
        )
        told = run(release, "join_room.py", serve.url, opened.json()["roomCode"])
    assert told["games"] == list(games)
    assert "Update Fleetfire to play this game" in told["refusal"]


def test_local_server_still_runs_and_offers_every_game(games):
    assert len(games) >= 5
    assert set(games) <= set(run(TODAY, "list_games.py"))


def test_every_public_name_setting_and_flag_still_exists(release):
    old, new = run(release, "list_names.py"), run(TODAY, "list_names.py")
    assert Path(old["home"]).is_relative_to(release.python.parents[1])
    assert Path(new["home"]).is_relative_to(TODAY.source / "lib")

    # A member or an argument is public if the release's manual names it.
    (manual,) = (release.source / "docs").rglob("python.md")
    words = set(re.findall(r"\w+", manual.read_text()))
    public = [path for path in old["python"] if {*path[0].split("."), path[-1]} <= words]
    assert ["Server.create", "optional", "rules"] in public
    assert [path for path in public if path not in new["python"]] == []

    assert "max_rooms" in old["settings"]
    assert set(old["settings"]) - set(new["settings"]) == set()
    assert "fleetfire serve --port" in old["flags"]
    assert set(old["flags"]) - set(new["flags"]) == set()
