"""Hosted entries never ask for turns, and yet are present, and have their ladders scheduled."""

from pencilpit.ladder.model import Entry
from pencilpit.store.commit import Commit
from pencilpit.store.game import GameStore
from pencilpit.store.ladders.topics import LADDERS

_FOR_EVER = str(2**52)


def attending(store: GameStore, ladder: str, entry: Entry) -> Commit:
    """To be absorbed by the commit that enters or withdraws a hosted entry."""
    seen = store.keys.ladder(ladder).seen
    if not entry.entered:
        return Commit(writes=[("ZREM", seen, entry.key)])
    commit = Commit(wakes=[LADDERS])
    commit.writes += [
        ("ZADD", seen, _FOR_EVER, entry.key),
        ("SADD", store.keys.runner_ladders, ladder),
    ]
    return commit


async def ladders(store: GameStore) -> list[str]:
    """The open ones that have had a hosted entry."""
    call, key, found = store.connection.call, store.keys.runner_ladders, []
    for name in [each.decode() for each in await call("SMEMBERS", key)]:
        if await call("HGET", store.keys.ladder(name).progress, "closed"):
            await store.erase([("SREM", key, name)])
        else:
            found.append(name)
    return found
