import subprocess

import pytest

from scripts import programs
from scripts.programs import OLDER_NATS, SHIPPED_NATS, Missing, Program, ensure

BROWSER = Program(names=("chromium", "chrome"), package="chromium", advice="a browser")


@pytest.fixture(autouse=True)
def install(tmp_path, monkeypatch):
    """A system with no programs and no apt, and a way to put a script on its PATH."""
    monkeypatch.setattr(programs, "TOOLS", tmp_path / "tools")
    monkeypatch.setattr(programs, "SEARCH_PATH", f"{tmp_path}/tools:{tmp_path}")
    monkeypatch.setattr(programs, "distribution", lambda: None)

    def install(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
        return str(tmp_path / name)

    return install


def test_missing_program_is_named_where_there_is_no_apt():
    with pytest.raises(Missing, match="The tests need a browser"):
        ensure((BROWSER,))


def test_snap_is_passed_over_for_a_program_of_another_name(install):
    install("chromium", "exec /snap/bin/chromium")
    install("chrome", 'echo chrome "$@"')
    ensure((BROWSER,))
    assert subprocess.check_output([programs.TOOLS / "chromium", "--version"]) == b"chrome --version\n"


@pytest.mark.parametrize(
    ("version", "series"),
    [("2.9.10", ["2.9"]), ("2.10.7", []), ("2.10.27", ["2.10"]), ("2.12.3", []), ("2.16.0", ["2.15"])],
)
def test_nats_versions_compare_as_numbers(install, version, series):
    program = install("nats-server", f"echo nats-server: v{version}")
    assert [nats.series for nats in (SHIPPED_NATS, *OLDER_NATS) if nats.fits(program)] == series


def test_without_apt_the_shipped_nats_is_needed_and_older_ones_are_named(install, capsys):
    install("nats-server", "echo nats-server: v2.10.27")
    with pytest.raises(Missing, match=r"need nats-server 2\.15 or later"):
        programs.ensure_nats_series()
    install("nats-server-2.15", "echo nats-server: v2.15.1")
    programs.ensure_nats_series()
    assert subprocess.check_output([programs.TOOLS / "nats-server-2.10"]) == b"nats-server: v2.10.27\n"
    [line] = capsys.readouterr().out.splitlines()
    assert line.endswith("as nats-server-2.9.")
