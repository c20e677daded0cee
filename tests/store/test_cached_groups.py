"""The matches of one pair end in two services that do not hear of each other's commits."""

import asyncio

from msgspec.structs import replace

from pencilpit.game.plugin import Plugin
from pencilpit.ladder.groups import Group
from pencilpit.ladder.results import Increments
from pencilpit.match.advance import abort
from pencilpit.match.model import Pairing
from pencilpit.service.service import Service
from pencilpit.service.settings import Settings
from pencilpit.store.changes import commit_of
from pencilpit.store.ladders import reading
from pencilpit.store.ladders.increments import adding
from pencilpit.store.opening import connect
from pencilpit_games.tic_tac_toe import TicTacToe
from tests.match.tables import started
from tests.redis_server import RedisServer

PLUGIN = Plugin(TicTacToe)


async def start_pair(store):
    new, pairing = started(PLUGIN, move_ms=10**13), Pairing("ring", ("1", "1"), 0)
    matches = [replace(new, setup=replace(new.setup, id=each, pairing=pairing)) for each in "ab"]
    group, increments = Group(0, ("ada|1", "bob|1"), (None, None)), Increments()
    increments.open(group)
    for slot, match in enumerate(matches):
        increments.start(group, slot, match.setup.id)
    commit = adding(store, "ring", increments)
    commit.absorb(commit_of(store, [(None, match) for match in matches]))
    assert await store.commit([commit]) == [None]
    assert store.cache.group("ring", 0).slots == ("a", "b")


def test_a_group_that_changed_elsewhere_is_read_anew_and_each_ending_counts_once(tmp_path):
    async def run(url):
        connection, _ = await connect(url, "test")
        try:
            ours, theirs = (
                Service(connection, "test", {PLUGIN.name: PLUGIN}, Settings()).games[PLUGIN.name]
                for _ in range(2)
            )
            await start_pair(ours.store)
            for game, match_id in ((theirs, "a"), (ours, "b")):
                await game.referee.apply(match_id, lambda match, now: abort(match, "aborted"))
            return await reading.state(ours.store, "ring")
        finally:
            await connection.close()

    with RedisServer(tmp_path) as redis:
        state = asyncio.run(run(redis.url))
    assert (state.progress.started, state.progress.ended, state.groups) == (2, 2, {})
