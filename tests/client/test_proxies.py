import os

import pytest

from pencilpit_client import Unreachable
from pencilpit_client.proxies import proxy_for

A, B = "http://a.test:3128", "http://b.test:8080"
BOTH = {"HTTP_PROXY": A, "HTTPS_PROXY": B}
CHOICES = [
    ("http://pit.test", {}, None),
    ("http://pit.test", BOTH, A),
    ("https://pit.test", BOTH, B),
    ("https://pit.test", {"HTTP_PROXY": A}, None),
    ("https://pit.test", {"ALL_PROXY": A}, A),
    ("http://pit.test", {"HTTP_PROXY": A, "http_proxy": B}, B),
    ("http://pit.test", {"http_proxy": "", "HTTP_PROXY": " ada:pw@a.test:3128/ "}, A),
    *((f"http://{host}:8000", BOTH, None) for host in ("127.0.0.1", "127.0.0.2", "0.0.0.0")),
    *((f"http://{host}:8000", BOTH, None) for host in ("[::1]", "LocalHost", "pit.localhost")),
    ("http://notlocalhost", BOTH, A),
    *(
        (url, BOTH | {"NO_PROXY": exempt}, expected)
        for url, exempt, expected in [
            ("http://pit.test", "*", None),
            ("http://pit.test", "other.test, PIT.test", None),
            ("http://a.pit.test", "pit.test", None),
            ("http://pit.test", ".pit.test", None),
            ("http://a.pit.test.", "*.pit.test", None),
            ("http://spit.test", "pit.test,,", A),
            ("http://pit.test:8000", "pit.test:8000", None),
            ("http://pit.test", "pit.test:8000", A),
            ("https://pit.test", "pit.test:443", None),
            ("http://192.0.2.7", "192.0.2.0/24", None),
            ("http://192.0.2.7", "192.0.2.70 198.51.100.0/24 ::/0", A),
            ("http://[2001:db8::1]", "2001:db8::/32", None),
            ("http://[2001:db8::1]:8000", "[2001:db8::1]:8000", None),
        ]
    ),
]


@pytest.mark.parametrize(("url", "variables", "expected"), CHOICES)
def test_the_variables_choose_the_proxy(monkeypatch, url, variables, expected):
    monkeypatch.setattr(os, "environ", dict(variables))
    proxy = proxy_for(url)
    assert (proxy and proxy.url) == expected


@pytest.mark.parametrize("value", ["socks5://ada:secret@a.test:1080", "http://a.test:port"])
def test_a_proxy_that_cannot_be_used_is_named_and_not_passed_by(monkeypatch, value):
    monkeypatch.setattr(os, "environ", {"ALL_PROXY": value})
    with pytest.raises(Unreachable, match=r"ALL_PROXY must be .* add pit\.test to NO_PROXY"):
        proxy_for("http://pit.test")
    assert proxy_for("http://127.0.0.1:8000") is None
