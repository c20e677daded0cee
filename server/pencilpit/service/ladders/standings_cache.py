"""Standings, fitted in a thread so that moves go on, and kept until there is a new result."""

import asyncio
import logging
import os
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from threading import Thread
from typing import TYPE_CHECKING, TypeVar

from msgspec import Struct

from pencilpit.ladder.model import Ladder, Progress
from pencilpit.ladder.scoring import RatingTerms, rating_terms
from pencilpit.store.errors import Unavailable
from pencilpit.store.game import GameStore
from pencilpit.store.ladders.sums import Sums, read_sums

if TYPE_CHECKING:
    from pencilpit.ladder.ratings.standings import Standings

logger = logging.getLogger(__name__)

T = TypeVar("T")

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
        own = self.progress
        counted = own.ended >= progress.ended and own.recounts >= progress.recounts
        return counted and own.roster >= progress.roster

    def is_younger_than(self, seconds: float) -> bool:
        return time.monotonic() - self.made < max(seconds, _REST_FACTOR * self.cost)


class StandingsCache:
    """Each ladder has at most one fit under way, which all who want its standings share."""

    def __init__(self, store: GameStore) -> None:
        self._store = store
        self._tables: dict[str, _Fitted] = {}
        self._fitting: dict[str, asyncio.Task[_Fitted]] = {}
        self._closed = False
        store.connection.on_new_history += [self._tables.clear, self._fitting.clear]

    async def current(self, ladder: Ladder, progress: Progress) -> "Standings":
        """Exact, except that a large ladder which is being played on may lag by a few seconds."""
        table = self._tables.get(ladder.name)
        while table is None or not _will_do(table, progress):
            if self._closed:
                raise Unavailable("The server is stopping")
            await asyncio.wait([task := self._refreshing(ladder, progress)])
            table = None if task.cancelled() else task.result()
        return table.standings

    def recent(self, ladder: Ladder, progress: Progress) -> "Standings | None":
        """Whatever is at hand, for pairing, which must never wait for a fit."""
        table = self._tables.get(ladder.name)
        fresh = table and (table.covers(progress) or table.is_younger_than(_PAIRING_SECONDS))
        if not fresh and progress.ended and not self._closed:
            self._refreshing(ladder, progress)
        return table.standings if table else None

    def close(self) -> None:
        """Wait for no fit any longer."""
        self._closed = True
        for task in self._fitting.values():
            task.cancel()

    def _refreshing(self, ladder: Ladder, progress: Progress) -> asyncio.Task[_Fitted]:
        task = self._fitting.get(ladder.name)
        if task is None or task.done():
            task = asyncio.create_task(self._refresh(ladder, progress))
            task.add_done_callback(partial(self._keep, ladder.name))
            self._fitting[ladder.name] = task
        return task

    async def _refresh(self, ladder: Ladder, progress: Progress) -> _Fitted:
        sums = await read_sums(self._store, ladder.name)
        terms = rating_terms(self._store.plugin, ladder)
        standings, cost = await in_own_thread(partial(_fit, sums, terms))
        return _Fitted(standings, progress, time.monotonic(), cost)

    def _keep(self, ladder: str, task: asyncio.Task[_Fitted]) -> None:
        if is_latest := self._fitting.get(ladder) is task:
            del self._fitting[ladder]
        if task.cancelled():
            return
        if (error := task.exception()) is not None:
            level = logging.DEBUG if isinstance(error, Unavailable) else logging.ERROR
            logger.log(level, "The standings of %s were not fitted", ladder, exc_info=error)
        elif is_latest:
            self._tables.pop(ladder, None)
            self._tables[ladder] = task.result()
            if len(self._tables) > _MOST_KEPT:
                del self._tables[next(iter(self._tables))]


async def in_own_thread(work: Callable[[], T]) -> T:
    """Unlike a pool's, this thread waits behind no other, and the process may exit without it."""
    outcome = Future[T]()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    Thread(target=run, name="standings", daemon=True).start()
    return await asyncio.wrap_future(outcome)


def _will_do(table: _Fitted, progress: Progress) -> bool:
    may_lag = table.cost > _CHEAP_SECONDS and progress.running > 0 and table.is_younger_than(0)
    return (may_lag and table.progress.rulings >= progress.rulings) or table.covers(progress)


def _fit(sums: Sums, terms: RatingTerms) -> tuple["Standings", float]:
    # numpy is slow to import, so it waits until it is needed. Left to itself it would take every
    # core, and spin on them afterwards.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from pencilpit.ladder.ratings.standings import Standings

    began = time.thread_time()
    return Standings(*sums, terms), time.thread_time() - began
