import pytest

from fleetfire_cli.configuration import configure
from fleetfire_cli.errors import CommandError


def test_flag_wins_over_its_variable_and_an_absent_flag_does_not(monkeypatch):
    monkeypatch.setenv("FLEETFIRE_PORT", "not even a number")
    monkeypatch.setenv("FLEETFIRE_OPS_PORT", "2")
    config = configure(port="1", ops_port=None)
    assert (config.settings.port, config.settings.ops_port) == (1, 2)
    assert (config.spelling("port"), config.spelling("ops_port")) == ("--port", "FLEETFIRE_OPS_PORT")


@pytest.mark.parametrize(
    ("name", "text", "advice"),
    [
        ("--ops-port", "http", "should be a valid integer, not 'http'."),
        ("--port", "70000", "should be less than or equal to 65535, not '70000'."),
        ("--host", "", "should have at least 1 character, not ''."),
        ("--data", " ", "should name a folder, not ''."),
        ("Battleship__MaxRooms", "0", "should be greater than or equal to 1, not '0'."),
        ("fleetfire_drain_seconds", "5s", "should be a valid number, not '5s'."),
        ("FLEETFIRE_LOG_FORMAT", "a\x1b\nb", r"should be 'auto', 'console' or 'json', not 'a\x1b\nb'."),
        (
            "FLEETFIRE_TRUSTED_PROXIES",
            "10.0.0.0/8,nginx",
            "should be networks, separated by commas, such as 10.0.0.0/8,fd00::/8, not 'nginx'.",
        ),
        ("FLEETFIRE_NATS_CREDENTIALS_FILE", "secret", "should name a file that exists."),
        ("FLEETFIRE_NATS_CREDENTIALS_FILE", "secret" * 200, "should name a file that exists."),
        (
            "--nats",
            "nats://me:secret@host:port",
            "should be addresses, separated by commas, such as nats://localhost:4222.",
        ),
    ],
)
def test_bad_setting_is_named_as_the_user_spelt_it(monkeypatch, name, text, advice):
    flags = {}
    if name.startswith("--"):
        flags[name[2:].replace("-", "_")] = text
    else:
        monkeypatch.setenv(name, text)
    with pytest.raises(CommandError) as refusal:
        configure(**flags)
    assert str(refusal.value) == f"{name} {advice}"
