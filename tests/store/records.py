"""Made-up matches in a real store."""

from contextlib import asynccontextmanager
from datetime import UTC, datetime

from pencilpit.game.plugin import Plugin
from pencilpit.match.clock import Clock, Timer
from pencilpit.match.model import Ending, Match, Pairing, Setup
from pencilpit.store import codec
from pencilpit.store.commit import Commit, blob
from pencilpit.store.game import GameStore
from pencilpit.store.labels import listings
from pencilpit.store.opening import connect
from pencilpit.store.wakeups import Subscription
from pencilpit_games.tic_tac_toe import TicTacToe

PLUGIN = Plugin(TicTacToe)
MADE = datetime(2026, 1, 1, tzinfo=UTC)


def made_up(number, players, status="finished", payoffs=None, ladder=None, versions=()):
    pairing = Pairing(ladder, tuple(versions), number) if ladder else None
    # Of no installed version, so that nothing reads the state that it lacks.
    setup = Setup(f"{number:018x}", 0, b"{}", Clock(1000, 0), bytes(16), MADE, None, pairing)
    over = status in ("finished", "aborted")
    ending = Ending("rules", tuple(payoffs) if status == "finished" else None) if over else None
    seats = len(players)
    joined = (True, *[status != "waiting"] * (seats - 1))
    timers, deadline = (Timer(0),) * seats, None if over else 2**50
    return Match(setup, 1, status, tuple(players), joined, timers, 0, deadline, ending=ending)


@asynccontextmanager
async def game_store(url, prefix="pencilpit"):
    connection, _ = await connect(url, prefix)
    try:
        yield GameStore(connection, Subscription(connection, prefix), prefix, PLUGIN)
    finally:
        await connection.close()


async def put(store, matches):
    """Store and list them. They count in no ladder's results."""
    for start in range(0, len(matches), 500):
        writes = []
        for match in matches[start : start + 500]:
            writes.append(("SET", store.keys.match(match.setup.id), blob(codec.encode(match))))
            writes += [("ZADD", key, "0", line) for key, line in listings(store.keys, match)]
        assert await store.commit([Commit([], writes)]) == [None]
