"""The headers themselves. tests/web/test_cors.py has a browser judge them."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
from litestar.testing import TestClient

from pencilpit.api import app
from pencilpit.api.routes import players
from pencilpit.service.settings import Settings
from tests.api.play import NIM

SITE = "https://site.test"
ALLOW = "access-control-allow-origin"


def preflight(client, path, method, origin=SITE):
    asked = {"Access-Control-Request-Method": method, "Access-Control-Request-Headers": "x-a,x-b"}
    return client.options(path, headers={"Origin": origin, **asked})


def storeless(**settings):
    """The application alone, which is enough for preflights and for refusing a missing token."""
    return TestClient(app.create_app(SimpleNamespace(games={}, settings=Settings(**settings))))


@pytest.mark.parametrize("path", ["/v1/games", "/v1/openapi.json", f"{NIM}/turns", "/v1/nothing"])
def test_any_site_may_call_the_api_and_read_its_errors(server, path):
    asked = preflight(server.public, path, "GET")
    assert (asked.status_code, asked.headers[ALLOW]) == (204, "*")
    assert asked.headers["access-control-allow-headers"] == "x-a,x-b"
    reply = server.public.get(path, headers={"Origin": SITE})
    assert reply.headers[ALLOW] == "*"
    assert "Retry-After, X-Request-Id" in reply.headers["access-control-expose-headers"]
    assert "access-control-allow-credentials" not in reply.headers


@pytest.mark.parametrize("path", ["/metrics", "/metrics/", "/", "/health"])
def test_no_site_may_read_anything_else(server, path):
    assert ALLOW not in preflight(server.public, path, "GET").headers
    assert ALLOW not in server.public.get(path, headers={"Origin": SITE}).headers


def test_a_request_from_no_page_gets_no_such_headers(server):
    assert ALLOW not in server.public.get("/v1/games").headers


def test_the_operator_may_narrow_the_sites():
    client = storeless(cors_origins=(SITE,))
    for origin, allowed in [(SITE, SITE), (f"{SITE}.other.test", None), ("null", None)]:
        sent = client.get("/v1/me", headers={"Origin": origin})
        for reply in (sent, preflight(client, "/v1/me", "GET", origin)):
            assert (reply.headers.get(ALLOW), reply.headers["vary"]) == (allowed, "Origin")
    assert ALLOW not in preflight(storeless(cors_origins=()), "/v1/me", "GET").headers


def test_an_operation_may_keep_other_sites_out(monkeypatch):
    me = next(each for each in players.operations if each.path == "/v1/me")
    monkeypatch.setattr(app, "OPERATIONS", [me, replace(me, method="PUT", same_origin_only=True)])
    client = storeless()
    for method, allowed in [("GET", "*"), ("PUT", None)]:
        assert preflight(client, "/v1/me", method).headers.get(ALLOW) == allowed
        reply = client.request(method, "/v1/me", headers={"Origin": SITE})
        assert (reply.status_code, reply.headers.get(ALLOW)) == (401, allowed)
