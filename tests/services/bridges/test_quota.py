import pytest

from fleetfire_bridges.quota import Quota


@pytest.mark.parametrize(
    ("first", "second", "is_one_client"),
    [
        ("2001:db8::1", "2001:db8::ffff:2", True),
        ("2001:db8::1", "2001:db8:0:1::1", False),
        ("fe80::1%eth0", "fe80::2%eth0", True),
        ("192.0.2.1", "::ffff:192.0.2.1", True),
        ("::ffff:192.0.2.1", "::ffff:192.0.2.2", False),
    ],
)
def test_client_is_an_ipv4_address_or_an_ipv6_network(first, second, is_one_client):
    quota = Quota(in_all=2, per_address=1)
    assert quota.take(first)
    assert quota.take(second) != is_one_client
    quota.give_back(first)
    assert quota.take(first)
