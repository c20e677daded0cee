"""Finding the newest matches that pass a filter, at a cost that follows the page.

Scanning a list is quick when many of its matches pass. Merging an index's cells is quick when few
cells do, however many matches they hold. The two take turns, and the first to finish answers.
Either gives the whole answer, in calls short enough never to hold up a move. See labels.py.
"""

from collections.abc import AsyncGenerator, Awaitable, Callable, Iterable, Sequence
from contextlib import AsyncExitStack, aclosing
from heapq import nlargest
from itertools import cycle
from typing import TypeAlias

from msgspec import msgpack

from pencilpit.match.filters import MatchFilter
from pencilpit.store.game import GameStore
from pencilpit.store.labels import Pattern, admits, id_of, ladder_of, ladder_of_cell, patterns
from pencilpit.store.ladders.reading import snapshot
from pencilpit.store.scripts import Script

Unreadable: TypeAlias = Callable[[Iterable[str]], Awaitable[set[str]]]
"""Of some ladders, those whose matches are to be left out."""
_Search: TypeAlias = AsyncGenerator[list[str] | None, None]
"""Yields None after each call that leaves it unfinished, and at last the ids."""

_CELLS = Script("cells")
_LABELS_A_CALL = 500
_SEEKS_A_CALL = 100
"""Each is about a millisecond's work."""


async def newest_ids(
    store: GameStore, wanted: MatchFilter, before: str | None, enough: int, unreadable: Unreadable
) -> list[str]:
    """At most `enough` ids below `before`, newest first."""
    keys, player = store.keys, wanted.player
    if player is None:
        live, ended, index = [keys.live], [keys.ended_ladder, keys.spared], keys.index
        ended += [] if wanted.ladder else [keys.ended_casual]
    else:
        live, ended = [keys.invited(player), keys.live_of(player)], [keys.ended_of(player)]
        index = keys.index_of(player)
    found: set[str] = set()
    # In the order in which a match moves between them, so that none slips past.
    for lists, letters in ((live, "wp"), (ended, "fa")):
        statuses = "".join(s for s in letters if not wanted.status or wanted.status[0] == s)
        if not statuses or (lists is live and (wanted.ended or wanted.outcome)):
            continue
        cells = patterns(wanted, statuses)
        scan = _scan(store, lists, wanted, before, enough, unreadable)
        merge = _merge(store, index, cells, before, enough, unreadable)
        if lists is live and player:
            searches = [scan]  # No index holds these: a player may have only so many.
        else:
            searches = [scan, merge] if any(None in each for each in cells) else [merge]
        found.update(await _first_to_finish(searches))
    return nlargest(enough, found)


async def _first_to_finish(searches: Sequence[_Search]) -> list[str]:
    async with AsyncExitStack() as stack:
        turns = cycle([await stack.enter_async_context(aclosing(each)) for each in searches])
        while (found := await anext(next(turns))) is None:
            pass
        return found


async def _scan(
    store: GameStore,
    lists: Sequence[str],
    wanted: MatchFilter,
    before: str | None,
    enough: int,
    unreadable: Unreadable,
) -> _Search:
    found: list[str] = []
    for key in lists:
        upper, stride, missing = f"({before}" if before else "+", enough, enough
        while True:
            command = ("ZRANGE", key, upper, "-", "BYLEX", "REV", "LIMIT", 0, stride)
            labels = [label.decode() for label in await store.connection.call(*command)]
            ladders = {id_of(each): ladder_of(each) for each in labels if admits(wanted, each)}
            hidden = await unreadable(ladders.values())
            passed = [match_id for match_id, ladder in ladders.items() if ladder not in hidden]
            found += passed
            missing -= len(passed)
            if missing <= 0 or len(labels) < stride:
                break
            upper, stride = f"({labels[-1]}", _LABELS_A_CALL
            yield None
    yield found


async def _merge(
    store: GameStore,
    index: str,
    wanted: Sequence[Pattern],
    before: str | None,
    enough: int,
    unreadable: Unreadable,
) -> _Search:
    cells = ["|".join([*map(str, each), ""]) for each in wanted if None not in each]
    # Each is a prefix, a lower bound within it, and the fields that are to follow it.
    walks = [
        ["", "-", [False if f is None else f for f in each]] for each in wanted if None in each
    ]
    while walks:
        packed = msgpack.encode(walks)
        reply = await store.connection.run(_CELLS, [index], packed, _SEEKS_A_CALL)
        cells += [cell.decode() for cell in reply[0]]
        if walks := msgpack.decode(reply[1]):
            yield None

    found: set[str] = set()
    hidden = await unreadable(map(ladder_of_cell, cells))
    cells = [cell for cell in cells if ladder_of_cell(cell) not in hidden]
    below = dict.fromkeys(cells, before or "~")
    share = 1 + enough // max(1, len(cells))
    while below:
        for start in range(0, len(cells := list(below)), _SEEKS_A_CALL):
            if start:
                yield None
            some = cells[start : start + _SEEKS_A_CALL]
            rest = ("BYLEX", "REV", "LIMIT", "0", str(share))
            reads = [("ZRANGE", index, f"({cell}{below[cell]}", f"[{cell}", *rest) for cell in some]
            for cell, lines in zip(some, await snapshot(store, *reads), strict=True):
                ids = [line.decode().removeprefix(cell) for line in lines]
                found.update(ids)
                if len(ids) < share:
                    del below[cell]
                else:
                    below[cell] = ids[-1]
        if len(found) >= enough:
            # A cell that has been read down to the page's oldest match has no more to add.
            found = set(newest := nlargest(enough, found))
            below = {cell: last for cell, last in below.items() if last > newest[-1]}
        share = min(enough, 2 * max(share, enough // max(1, len(below))))
    yield list(found)
