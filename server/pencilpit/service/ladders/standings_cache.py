"""Standings, fitted in a thread so that moves go on, and kept until there is a new result."""

import asyncio
import logging
import os
import time
from typing import TYPE_CHECKING

from msgspec import Struct

from pencilpit.ladder.model import Counts, Entry, Progress
from pencilpit.store.errors import Unavailable
from pencilpit.store.game import GameStore
from pencilpit.store.ladders import reading

if TYPE_CHECKING:
    from pencilpit.ladder.ratings.standings import Standings

logger = logging.getLogger(__name__)

_MOST_KEPT = 32
_CHEAP_SECONDS = 0.05
_REST_FACTOR = 10
"""A fit that is not cheap is reused for this many times as long as it took."""
_PAIRING_SECONDS = 0.25


class _Fitted(Struct, frozen=True):
    standings: "Standings"
    progress: Progress
    """It counts at least this much."""
    made: float
    cost: float

    def covers(self, progress: Progress) -> bool:
        return self.progress.ended >= progress.ended and self.progress.roster >= progress.roster

    def is_younger_than(self, seconds: float) -> bool:
        return time.monotonic() - self.made < max(seconds, _REST_FACTOR * self.cost)


class StandingsCache:
    def __init__(self, store: GameStore) -> None:
        self._store = store
        self._tables: dict[str, _Fitted] = {}
        store.connection.on_new_history.append(self._tables.clear)
        self._fitting = asyncio.Lock()
        self._behind_the_scenes: asyncio.Task[None] | None = None

    async def current(self, ladder: str, progress: Progress) -> "Standings":
        """Exact, except that a large ladder which is being played on may lag by a few seconds."""
        if (table := self._usable(ladder, progress)) is None:
            async with self._fitting:
                table = self._usable(ladder, progress) or await self._refresh(ladder, progress)
        return table.standings

    def recent(self, ladder: str, progress: Progress) -> "Standings | None":
        """Whatever is at hand, for pairing, which must never wait for a fit."""
        table = self._tables.get(ladder)
        fresh = table and (table.covers(progress) or table.is_younger_than(_PAIRING_SECONDS))
        if not fresh and progress.ended and self._behind_the_scenes is None:
            self._behind_the_scenes = asyncio.create_task(self._refresh_quietly(ladder, progress))
        return table.standings if table else None

    def _usable(self, ladder: str, progress: Progress) -> _Fitted | None:
        table = self._tables.get(ladder)
        if table is None or table.covers(progress):
            return table
        may_lag = table.cost > _CHEAP_SECONDS and progress.running
        return table if may_lag and table.is_younger_than(0) else None

    async def _refresh_quietly(self, ladder: str, progress: Progress) -> None:
        try:
            await self.current(ladder, progress)
        except Unavailable as error:
            logger.debug("Pairing goes on with older ratings: %s", error)
        finally:
            self._behind_the_scenes = None

    async def _refresh(self, ladder: str, progress: Progress) -> _Fitted:
        tallies = await reading.tallies(self._store, ladder)
        entries, counts = await reading.roster(self._store, ladder)
        anchor = self._store.plugin.anchor
        standings, cost = await asyncio.to_thread(_fit, entries, counts, tallies, anchor)
        self._tables.pop(ladder, None)
        table = self._tables[ladder] = _Fitted(standings, progress, time.monotonic(), cost)
        if len(self._tables) > _MOST_KEPT:
            del self._tables[next(iter(self._tables))]
        return table


def _fit(
    entries: list[Entry], counts: dict[str, Counts], tallies: list[bytes], anchor: str
) -> tuple["Standings", float]:
    # numpy is slow to import, so it waits until it is needed. Left to itself it would take every
    # core, and spin on them afterwards.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from pencilpit.ladder.ratings.standings import Standings

    began = time.thread_time()
    return Standings(entries, counts, b"".join(tallies), anchor), time.thread_time() - began
