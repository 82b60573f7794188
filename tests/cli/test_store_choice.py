"""Where `fleetfire serve` keeps its rooms, and what it says when it cannot."""

import pwd

import pytest

from fleetfire.server.broker.embedded import folder
from fleetfire_cli.configuration import configure
from fleetfire_cli.errors import CommandError
from fleetfire_cli.store_choice import open_store


@pytest.fixture
async def choose(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "share"))
    monkeypatch.setattr(folder, "_LOCK_SECONDS", 0)
    monkeypatch.chdir(tmp_path)
    stores = []

    def choose(**flags):
        stores.append(store := open_store(configure(**flags)))
        return store

    yield choose
    for store in stores:
        await store.broker.close()


def refusal(choose, **flags):
    with pytest.raises(CommandError) as error:
        choose(**flags)
    return str(error.value)


async def test_each_port_has_a_private_folder(choose, tmp_path):
    for port, flags in [("8080", {}), ("9000", {"port": "9000"})]:
        expected = tmp_path / "share" / "fleetfire" / port
        assert choose(**flags)[1:] == (str(expected), None)
        assert expected.stat().st_mode & 0o077 == (expected / "store.sqlite").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("flags", "place"),
    [({"memory": "true"}, "memory"), ({"port": "0"}, "memory"), ({"nats": "127.0.0.1"}, "nats")],
)
async def test_memory_nats_and_a_port_picked_by_chance_leave_no_file(choose, tmp_path, flags, place):
    assert choose(**flags)[1:] == (place, None)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("typed", ["~/my games?#é", "my games?#é/", " ./my games?#é "])
async def test_folder_is_taken_as_people_type_it(choose, tmp_path, monkeypatch, typed):
    monkeypatch.setenv("FLEETFIRE_MEMORY", "false")
    assert choose(data=typed, port="0").place == str(tmp_path / "my games?#é")
    assert (tmp_path / "my games?#é" / "store.sqlite").stat().st_size > 0


async def test_two_places_are_refused_by_the_names_that_the_user_gave(choose, monkeypatch):
    advice = "each say where to keep rooms. Give only one of them."
    assert refusal(choose, data="here", memory="true") == f"--data and --memory {advice}"
    monkeypatch.setenv("FLEETFIRE_NATS", "127.0.0.1")
    assert refusal(choose, data="here") == f"FLEETFIRE_NATS and --data {advice}"
    assert refusal(choose, memory="true") == f"FLEETFIRE_NATS and --memory {advice}"


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        ("file", "it is not a folder"),
        ("file/below", "not a directory"),
        ("taken", "another server is using it"),
    ],
)
async def test_chosen_folder_that_cannot_be_used_is_an_error(choose, tmp_path, data, reason):
    (tmp_path / "file").touch()
    choose(data="taken")
    assert refusal(choose, data=data) == (
        f"Rooms cannot be kept in {tmp_path / data}: {reason}. Choose another folder with --data."
    )


async def test_default_folder_that_cannot_be_used_gives_memory_and_a_warning(choose, tmp_path, monkeypatch):
    def warning():
        store = choose()
        assert store.place == "memory" and "They are in memory" in store.warning
        return store.warning

    choose()
    assert "another server is using it" in warning()
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "file"))
    assert "not a directory" in warning()
    monkeypatch.delenv("XDG_DATA_HOME")
    monkeypatch.delenv("HOME")
    monkeypatch.setattr(pwd, "getpwuid", {}.__getitem__)
    assert "no home folder" in warning()


async def test_damaged_store_is_an_error_even_in_the_default_folder(choose, tmp_path):
    file = tmp_path / "share" / "fleetfire" / "8080" / "store.sqlite"
    file.parent.mkdir(parents=True)
    file.write_text("Dear diary" * 99)
    assert refusal(choose).startswith(f"{file} is damaged")
