import json
import os

import pytest

from scripts import build_web


@pytest.fixture
def web(tmp_path, monkeypatch):
    (tmp_path / "node_modules").mkdir()
    monkeypatch.setattr(build_web, "WEB", tmp_path)
    return tmp_path


def write_versions(path, **packages):
    path.write_text(json.dumps({"packages": packages}))


def test_only_a_change_to_the_sources_calls_for_a_new_build(web):
    (web / "main.ts").write_text("one")
    built_from = build_web.fingerprint()

    os.utime(web / "main.ts", (0, 0))
    (web / "node_modules/cache").write_text("anything")
    assert build_web.fingerprint() == built_from

    (web / "main.ts").write_text("two")
    assert build_web.fingerprint() != built_from


def test_packages_are_installed_again_when_they_differ_from_the_lock(web):
    installed = web / "node_modules/.package-lock.json"
    other_system = {"version": "1", "optional": True}
    write_versions(web / "package-lock.json", preact={"version": "10"}, fsevents=other_system)
    assert not build_web.packages_match_lock()

    write_versions(installed, preact={"version": "9"})
    assert not build_web.packages_match_lock()

    write_versions(installed, preact={"version": "10"})
    assert build_web.packages_match_lock()
