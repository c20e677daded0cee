"""A rule that never returns costs its own match, and nothing more."""

from pathlib import Path

import pytest

from tests.faults.tables import Table, ok
from tests.servers import Server, install_plugins

GAME = "/v1/games/looping"
STEP = {"how": ""}
PLUGIN = Path(__file__).with_name("looping.py")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    env = install_plugins(folder / "plugins", looping=PLUGIN)
    with Server(folder, "--max-rule-ms", 100, env=env) as running:
        yield running
    assert "Failed to answer" not in running.log
    assert "Unexpected failure" not in running.log


def looping(ada, bob, clock=None, **options):
    return Table(ada, bob, "looping", options=options, clock=clock or {})


def assert_stopped(server, table, method):
    assert table.get()["result"]["reason"] == "game_error"
    assert f"The looping plugin was stopped in match {table.id}: {method} ran for" in server.log


@pytest.mark.parametrize(
    "how", ["spin", "sleep", "block", "catch", "catch all", "swallow", "regex", "integer"]
)
def test_a_rule_is_stopped_however_it_loops_and_the_move_can_be_repeated(server, ada, bob, how):
    table = looping(ada, bob, method="play", how=how)
    assert ok(table.send(0, STEP))["status"] == "aborted"
    assert table.send(0, STEP).json()["code"] == "match_over"
    assert_stopped(server, table, "play")


@pytest.mark.parametrize(
    ("method", "verb", "route"),
    [
        ("start", "GET", ""),
        ("status", "GET", ""),
        ("view", "GET", ""),
        ("legal", "GET", "/legal-moves"),
        ("board", "GET", "?board=true"),
        ("forfeit", "POST", "/resign"),
    ],
)
def test_a_loop_on_any_route_aborts_the_match(server, ada, bob, method, verb, route):
    table = looping(ada, bob, method=method)
    ok(ada.request(verb, table.path + route))
    assert_stopped(server, table, method)


def test_a_loop_at_a_deadline_aborts_the_match(server, ada, bob):
    table = looping(ada, bob, method="forfeit", at=2, clock={"move_ms": 1000})
    ok(table.send(0, STEP))
    ok(table.send(1, STEP))
    table.get(1, wait=50)
    assert_stopped(server, table, "forfeit")


@pytest.mark.parametrize("route", ["matches", "ladders"])
@pytest.mark.parametrize(
    ("method", "code"), [("__post_init__", "invalid_request"), ("why_not_setup", "invalid_setup")]
)
def test_a_loop_over_options_refuses_them(server, ada, bob, route, method, code):
    body = {"players": [ada.name, bob.name], "options": {"method": method}}
    body |= {"name": "endless"} if route == "ladders" else {}
    assert ada.post(f"{GAME}/{route}", json=body).json()["code"] == code
    assert f"The looping plugin was stopped: {method} ran for" in server.log


def test_a_loop_in_reading_a_move_refuses_that_move_alone(ada, bob):
    table = looping(ada, bob)
    assert table.send(0, {"how": "spin"}).json()["code"] == "invalid_request"
    assert ok(table.send(0, STEP))["step"] == 1
