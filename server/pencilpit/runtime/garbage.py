"""Collecting garbage in steps too short to hold up a request.

Python collects when objects have grown by so many, and then walks all that were made since the
last time. In a steady crowd that is every waiting request at once. A timer bounds it instead.
"""

import asyncio
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import thread_time

_PAUSE_SECONDS = 0.015
"""Steps come as often as makes each about this long, within the next two bounds."""
_SOONEST_SECONDS = 0.08
_LATEST_SECONDS = 0.8
_STEPS_A_REVIEW = 40
_YOUNG = 1
_QUICK_BLOCKS = 100_000
"""Up to about this many blocks of memory, all objects can be walked in 10 ms."""
_LEAST_GROWTH_BLOCKS = 2_000_000


class _Collector:
    def __init__(self) -> None:
        self._frozen = sys.getallocatedblocks()
        self._after_whole = self._steps = 0
        self._interval = _SOONEST_SECONDS
        self.timer = asyncio.get_running_loop().call_later(self._interval, self._step)

    def _step(self) -> None:
        self._steps += 1
        if self._steps % _STEPS_A_REVIEW == 0 and self._is_whole_collection_due():
            gc.collect()
            self._after_whole = self._blocks()
        else:
            began = thread_time()
            gc.collect(_YOUNG)
            fitting = (
                self._interval * _PAUSE_SECONDS / max(thread_time() - began, _PAUSE_SECONDS / 1.25)
            )
            self._interval = min(max(fitting, _SOONEST_SECONDS), _LATEST_SECONDS)
        self.timer = asyncio.get_running_loop().call_later(self._interval, self._step)

    def _is_whole_collection_due(self) -> bool:
        """Few cycles outlive a step, so a long one waits until memory has doubled."""
        growth = (blocks := self._blocks()) - self._after_whole
        if blocks <= _QUICK_BLOCKS:
            return growth > _QUICK_BLOCKS / 10
        return growth > max(self._after_whole, _LEAST_GROWTH_BLOCKS)

    def _blocks(self) -> int:
        return sys.getallocatedblocks() - self._frozen


@contextmanager
def collecting_in_steps() -> Iterator[None]:
    """Whatever exists on entry is taken to last, and is never walked again."""
    gc.collect()
    gc.freeze()
    gc.disable()
    collector = _Collector()
    try:
        yield
    finally:
        collector.timer.cancel()
        gc.enable()
