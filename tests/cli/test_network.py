from types import SimpleNamespace

import pytest

from fleetfire_cli.errors import CommandError
from fleetfire_cli.network import in_container, lan_url, likeliest_address, listen, local_url
from fleetfire_cli.roles import _welcome


def bound_to(*address):
    return SimpleNamespace(getsockname=lambda: address)


@pytest.mark.parametrize(
    ("interfaces", "expected"),
    [
        ({"lo": "127.0.0.1", "docker0": "172.17.0.1", "wlp3s0": "192.168.1.20"}, "192.168.1.20"),
        ({"utun3": "10.8.0.2", "en5": "169.254.3.4", "en0": "10.0.0.9"}, "10.0.0.9"),
        ({"eth0": "100.64.0.3", "eth1": "10.0.0.9"}, "10.0.0.9"),
        ({"lo": "127.0.0.1", "tailscale0": "100.64.0.3"}, "100.64.0.3"),
        ({"lo": "127.0.0.1"}, None),
    ],
)
def test_friend_is_given_the_address_on_the_real_network(interfaces, expected):
    assert likeliest_address(interfaces.items()) == expected


def test_listener_on_every_address_has_a_local_url_and_one_for_friends(monkeypatch):
    ips = [SimpleNamespace(ip=("fe80::1", 0, 2)), SimpleNamespace(ip="192.168.1.20")]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: [SimpleNamespace(nice_name="wlan0", ips=ips)])
    monkeypatch.setattr("fleetfire_cli.network.in_container", lambda: False)
    listener = bound_to("0.0.0.0", 8080)
    assert (local_url(listener), lan_url(listener)) == ("http://127.0.0.1:8080", "http://192.168.1.20:8080")


@pytest.mark.parametrize("variable", ["container", "KUBERNETES_SERVICE_HOST"])
def test_container_does_not_offer_friends_its_own_address(monkeypatch, variable):
    ips = [SimpleNamespace(ip="172.17.0.2")]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: [SimpleNamespace(nice_name="eth0", ips=ips)])
    monkeypatch.setenv(variable, "set")
    listener = bound_to("0.0.0.0", 8080)
    assert lan_url(listener) is None
    assert "Set FLEETFIRE_PUBLIC_URL" in _welcome(listener, None)


@pytest.mark.parametrize(
    ("docker", "peer", "expected"), [(True, "7", True), (True, "2", False), (False, "7", False)]
)
def test_docker_counts_only_with_a_network_of_its_own(monkeypatch, tmp_path, docker, peer, expected):
    monkeypatch.setattr("os.environ", {})
    eth0 = tmp_path / "sys/class/net/eth0"
    eth0.mkdir(parents=True)
    (eth0 / "ifindex").write_text("2")
    (eth0 / "iflink").write_text(peer)
    if docker:
        (tmp_path / ".dockerenv").touch()
    assert in_container(tmp_path) == expected


def test_listener_on_one_address_is_reached_there():
    listener = bound_to("fd00::7", 8080, 0, 0)
    assert local_url(listener) == lan_url(listener) == "http://[fd00::7]:8080"


def test_loopback_listener_has_no_url_for_friends():
    with listen("localhost", 0) as listener:
        assert local_url(listener) == f"http://127.0.0.1:{listener.getsockname()[1]}"
        assert lan_url(listener) is None


def test_host_that_cannot_be_an_address_is_refused_by_name():
    with pytest.raises(CommandError, match=r"Cannot listen on '127\.\.1'\. Set FLEETFIRE_HOST to"):
        listen("127..1", 0, host_name="FLEETFIRE_HOST")
