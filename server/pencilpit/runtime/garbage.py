"""Collecting garbage in steps too short to hold up a request.

Python collects when objects have grown by so many, and then walks all that were made since the
last time. In a steady crowd that is every waiting request at once. A timer bounds it instead.

Serving makes no cycles, so under load a walk costs much and finds nothing. After such a one, the
next steps only set the new objects aside, which is free. Those are walked once memory has doubled.
"""

import asyncio
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import thread_time

_STEP_SECONDS = 0.08
_COSTLY_SECONDS = 0.002
_STEPS_SPARED = 15
_STEPS_A_REVIEW = 40
_YOUNG = 1
_QUICK_BLOCKS = 100_000
"""Up to about this many blocks of memory, all objects can be walked in 10 ms."""
_LEAST_GROWTH_BLOCKS = 2_000_000


class _Collector:
    def __init__(self) -> None:
        self._frozen = sys.getallocatedblocks()
        self._after_whole = self._after_thaw = self._steps = self._spared = 0
        self.timer = asyncio.get_running_loop().call_later(_STEP_SECONDS, self._step)

    def _step(self) -> None:
        self._steps += 1
        if self._spared:
            self._spared -= 1
            gc.freeze()
        else:
            began = thread_time()
            if not gc.collect(_YOUNG) and thread_time() - began > _COSTLY_SECONDS:
                self._spared = _STEPS_SPARED
        if self._steps % _STEPS_A_REVIEW == 0:
            self._review()
        self.timer = asyncio.get_running_loop().call_later(_STEP_SECONDS, self._step)

    def _review(self) -> None:
        """Few cycles outlive a step, so a long walk waits until memory has doubled."""
        blocks = self._blocks()
        if blocks - self._after_thaw > max(self._after_thaw, _LEAST_GROWTH_BLOCKS):
            gc.unfreeze()
            gc.collect()
            gc.freeze()
            self._after_whole = self._after_thaw = self._blocks()
        elif self._after_whole + _QUICK_BLOCKS / 10 < blocks <= _QUICK_BLOCKS:
            gc.collect()
            self._after_whole = self._blocks()

    def _blocks(self) -> int:
        return sys.getallocatedblocks() - self._frozen


@contextmanager
def collecting_in_steps() -> Iterator[None]:
    """Whatever exists on entry is taken to last, and is set aside at once."""
    gc.collect()
    gc.freeze()
    gc.disable()
    collector = _Collector()
    try:
        yield
    finally:
        collector.timer.cancel()
        gc.enable()
