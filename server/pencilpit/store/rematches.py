"""Which match was offered after an ended one."""

from pencilpit.store.commit import Commit, absent
from pencilpit.store.game import GameStore


def claim(store: GameStore, ended_id: str, made_id: str, seconds: int) -> Commit:
    """To be absorbed by the commit that makes the rematch. It fails if there is one already."""
    key = store.keys.rematch(ended_id)
    return Commit([absent(key)], [("SET", key, made_id, "EX", seconds)])


async def id_after(store: GameStore, ended_id: str) -> str | None:
    stored = await store.connection.call("GET", store.keys.rematch(ended_id))
    return stored.decode() if stored else None
