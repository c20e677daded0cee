"""Both SDKs, where the only way out is a forward proxy."""

import pytest

from tests.reach.forward_proxy import forward_proxy
from tests.reach.nginx import NAME
from tests.servers import reserve_port


@pytest.fixture
def proxy():
    with forward_proxy() as running:
        yield running


def remote(url, name=NAME):
    return url.replace("localhost", name)


def test_a_bot_plays_over_http(user, front, proxy):
    url = remote(f"{front.http}/open")
    assert user.does("play", url, HTTP_PROXY=proxy.url) == "rules"
    assert all(each.split()[1].startswith(url) for each in proxy.requests)
    assert any("/legal-moves" in each for each in proxy.requests)


def test_a_bot_plays_in_a_tunnel_after_a_redirect_to_https(user, front, proxy):
    variables = {"http_proxy": proxy.url, "HTTPS_PROXY": proxy.url}
    assert user.does("play", remote(front.http), **variables) == "rules"
    assert f"CONNECT {remote(front.https).removeprefix('https://')}" in proxy.requests


def test_the_certificate_is_checked_in_a_tunnel(user, front, proxy):
    told = user.fails("watch", remote(front.https, "other.test"), HTTPS_PROXY=proxy.url)
    assert "The certificate of https://other.test" in told


def test_a_server_on_this_machine_is_reached_directly(user, server, front, proxy):
    for url in (server.url, front.https):
        assert user.does("play", url, HTTP_PROXY=proxy.url, ALL_PROXY=proxy.url) == "rules"
    assert not proxy.requests


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_proxy_that_refuses_or_is_not_there_is_named(user, front, proxy, scheme):
    url = remote(getattr(front, scheme))
    told = user.fails("watch", url, ALL_PROXY=f"bob:wrong@{proxy.address}")
    assert f"The proxy http://{proxy.address} wants a user and a password" in told
    with reserve_port() as held:
        address = f"127.0.0.1:{held.getsockname()[1]}"
        told = user.fails("watch", url, ALL_PROXY=f"bob:wrong@{address}")
    assert f"No proxy answers at http://{address}; check ALL_PROXY" in told
