"""Two servers keep one game's clock, and one of them stalls, stops or dies."""

import time

import pytest
from redis import Redis

from pencilpit.store.embedded.process import EmbeddedRedis
from pencilpit.store.keys import GameKeys
from tests.faults.tables import Table
from tests.redis_server import paused
from tests.servers import Server, eventually

LONG = {"move_ms": 600_000, "bank_ms": 0}
STALL_MS = 1000
UNNOTICED_MS = 400


@pytest.fixture(scope="module")
def server(tmp_path_factory, outside_plugins):
    with Server(tmp_path_factory.mktemp("steady"), env=outside_plugins) as running:
        yield running


@pytest.fixture(scope="module")
def other(tmp_path_factory, outside_plugins, server):
    folder = tmp_path_factory.mktemp("other")
    with Server(folder, "--data", server.data, env=outside_plugins) as running:
        yield running


def runs(table, seconds):
    """Wait until the clock has run for a moment."""
    before = table.get()["clock"]["left_ms"][0]
    eventually(lambda: table.get()["clock"]["left_ms"][0] < before - 600, seconds)


@pytest.mark.parametrize("since", ["before the game's only match", "during it"])
def test_a_stalled_worker_s_player_keeps_its_time(other, ada, bob, since):
    began = time.monotonic()
    table = Table(ada, bob, clock=LONG) if since == "during it" else None
    with paused(other.process):
        table = table or Table(ada, bob, clock=LONG)
        time.sleep(STALL_MS / 1000)
    spent_ms = LONG["move_ms"] - table.get()["clock"]["left_ms"][0]
    assert spent_ms <= (time.monotonic() - began) * 1000 - STALL_MS + UNNOTICED_MS
    runs(table, 8)
    table.resign()


def test_a_server_that_is_stopped_is_not_waited_for(other, ada, bob):
    table = Table(ada, bob, clock=LONG)
    other.stop()
    runs(table, 8)
    table.resign()


def test_a_dead_server_is_not_waited_for_long(server, start_server, outside_plugins, ada, bob):
    start_server("--data", server.data, env=outside_plugins).kill()
    table = Table(ada, bob, clock=LONG)
    with EmbeddedRedis(server.data) as embedded, Redis.from_url(embedded.url) as redis:
        # As if nine of the ten seconds had passed.
        key = GameKeys("pencilpit", "nim").uptime
        for field in redis.hkeys(key):
            if field.startswith((b"worker:", b"idle")):
                redis.hincrby(key, field, -9000)
    runs(table, 8)
