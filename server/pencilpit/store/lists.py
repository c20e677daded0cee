"""Reading the lists of matches, and trimming the ended ones."""

from collections.abc import Iterable

from pencilpit.match.filters import MatchFilter
from pencilpit.match.model import Match
from pencilpit.store.changes import erasure
from pencilpit.store.game import GameStore
from pencilpit.store.labels import id_of
from pencilpit.store.ladders import losses
from pencilpit.store.search import Unreadable, newest_ids

_MOST_TRIMMED = 256


async def _none(ladders: Iterable[str]) -> set[str]:
    return set()


async def find(
    store: GameStore,
    wanted: MatchFilter,
    before: str | None,
    limit: int,
    unreadable: Unreadable = _none,
) -> tuple[list[Match], str | None]:
    """The newest matches with an id below `before`, and the `before` of the next page."""
    match_ids = await newest_ids(store, wanted, before, limit + 1, unreadable)
    page = [match for match in await store.read(match_ids[:limit]) if match]
    return page, match_ids[limit - 1] if len(match_ids) > limit else None


async def _count(store: GameStore, key: str) -> int:
    return int(await store.connection.call("ZCARD", key))


async def count_live(store: GameStore) -> int:
    return await _count(store, store.keys.live)


async def trim(store: GameStore, keep_casual: int, keep_ladder: int) -> None:
    """Drop the oldest records of each kind, beyond the number to keep."""
    keys = store.keys
    for key, keep in ((keys.ended_casual, keep_casual), (keys.ended_ladder, keep_ladder)):
        while await _trim_some(store, key, keep):
            pass


async def _trim_some(store: GameStore, key: str, keep: int) -> bool:
    """Drop some of a list's oldest matches, if it has more than `keep`. True if it had."""
    extra = await _count(store, key) - keep
    if extra <= 0:
        return False
    # Counted from the newest, so that two processes trimming at once never drop too many.
    last = -keep - 1 - max(0, extra - _MOST_TRIMMED)
    labels = [label.decode() for label in await store.connection.call("ZRANGE", key, 0, last)]
    match_ids = [id_of(label) for label in labels]
    matches = [match for match in await store.read(match_ids) if match]
    spared, writes = await losses.spare(store, matches)
    writes += [w for m in matches if m.setup.id not in spared for w in erasure(store.keys, m)]
    await store.erase([*writes, *(("ZREM", key, label) for label in labels)])
    store.cache.forget(match_ids)
    return True
