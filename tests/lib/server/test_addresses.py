from ipaddress import ip_network

import pytest

from fleetfire.server.addresses import client_address, client_key

PROXIES = [ip_network("10.0.0.0/8"), ip_network("fd00::/8")]


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "client"),
    [
        ("203.0.113.7", ["198.51.100.1"], "203.0.113.7"),
        ("10.0.0.1", [], "10.0.0.1"),
        ("10.0.0.1", ["203.0.113.7"], "203.0.113.7"),
        ("10.0.0.1", ["198.51.100.1, 203.0.113.7, 10.0.0.2"], "203.0.113.7"),
        ("10.0.0.1", ["198.51.100.1", "203.0.113.7"], "203.0.113.7"),
        ("10.0.0.1", ["198.51.100.1, unknown"], "10.0.0.1"),
        ("10.0.0.1", ["203.0.113.7:4711"], "203.0.113.7"),
        ("fd00::1", ["[2001:db8::7]:4711"], "2001:db8::7"),
        ("::ffff:10.0.0.1", ["::ffff:203.0.113.7"], "203.0.113.7"),
    ],
)
def test_client_is_the_rightmost_address_outside_the_trusted_proxies(peer, forwarded_for, client):
    assert str(client_address(peer, forwarded_for, PROXIES)) == client


def test_an_ipv6_network_of_64_bits_is_one_client():
    assert client_key("2001:db8::1", []) == client_key("2001:db8::ffff:1", [])
    assert client_key("2001:db8::1", []) != client_key("2001:db8:0:1::1", [])
    assert client_key("203.0.113.7", []) != client_key("203.0.113.8", [])


def test_unlimited_networks_are_not_counted():
    assert client_key("10.1.2.3", PROXIES) is None
