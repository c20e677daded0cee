"""One process's metrics. Those of several workers are in tests/cli/test_workers.py."""

import re

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.api.play import BULLS, guessing, ok
from tests.cli.test_workers import metric
from tests.faults.tables import redis_up
from tests.operating.test_manual import rows
from tests.redis_server import RedisServer
from tests.servers import Server, eventually


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis")) as running:
        yield running


@pytest.fixture(scope="module")
def server(tmp_path_factory, redis):
    with Server(tmp_path_factory.mktemp("metrics"), "--redis-url", redis.url) as running:
        yield running


def test_the_manual_lists_the_metrics_and_labels_that_there_are(server, ada, bob):
    ok(ada.post(f"{guessing(ada, bob)}/resign"))
    served = {
        re.sub("_(bucket|count|sum)$", "", sample.name): sample.labels.keys() - {"le"}
        for family in text_string_to_metric_families(ada.get("/metrics").text)
        for sample in family.samples
    }
    assert served == {name: set(re.findall(r"\w+", labels)) for name, labels, _ in rows("Metrics")}


def test_a_match_that_nobody_ends_is_counted_too(server, ada, bob):
    body = {"players": [ada.name, bob.name], "clock": {"move_ms": 1}}
    match = ok(ada.post(f"{BULLS}/matches", json=body), 201)
    bob.post(f"{BULLS}/matches/{match['id']}/join")
    eventually(lambda: metric(ada, "pencilpit_matches_ended_total", reason="no_show") == 1)


def test_nothing_that_a_client_writes_becomes_a_label(server, ada):
    for path in ("/mine", "/v1/games/mine", f"{BULLS}/matches/mine", "/v1/players/mine"):
        assert ada.get(path).status_code == 404
    assert metric(ada, "pencilpit_request_seconds_count", status="404") == 4
    assert not re.search(rf"\b(mine|{ada.name})\b", ada.get("/metrics").text)


@pytest.mark.parametrize("fault", ["killed", "full", "short_of_replicas"])
def test_metrics_are_served_while_redis_takes_no_moves_and_say_so(server, redis, fault):
    with getattr(redis, fault)():
        assert server.public.get("/health").status_code == 503
        assert not redis_up(server)
        assert metric(server.public, "pencilpit_request_seconds_count", status="503") >= 1
    eventually(lambda: redis_up(server))
    eventually(lambda: server.public.get("/health").is_success)
