"""Two servers on a Redis Cluster, as its slots move and its nodes fail.

`make test-cluster` runs all of the API's tests on one.
"""

import asyncio
import time
from contextlib import ExitStack

import pytest

from pencilpit.store.errors import CannotOpen
from pencilpit.store.opening import reach
from tests.api.play import WAIT, is_held, meanwhile, soon
from tests.faults.harness.rig import start
from tests.faults.proxy import Proxy
from tests.faults.tables import Table, ok, recovered, redis_up
from tests.operating.manual import LOGIN, add_documented_user
from tests.redis_cluster import RedisCluster
from tests.servers import Server, eventually


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with RedisCluster(tmp_path_factory.mktemp("cluster")) as running:
        running.nodes[2].call("CONFIG", "SET", "appendfsync", "everysec")
        yield running


@pytest.fixture(scope="module")
def seed(cluster):
    """Stands for a host name, which follows a node from one address to the next."""
    with Proxy(cluster.nodes[0].port) as running:
        yield running


@pytest.fixture(scope="module")
def servers(tmp_path_factory, outside_plugins, cluster, seed):
    for node in cluster.nodes:
        add_documented_user(node)
    flags = ("--redis-url", f"redis://{LOGIN}@127.0.0.1:{seed.port}")
    pair = [Server(tmp_path_factory.mktemp("server"), *flags, env=outside_plugins) for _ in "ab"]
    with ExitStack() as stack:
        for server in pair:
            stack.push(server)
        start(pair)
        yield pair
    assert not any("Traceback" in server.log or "script failed" in server.log for server in pair)


@pytest.fixture
def table(servers):
    """Each seat has its own server."""
    table = Table(*(server.player() for server in servers))
    table.play(range(2))
    yield table
    table.resign()


def assert_a_move_wakes_the_other_server(servers, cluster, table):
    for server in servers:
        recovered(server)
    listeners = ("PUBSUB", "SHARDNUMSUB", "pencilpit:1:{nim}:wake:0")
    eventually(lambda: cluster.holder("nim").call(*listeners)[1] == len(servers))
    waiting = meanwhile(table.seats[1].get, table.path, params=WAIT)
    assert is_held(waiting)
    ok(table.send(2))
    assert soon(waiting)["view"]["left"] == 21 - 3


def test_a_weak_setting_on_any_node_is_named(servers, cluster):
    assert f":{cluster.nodes[2].port} has appendfsync everysec" in servers[0].log


def test_a_database_number_is_named_as_the_mistake(cluster):
    with pytest.raises(CannotOpen, match=r"Cannot use .* is a cluster, which has only database 0"):
        asyncio.run(reach(f"{cluster.url}/2"))


@pytest.mark.parametrize(
    ("number", "lost", "named"), [(0, "-cluster", "CLUSTER SLOTS"), (2, "-zadd", "ZADD")]
)
def test_a_right_that_any_node_withholds_is_named(cluster, number, lost, named):
    for node in cluster.nodes:
        node.call("ACL", "SETUSER", "short", "reset", "on", ">pw", "~*", "&*", "+@all")
    (node := cluster.nodes[number]).call("ACL", "SETUSER", "short", lost)
    with pytest.raises(CannotOpen, match=f":{node.port} does not let this user use {named}[.]"):
        asyncio.run(reach(cluster.url.replace("//", "//short:pw@"), "pencilpit"))


def test_clocks_stop_while_the_players_node_is_stalled_and_other_nodes_answer(
    servers, cluster, table
):
    players, public = cluster.holder("-players"), servers[0].public
    assert players is not cluster.holder("nim")

    def left_ms():
        return ok(public.get(table.path))["clock"]["left_ms"][0]

    began, before = time.monotonic(), left_ms()
    with players.paused():
        assert public.get("/v1/players/nobody").status_code == 503
        replies = [public.get("/v1/players/nobody") for _ in range(5)]
        assert min(reply.elapsed.total_seconds() for reply in replies) < 1
        assert public.get("/health").status_code == 503
        assert not redis_up(servers[0])
    recovered(servers[0])
    assert before - left_ms() <= (time.monotonic() - began - 2) * 1000


def test_nothing_is_half_written_while_a_game_moves_to_another_node(servers, cluster, table):
    # The commit script does not name the moved key, and all that it does name are here.
    cluster.holder("nim").call("HSET", "pencilpit:1:{nim}:news-dropped", "nobody", 1)
    with cluster.moving("nim") as (_, move):
        move([f"pencilpit:1:{{nim}}:log:{table.id}"])
        assert table.send(2).status_code == 503
    assert table.get()["step"] == 2
    assert_a_move_wakes_the_other_server(servers, cluster, table)


def test_a_cluster_whose_nodes_come_back_at_new_addresses_is_found(servers, cluster, seed, table):
    cluster.come_back_elsewhere()
    for node in cluster.nodes:
        add_documented_user(node)
    seed.target = cluster.nodes[0].port
    assert_a_move_wakes_the_other_server(servers, cluster, table)


def test_play_goes_on_when_a_replica_takes_over(servers, cluster, table):
    primary = cluster.holder("nim")
    replica = cluster.add_replica(primary)
    add_documented_user(replica)
    primary.kill()
    assert table.send(2).status_code == 503
    replica.call("CLUSTER", "FAILOVER", "TAKEOVER")
    assert_a_move_wakes_the_other_server(servers, cluster, table)
