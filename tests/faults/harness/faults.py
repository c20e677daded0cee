"""The faults. Each lasts while its context is open, and gives the games that it wholly stops."""

import signal
from contextlib import ExitStack, contextmanager, suppress

import redis

from tests.faults.harness.bots import OPTIONS
from tests.faults.harness.neighbours import loop_a_rule, loop_a_rule_past_stopping, poll_greedily
from tests.faults.harness.rig import start
from tests.redis_server import paused
from tests.servers import eventually

ALL_GAMES = list(OPTIONS)
_A_MOVE = b"guess"
"""Bytes that only a request with a move holds, on its way to a server or on to Redis."""


@contextmanager
def _stopped(servers, how=signal.SIGKILL):
    for server in servers:
        server.stop(how)
    yield
    start(servers)


def _node(rig, rng):
    """A Redis, and the games that it holds."""
    node = rng.choice(rig.nodes)
    return node, [game for game in ALL_GAMES if rig.holder(game) is node]


def kill_a_server(rig, rng):
    with _stopped([rng.choice(rig.servers)]):
        yield []


def restart_a_server(rig, rng):
    with _stopped([rng.choice(rig.servers)], signal.SIGTERM):
        yield []


def kill_both_servers(rig, rng):
    with _stopped(rig.servers):
        yield ALL_GAMES


def kill_redis(rig, rng):
    node, games = _node(rig, rng)
    with node.killed():
        yield games


def kill_redis_as_it_compacts(rig, rng):
    node, games = _node(rig, rng)
    with suppress(redis.ResponseError):  # It may be at it already.
        node.call("BGREWRITEAOF")
    with node.killed():
        yield games


def kill_everything(rig, rng):
    with ExitStack() as stack:
        stack.enter_context(_stopped(rig.servers))
        if rig.cluster:
            stack.callback(rig.cluster.wait_until_up)
        for node in rig.nodes:
            stack.enter_context(node.killed())
        yield ALL_GAMES


def pause_a_server(rig, rng):
    with paused(rng.choice(rig.servers).process):
        yield []


def pause_both_servers(rig, rng):
    with paused(*(server.process for server in rig.servers)):
        yield ALL_GAMES


def pause_redis(rig, rng):
    node, games = _node(rig, rng)
    with node.paused():
        yield games


def kill_redis_behind_a_paused_server(rig, rng):
    node, games = _node(rig, rng)
    with paused(rng.choice(rig.servers).process), node.killed():
        yield games


def fill_redis(rig, rng):
    node, games = _node(rig, rng)
    with node.full():
        yield games


def fill_redis_to_the_brim(rig, rng):
    """Writes pass or fail as its buffers shrink and grow."""
    node, _ = _node(rig, rng)
    with node.full(node.call("INFO")["used_memory"] - rng.randrange(60_000)):
        yield []


def cut_replies_to_bots(rig, rng):
    yield _cut(rig.http_proxies)


def cut_replies_from_redis(rig, rng):
    yield _cut([rig.endpoint])


def cut_subscriptions(rig, rng):
    _node(rig, rng)[0].call("CLIENT", "KILL", "TYPE", "pubsub")
    yield []


def flush_scripts(rig, rng):
    _node(rig, rng)[0].call("SCRIPT", "FLUSH")
    yield []


def demote_the_primary(rig, rng):
    """The servers' connections stay open, and the address follows only when the fault ends."""
    rig.pair.switch_over()
    yield ALL_GAMES
    rig.pair.repoint()


def replace_a_dead_primary(rig, rng):
    with rig.pair.primary_killed():
        yield ALL_GAMES


def replace_a_silent_primary(rig, rng):
    rig.until_recovery.enter_context(rig.pair.primary_silenced())
    yield ALL_GAMES
    rig.pair.take_over()


def fail_a_node_over(rig, rng):
    rig.cluster.fail_over(rig.holder(rng.choice([*ALL_GAMES, "-players"])))
    yield []


def restart_the_cluster_elsewhere(rig, rng):
    rig.cluster.come_back_elsewhere()
    yield ALL_GAMES  # Until the name that the servers were given leads to a node again.
    rig.endpoint.target = rig.cluster.nodes[0].port


def move_a_game_to_another_node(rig, rng):
    with rig.cluster.moving(rng.choice([*ALL_GAMES, "-players"])) as (keys, move):
        move(rng.sample(keys, rng.randint(1, len(keys))))
        yield []


def _cut(proxies):
    """Lose the replies to a few moves that have been committed."""
    for proxy in proxies * 2:
        before = proxy.cuts
        proxy.cut_after(_A_MOVE)
        eventually(lambda proxy=proxy, before=before: proxy.cuts > before)
    return []


INSTANT = [
    cut_replies_to_bots,
    cut_replies_from_redis,
    cut_subscriptions,
    flush_scripts,
    loop_a_rule,
    loop_a_rule_past_stopping,
    fail_a_node_over,
]
"""These are over by the time that their context opens."""

_QUICK = [
    cut_replies_to_bots,
    cut_subscriptions,
    flush_scripts,
    kill_redis,
    kill_redis_as_it_compacts,
    kill_redis_behind_a_paused_server,
    pause_a_server,
    pause_both_servers,
    pause_redis,
    fill_redis,
    fill_redis_to_the_brim,
    loop_a_rule,
]
_SLOW = [
    kill_a_server,
    restart_a_server,
    kill_both_servers,
    kill_everything,
    poll_greedily,
    loop_a_rule_past_stopping,
]
ROUND = [
    *[*_QUICK, cut_replies_from_redis, demote_the_primary] * 2,
    *[*_SLOW, replace_a_dead_primary, replace_a_silent_primary],
]
ROUND_ON_A_CLUSTER = [
    *[*_QUICK, move_a_game_to_another_node, fail_a_node_over] * 2,
    *[*_SLOW, restart_the_cluster_elsewhere],
]
