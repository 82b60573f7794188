from pathlib import Path

import pytest

from fleetfire_cli.arena.entrants import enter
from fleetfire_cli.arena.replays import ReplayFolder
from fleetfire_cli.bots.source import read_source
from fleetfire_cli.errors import CommandError
from fleetfire_cli.seat_file import SeatFile


def test_tilde_is_a_home_only_where_there_is_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "~bot.py").write_text("pass")

    assert read_source(Path("~bot.py")) == read_source(Path("~/~bot.py")) == (tmp_path / "~bot.py", "pass")
    assert SeatFile(Path("~seat.json")).saved is None
    ReplayFolder(Path("~replays"))
    assert (tmp_path / "~replays").is_dir()


def test_word_too_long_for_a_file_is_explained():
    with pytest.raises(CommandError, match="neither a file nor a level"):
        enter(["x" * 300, "easy"], move_seconds=1, show_output=False)
