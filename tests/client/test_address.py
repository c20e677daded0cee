import pytest

from pencilpit_client import Unreachable
from pencilpit_client.address import Address, redirected_url

BEARER = {"Authorization": "Bearer t"}


@pytest.mark.parametrize(
    ("url", "new"),
    [
        ("http://pit.test", "https://pit.test"),
        ("http://pit.test:8000", "https://PIT.test:8443"),
        ("https://pit.test", "https://pit.test:443/games"),
    ],
)
def test_a_token_follows_the_server_to_https_or_to_another_path(url, new):
    address = Address(url)
    assert address.headers(address.follow(url, 301, new, is_public=False), "t") == BEARER
    assert (address.given, address.current) == (url, new)


@pytest.mark.parametrize(
    ("url", "new"),
    [
        ("http://pit.test", "https://other.test"),
        ("https://pit.test", "https://www.pit.test"),
        ("https://pit.test", "https://pit.test:8443"),
        ("http://pit.test:8000", "http://pit.test:8001"),
        ("https://pit.test", "http://pit.test"),
    ],
)
def test_only_a_public_request_follows_elsewhere_and_it_takes_no_password_along(url, new):
    address = Address(url.replace("//", "//ada:secret@"))
    with pytest.raises(Unreachable, match=f"redirects to {new}, and a token does not follow"):
        address.follow(url, 308, new, is_public=False)
    assert address.headers(address.follow(url, 308, new, is_public=True), None) == {}
    assert address.current == url


def test_a_temporary_redirect_is_remembered_only_if_it_is_to_https():
    address = Address("http://pit.test")
    address.follow("http://pit.test", 307, "http://pit.test/spare", is_public=False)
    assert address.current == "http://pit.test"
    address.follow("http://pit.test", 307, "https://pit.test", is_public=False)
    assert address.current == "https://pit.test"


@pytest.mark.parametrize(
    ("location", "expected"),
    [
        ("https://pit.test/v1/players/a%20b?wait=1", "https://pit.test"),
        ("/new/v1/players/a b", "http://pit.test/new"),
        ("//pit.test@other.test/v1/players/a%20b", "http://other.test"),
        ("/sign-in?next=/v1/players/a%20b", None),
        ("ftp://pit.test/v1/players/a%20b", None),
        ("http://[", None),
    ],
)
def test_a_location_gives_the_servers_new_address(location, expected):
    assert redirected_url("http://pit.test/old", "/v1/players/a%20b", location) == expected


@pytest.mark.parametrize("url", ["ftp://ada:secret@pit.test", "ada:secret/x@pit.test", "a..b", ""])
def test_what_is_no_address_is_refused_without_showing_a_password(url):
    with pytest.raises(Unreachable, match="is not a server's address") as refusal:
        Address(url)
    assert "secret" not in str(refusal.value)
