from ipaddress import ip_network

import pytest

from pencilpit.api.http.addresses import Proxies, origin

PROXIES = Proxies([ip_network("10.0.0.0/8"), ip_network("::1")])


@pytest.mark.parametrize(
    ("lines", "client"),
    [
        (["192.0.2.7"], "192.0.2.7"),
        (["198.51.100.1, 192.0.2.7"], "192.0.2.7"),
        (["198.51.100.1,192.0.2.7 , 10.0.0.2"], "192.0.2.7"),
        (["198.51.100.1", "192.0.2.7", "10.0.0.2"], "192.0.2.7"),
        (["192.0.2.7:4711"], "192.0.2.7"),
        (["[2001:DB8::7]:4711"], "2001:db8::7"),
        (["::ffff:192.0.2.7"], "192.0.2.7"),
        (["10.0.0.3, 10.0.0.2"], "10.0.0.3"),
        (["198.51.100.1, unknown"], "10.0.0.1"),
        ([], "10.0.0.1"),
    ],
)
def test_the_client_is_the_last_hop_that_is_not_a_trusted_proxy(lines, client):
    headers = [(b"x-forwarded-for", line.encode()) for line in lines]
    assert PROXIES.client("10.0.0.1", headers) == client


def test_only_the_listed_peers_are_proxies():
    peers = ["10.1.2.3", "::ffff:10.1.2.3", "::1", "127.0.0.1", ""]
    assert [PROXIES.include(peer) for peer in peers] == [True, True, True, False, False]


def test_ipv6_addresses_count_by_their_first_64_bits():
    assert origin("2001:db8:0:1::1") == origin("2001:db8:0:1:ffff::2") != origin("2001:db8:0:2::1")
    assert origin("192.0.2.1") != origin("192.0.2.2")
