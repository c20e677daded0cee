"""A page of another site calls the API, with Chromium as the judge."""

import pytest

from tests.servers import unique
from tests.web.visitors import close_tabs

CALL = """async ([url, method, token, body]) => {
    const headers = {"Content-Type": "application/json", "Idempotency-Key": crypto.randomUUID()};
    if (token) headers.Authorization = `Bearer ${token}`;
    const init = {method, headers, body: body ? JSON.stringify(body) : undefined};
    const reply = await fetch(url, init).catch(() => null);
    const seen = reply && Object.fromEntries(reply.headers);
    return reply && {status: reply.status, headers: seen, ...await reply.json()};
}"""


@pytest.fixture
def page(browser, server):
    """To a browser, `localhost` is another site than 127.0.0.1."""
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"http://localhost:{server.port}/health")
        yield page
        close_tabs(browser)


def test_a_page_of_another_site_plays_and_reads_refusals_but_not_the_metrics(page, server):
    def call(method, path, token=None, body=None):
        return page.evaluate(CALL, [server.url + path, method, token, body])

    name, game = unique("page"), "/v1/games/nim"
    token = call("POST", "/v1/players", body={"name": name})["token"]
    setup = {"players": [name, "house-random"], "options": {"size": 1}}
    match = call("POST", f"{game}/matches?wait=60", token, setup)
    move = {"turn": 0, "move": {"type": "take", "count": 1}}
    ended = call("POST", f"{game}/matches/{match['id']}/moves", token, move)
    assert ended["result"]["payoffs"] == [1, -1]
    assert ended["headers"]["x-request-id"]
    assert call("DELETE", f"{game}/ladders/nowhere/entry", token)["code"] == "not_found"
    assert call("GET", "/v1/me", "wrong")["code"] == "unauthorized"
    assert call("PUT", "/v1/games")["code"] == "method_not_allowed"
    assert "did you mean nim?" in call("GET", "/v1/games/nimm")["detail"]
    read = "([url, mode]) => fetch(url, {mode}).then((reply) => reply.type, () => 'blocked')"
    assert page.evaluate(read, [f"{server.url}/metrics", "cors"]) == "blocked"
    assert page.evaluate(read, [f"{server.url}/metrics", "no-cors"]) == "opaque"


def test_only_a_listed_site_may_call_and_it_can_read_when_to_try_again(page, server, start_server):
    site = f"http://localhost:{server.port}"
    narrow = start_server("--cors-origins", site, "--max-registrations", 1)
    narrow.player()
    request = [f"{narrow.url}/v1/players", "POST", None, {"name": "late"}]
    refusal = page.evaluate(CALL, request)
    assert refusal["status"] == 429
    assert int(refusal["headers"]["retry-after"]) > 0
    page.goto(f"{server.url}/health")
    assert page.evaluate(CALL, request) is None
