import pytest

from fleetfire import Refused, Server
from fleetfire.client.address import parse_address, room_code_in


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("localhost:8080", "http://localhost:8080"),
        (" HTTPS://Example.org/play/ \n", "https://example.org/play"),
        ("wss://example.org", "https://example.org"),
        ("http://[::1]:8080/", "http://[::1]:8080"),
        ("https://example.org/play/join/abc234?from=chat#top", "https://example.org/play"),
        ("example.org/?x=1", "http://example.org"),
    ],
)
def test_addresses_are_read_as_people_type_them(typed, url):
    assert Server(typed).url == url


@pytest.mark.parametrize(
    "typed", ["", "http://", "ftp://example.org", "host:port", "host:99999", "a b", "http://[", "me:pw@host"]
)
def test_a_bad_address_is_refused_with_an_example(typed):
    with pytest.raises(Refused, match="looks like localhost:8080"):
        Server(typed)


@pytest.mark.parametrize(
    "typed", [" abc234 ", "https://example.org/play/join/ABC234/", "host/join/abc234?x=1"]
)
def test_a_code_is_found_in_a_code_or_a_link(typed):
    assert room_code_in(typed) == "ABC234"


@pytest.mark.parametrize("typed", ["", "ABC23", "ABC10O", "../games", "https://example.org/join/"])
def test_a_bad_code_is_refused(typed):
    with pytest.raises(Refused, match="6 letters and digits"):
        room_code_in(typed)


def test_sockets_keep_the_sub_path_and_the_encryption():
    address = parse_address("https://example.org/play")
    assert address.socket_url("ABC234") == "wss://example.org/play/ws/v2/rooms/ABC234"


def test_only_loopback_passes_by_a_proxy_unasked():
    hosts = ["localhost", "127.0.0.1", "[::1]", "example.org"]
    assert [parse_address(host).direct for host in hosts] == [True, True, True, False]
