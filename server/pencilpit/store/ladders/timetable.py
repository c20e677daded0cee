"""When each ladder must next be looked at, to begin it or to close it."""

from datetime import UTC, datetime

from pencilpit.store.commit import Commit
from pencilpit.store.game import GameStore
from pencilpit.store.ladders.reading import snapshot
from pencilpit.store.ladders.topics import TIMETABLE


def at_once(store: GameStore, ladder: str) -> Commit:
    return Commit([], [("ZADD", store.keys.timetable, "0", ladder)], [TIMETABLE])


def booking(store: GameStore, ladder: str, when: datetime | None) -> Commit:
    """None takes the ladder off the timetable."""
    key = store.keys.timetable
    if when is None:
        return Commit([], [("ZREM", key, ladder)])
    return Commit([], [("ZADD", key, repr(when.timestamp()), ladder)])


async def due(store: GameStore, most: int) -> tuple[list[str], float | None]:
    """Some of the ladders that are due, and the seconds until the first that is not."""
    command = ("ZRANGE", store.keys.timetable, 0, most - 1, "WITHSCORES")
    (flat,), now = await snapshot(store, tuple(map(str, command))), datetime.now(UTC).timestamp()
    left = {name.decode(): float(at) - now for name, at in zip(flat[::2], flat[1::2], strict=True)}
    later = [seconds for seconds in left.values() if seconds > 0]
    return [name for name, seconds in left.items() if seconds <= 0], min(later, default=None)
