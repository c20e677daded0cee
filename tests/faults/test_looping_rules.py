"""A rule that never returns costs its own match, and nothing more."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from tests.faults.tables import Table, ok
from tests.servers import Server, eventually, install_plugins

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


def test_many_loops_hold_the_game_s_clocks_but_not_the_server(server, ada, bob):
    broken = [looping(ada, bob, method="play") for _ in range(100)]
    cy, di = server.player(), server.player()
    sound, thinking = (looping(cy, di, clock={"move_ms": 600_000}) for _ in range(2))
    moves = [{"match": table.id, "turn": 0, "move": STEP} for table in broken]
    began, left_ms = time.monotonic(), thinking.get()["clock"]["left_ms"][0]
    with ThreadPoolExecutor() as pool:
        looped = pool.submit(ada.post, f"{GAME}/turns", json={"moves": moves})
        eventually(lambda: broken[0].id in server.log)
        assert [ok(sound.send(step, STEP))["step"] for step in range(3)] == [1, 2, 3]
        assert broken[-1].id not in server.log
        assert [each["status"] for each in ok(looped.result())["news"]] == ["aborted"] * 100
    # The loops take over a second, and the first beat among them stops the clock.
    spent_ms = left_ms - thinking.get()["clock"]["left_ms"][0]
    assert spent_ms < (time.monotonic() - began) * 1000 - 700
    assert_stopped(server, broken[-1], "play")


@pytest.mark.parametrize(("how", "workers"), [("deaf", 1), ("persist", 2)])
def test_a_rule_that_no_exception_ends_costs_its_match_and_a_restart(
    start_server, tmp_path, how, workers
):
    env = install_plugins(tmp_path / "plugins", looping=PLUGIN)
    server = start_server("--max-rule-ms", 100, "--workers", workers, env=env)
    ada, bob = server.player(), server.player()
    sound, stuck = looping(ada, bob), looping(ada, bob, method="play", how=how)
    with pytest.raises(httpx.TransportError):
        stuck.send(0, STEP)

    def repeat():
        with suppress(httpx.TransportError):
            return stuck.send(0, STEP).json()

    assert eventually(repeat)["code"] == "match_over"
    assert stuck.get()["result"]["reason"] == "game_error"
    assert f"The looping plugin is stuck in match {stuck.id}: play cannot be stopped" in server.log
    assert ok(sound.send(0, STEP))["step"] == 1
    assert server.stop() == 0
