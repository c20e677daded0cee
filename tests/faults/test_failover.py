"""Two servers on a Redis whose replica takes over behind the same address."""

from contextlib import ExitStack

import pytest

from tests.api.play import NIM, WAIT, is_held, meanwhile, soon, take
from tests.faults.harness.rig import start
from tests.faults.tables import Table, ok, recovered, redis_up
from tests.redis_failover import ReplicatedRedis
from tests.servers import Server, eventually


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    with ReplicatedRedis(tmp_path_factory.mktemp("redis")) as running:
        yield running


@pytest.fixture(scope="module")
def servers(tmp_path_factory, outside_plugins, redis):
    flags = ("--redis-url", redis.url)
    pair = [Server(tmp_path_factory.mktemp("server"), *flags, env=outside_plugins) for _ in "ab"]
    with ExitStack() as stack:
        for server in pair:
            stack.push(server)
        start(pair)
        yield pair
    assert not any("Traceback" in server.log or "script failed" in server.log for server in pair)


@pytest.fixture
def table(servers, redis):
    """Each seat has its own server."""
    assert_all_listen_to_the_primary(servers, redis)
    table = Table(*(server.player() for server in servers))
    table.play(range(2))
    redis.wait_until_in_step()
    return table


def assert_all_listen_to_the_primary(servers, redis):
    listeners = ("PUBSUB", "SHARDNUMSUB", "pencilpit:1:{nim}:wake:0")
    eventually(lambda: redis.primary.call(*listeners)[1] == len(servers))
    for server in servers:
        recovered(server)


def assert_a_move_wakes_the_other_server(servers, redis, table):
    assert_all_listen_to_the_primary(servers, redis)
    waiting = meanwhile(table.seats[1].get, table.path, params=WAIT)
    assert is_held(waiting)
    ok(table.send(2))
    assert soon(waiting)["view"]["left"] == 21 - 3


def insist(request):
    while (reply := request()).status_code == 503:
        pass
    return reply


def test_play_goes_on_when_the_primary_is_demoted_and_keeps_its_connections(servers, redis, table):
    redis.switch_over()
    assert table.send(2).status_code == 503
    assert not redis_up(servers[0])
    eventually(lambda: "it is a replica" in servers[0].log)
    redis.repoint()
    assert_a_move_wakes_the_other_server(servers, redis, table)
    assert redis_up(servers[0])


@pytest.mark.parametrize("noticed_first", [False, True])
def test_play_goes_on_when_the_old_primary_only_falls_silent(servers, redis, table, noticed_first):
    with redis.primary_silenced():
        for server in servers * noticed_first:  # Each then waits on a new connection to it.
            assert server.public.get("/health").status_code == 503
        redis.take_over()
        assert_a_move_wakes_the_other_server(servers, redis, table)


def test_no_move_is_built_on_one_that_a_failover_lost(servers, redis, table):
    """No request fails, and by another move the match comes to the revision that a server knows."""
    ada, bob = table.seats
    redis.detach_replica()
    ok(table.send(2, take(3)))
    redis.promote_replica()
    redis.replica.call("CLIENT", "KILL", "TYPE", "normal")
    table.seats = servers[1].client(token=ada.token), servers[0].client(token=bob.token)
    eventually(lambda: insist(lambda: bob.get(table.path)).json()["step"] == 2)
    ok(insist(lambda: table.send(2, take(1))))
    assert ok(insist(lambda: table.send(3, take(2))))["view"]["left"] == 21 - 1 - 1 - 1 - 2
    assert_all_listen_to_the_primary(servers, redis)
    redis.follow()


def test_a_turn_and_a_result_that_a_failover_undid_are_shown_undone(servers, redis, table):
    ada, bob = table.seats
    ladder = f"{NIM}/ladders/undone"
    ok(ada.post(f"{NIM}/ladders", json={"name": "undone", "max_matches": 2}))
    for player in table.seats:
        ok(player.put(f"{ladder}/entry", json={}))

    def rated_turns():
        return [t for p in (ada, bob) for t in ok(p.get(f"{NIM}/turns?ladder=undone"))["turns"]]

    def counted():
        rows = ok(insist(lambda: ada.get(f"{ladder}/standings")))["items"]
        return sum(row["matches"] for row in rows)

    rated = eventually(rated_turns)[0]["id"]
    redis.wait_until_in_step()
    redis.detach_replica()
    ok(table.send(2))
    ok(ada.post(f"{NIM}/matches/{rated}/resign"))
    assert counted() == 2
    redis.promote_replica()
    redis.follow()
    assert_all_listen_to_the_primary(servers, redis)
    turns = ok(ada.get(f"{NIM}/turns"))["turns"]
    assert [turn["step"] for turn in turns if turn["id"] == table.id] == [2]
    assert counted() == 0


def test_a_ladder_that_a_failover_lost_can_be_made_again_on_other_terms(servers, redis, table):
    ada, _ = table.seats

    def heap_on_a_new_ladder(size):
        ok(ada.post(f"{NIM}/ladders", json={"name": "lost", "options": {"size": size}}))
        for player in table.seats:
            ok(player.put(f"{NIM}/ladders/lost/entry", json={}))

        def turns():
            replies = [ok(player.get(f"{NIM}/turns?ladder=lost")) for player in table.seats]
            return all(reply["turns"] for reply in replies) and replies[0]["turns"]

        return eventually(turns)[0]["view"]["left"]

    redis.detach_replica()
    assert heap_on_a_new_ladder(5) == 5
    redis.promote_replica()
    redis.follow()
    assert_all_listen_to_the_primary(servers, redis)
    assert (
        ada.get(f"{NIM}/turns?ladder=lost").status_code
        == ada.get(f"{NIM}/turns?ladder=no").status_code
    )
    assert heap_on_a_new_ladder(7) == 7
