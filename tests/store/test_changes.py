"""Changes that share a commit, between two services that do not hear of each other's."""

import asyncio

from msgspec.structs import replace

from pencilpit.game.plugin import Plugin
from pencilpit.match.filters import EntryFilter
from pencilpit.match.refusal import Refusal
from pencilpit.service.service import Service
from pencilpit.service.settings import Settings
from pencilpit.store.changes import commit_of
from pencilpit.store.inbox import read_inbox
from pencilpit.store.opening import connect
from pencilpit_games.tic_tac_toe import TicTacToe
from tests.match.tables import attempt, started
from tests.redis_server import RedisServer

PLUGIN = Plugin(TicTacToe)
MATCHES = 4500
"""Their arguments are more than Lua can unpack at once."""


def mark(match, square):
    return match.setup.id, attempt(PLUGIN, match, 0, {"type": "mark", "square": square}).apply


async def race(connection):
    ours, theirs = (
        Service(connection, "test", {PLUGIN.name: PLUGIN}, Settings()).games[PLUGIN.name]
        for _ in range(2)
    )
    new = started(PLUGIN, move_ms=10**13)
    matches = [replace(new, setup=replace(new.setup, id=f"m{n}")) for n in range(MATCHES)]
    made = commit_of(ours.store, [(None, match) for match in matches])
    assert await ours.store.commit([made]) == [None]

    await theirs.referee.apply(*mark(matches[-1], 0))
    outcomes = await ours.referee.apply_all([mark(match, 4) for match in matches])
    stored = await theirs.store.read([match.setup.id for match in matches])
    inboxes = [
        await read_inbox(theirs.store, name, EntryFilter(), (), None, MATCHES)
        for name in new.players
    ]
    return outcomes, stored, inboxes


def test_one_stale_match_among_thousands_is_judged_anew_and_the_others_move_once(tmp_path):
    async def run(url):
        connection, _ = await connect(url, "test")
        try:
            return await race(connection)
        finally:
            await connection.close()

    with RedisServer(tmp_path) as redis:
        outcomes, stored, inboxes = asyncio.run(run(redis.url))
    assert [each.code for each in outcomes if isinstance(each, Refusal)] == ["turn_already_played"]
    assert [each.position.state for each in stored] == ["....X...."] * (MATCHES - 1) + ["X........"]
    assert {len(each.log.read()) for each in stored} == {1}
    assert [len(each.turns) for each in inboxes] == [0, MATCHES]
