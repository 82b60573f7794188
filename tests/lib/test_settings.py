import os
import re
from ipaddress import ip_network
from pathlib import Path

import pytest
from pydantic import ValidationError

from fleetfire.settings import LEGACY_FIELDS, Settings

DOCS = Path(__file__).parents[2] / "docs/reference/settings.md"


@pytest.fixture(autouse=True)
def settings_from(monkeypatch):
    for name in list(os.environ):
        if name.upper().startswith(("FLEETFIRE_", "BATTLESHIP__")):
            monkeypatch.delenv(name)

    def read(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return Settings()

    return read


def test_docs_list_every_setting_with_its_default_and_older_spelling():
    rows = re.findall(r"^\| `([A-Z_]+)`( †)? \| (\S+) \|", DOCS.read_text(encoding="utf-8"), re.MULTILINE)
    words = {None: "unset", (): "none"}

    assert sorted((name.lower(), bool(older), default) for name, older, default in rows) == sorted(
        (name, name in LEGACY_FIELDS, words.get(field.default, str(field.default)))
        for name, field in Settings.model_fields.items()
    )


@pytest.mark.parametrize(
    ("variable", "field"),
    [
        ("Battleship__MaxRooms", "max_rooms"),
        ("Battleship__RoomCodeAttempts", "room_code_attempts"),
        ("Battleship__CreateRoomPermitsPerMinute", "create_room_permits_per_minute"),
        ("Battleship__ConnectPermitsPerMinute", "connect_permits_per_minute"),
        ("Battleship__KeepAliveSeconds", "keep_alive_seconds"),
        ("Battleship__SendTimeoutSeconds", "send_timeout_seconds"),
        ("Battleship__MessagesPerSecond", "messages_per_second"),
        ("Battleship__MessageBurst", "message_burst"),
        ("Battleship__ReaperIntervalSeconds", "reaper_interval_seconds"),
        ("Battleship__RoomIdleTimeoutSeconds", "room_idle_timeout_seconds"),
        ("Battleship__RoomMaxLifetimeMinutes", "room_max_lifetime_minutes"),
        ("BATTLESHIP__MAXROOMS", "max_rooms"),
    ],
)
def test_older_spelling_is_read(settings_from, variable, field):
    assert getattr(settings_from(**{variable: "7"}), field) == 7


def test_keyword_wins_over_variable_which_wins_over_older_spelling(settings_from):
    assert settings_from(Battleship__MaxRooms="1", FLEETFIRE_MAX_ROOMS="2").max_rooms == 2
    assert Settings(max_rooms=3).max_rooms == 3


def test_empty_variable_is_unset(settings_from):
    settings = settings_from(FLEETFIRE_MAX_ROOMS="", Battleship__MaxRooms="9", FLEETFIRE_AI_SEED=" ")
    assert (settings.max_rooms, settings.ai_seed) == (9, None)


def test_variables_that_kubernetes_injects_change_nothing(settings_from):
    defaults = Settings()
    for service in ("FLEETFIRE", "FLEETFIRE_OPS", "FLEETFIRE_NATS", "FLEETFIRE_AI", "FLEETFIRE_SERVER"):
        injected = {
            f"{service}_PORT": "tcp://10.96.0.7:8080",
            f"{service}_PORT_8080_TCP": "tcp://10.96.0.7:8080",
            f"{service}_PORT_8080_TCP_PORT": "8080",
            f"{service}_SERVICE_HOST": "10.96.0.7",
            f"{service}_SERVICE_PORT": "8080",
        }
        assert settings_from(**injected) == defaults


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("KEEP_ALIVE_SECONDS", "0.25", 0.25),
        ("ROOM_MAX_LIFETIME_MINUTES", "0.5", 0.5),
        ("REPLAY_RETENTION_MINUTES", "0", 0),
        ("PORT", " 9000\n", 9000),
        ("LOG_LEVEL", "DEBUG", "debug"),
        ("PUBLIC_URL", "https://example.org/play/", "https://example.org/play"),
        ("PUBLIC_URL", "HTTP://example.org:81/", "http://example.org:81"),
        ("SERVER", "gateway:8080", "http://gateway:8080"),
        ("NATS", "one:4222, tls://two:4222,", ("nats://one:4222", "tls://two:4222")),
        ("TRUSTED_PROXIES", "10.1.2.3/8, ::1", (ip_network("10.0.0.0/8"), ip_network("::1/128"))),
        ("UNLIMITED_NETWORKS", "127.0.0.1", (ip_network("127.0.0.1/32"),)),
    ],
)
def test_value_is_read_as_people_write_it(settings_from, name, text, value):
    assert getattr(settings_from(**{f"FLEETFIRE_{name}": text}), name.lower()) == value


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("MAX_ROOMS", "0"),
        ("MAX_ROOMS", "1.5"),
        ("MAX_ROOMS", "9" * 30),
        ("KEEP_ALIVE_SECONDS", "0"),
        ("KEEP_ALIVE_SECONDS", "nan"),
        ("DRAIN_SECONDS", "inf"),
        ("PORT", "65536"),
        ("STREAM_REPLICAS", "6"),
        ("LOG_FORMAT", "xml"),
        ("PUBLIC_URL", "example.org"),
        ("PUBLIC_URL", "https://example.org/?room=1"),
        ("PUBLIC_URL", "https://me:secret@example.org"),
        ("PUBLIC_URL", "https://example.org:port"),
        ("NATS", "http://localhost:4222"),
        ("NATS_CA_FILE", "/no/such/file"),
        ("TRUSTED_PROXIES", "10.0.0.0/33"),
    ],
)
def test_bad_value_is_refused(settings_from, name, text):
    with pytest.raises(ValidationError) as refusal:
        settings_from(**{f"FLEETFIRE_{name}": text})
    assert {fault["loc"][0] for fault in refusal.value.errors()} == {name.lower()}


def test_secrets_are_kept_but_never_shown(settings_from):
    settings = settings_from(
        FLEETFIRE_NATS="nats://me:hunter1@localhost",
        FLEETFIRE_NATS_USER="hunter2",
        FLEETFIRE_NATS_PASSWORD="hunter3",
        FLEETFIRE_NATS_TOKEN="hunter4",
    )
    assert settings.nats_password.get_secret_value() == "hunter3"
    assert "hunter" not in f"{settings} {settings!r}"


def test_settings_cannot_change():
    with pytest.raises(ValidationError):
        Settings().max_rooms = 1
