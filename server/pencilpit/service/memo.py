"""An answer about a game that is kept until the game stirs, so that idle games cost no reads."""

import asyncio
from collections.abc import Callable, Coroutine
from time import monotonic
from typing import Any, Generic, TypeVar

from pencilpit.ladder.model import MAIN
from pencilpit.store.game import ACTIVITY, GameStore
from pencilpit.store.ladders.topics import pairing_topic, progress_topic
from pencilpit.store.wakeups import Watch

T = TypeVar("T")

_TOPICS = (ACTIVITY, pairing_topic(MAIN), progress_topic(MAIN))


class Memo(Generic[T]):
    """It lasts until any process changes a match or the main ladder, and `least_seconds` at least.

    It watches from its first use for as long as the process runs.
    """

    def __init__(self, store: GameStore, least_seconds: float = 0) -> None:
        self._store = store
        self._least_seconds = least_seconds
        self._watches: list[Watch] = []
        self._reading: asyncio.Task[T] | None = None
        self._read_at = 0.0

    def get(self, read: Callable[[], Coroutine[Any, Any, T]]) -> asyncio.Future[T]:
        """Any reading starts at once, so several can be under way before the first is awaited."""
        if self._reading is None or self._is_stale(self._reading):
            if not self._watches:
                self._watches = [self._store.topics.watch(each).__enter__() for each in _TOPICS]
            for watch in self._watches:
                watch.clear()
            self._reading, self._read_at = asyncio.create_task(read()), monotonic()
        return asyncio.shield(self._reading)

    def _is_stale(self, reading: asyncio.Task[T]) -> bool:
        if reading.done() and (reading.cancelled() or reading.exception()):
            return True
        has_stirred = any(watch.woken for watch in self._watches)
        return has_stirred and monotonic() - self._read_at >= self._least_seconds
