"""Noticing that this process has been held up, which must not come out of a bot's time."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic, sleep

_TICK_SECONDS = 0.02
_STALL_SECONDS = 0.06


class StallMeter:
    """A thread that ticks while it is being used. A tick that comes late is a stall."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._users = 0
        self._ticked_at = 0.0
        self._stalled = 0.0
        threading.Thread(target=self._tick_for_ever, daemon=True).start()

    @contextmanager
    def running(self) -> Iterator[None]:
        with self._changed:
            if not self._users:
                self._ticked_at = monotonic()
                self._changed.notify()
            self._users += 1
        try:
            yield
        finally:
            with self._changed:
                self._users -= 1

    def seconds(self) -> float:
        """All that it has been stalled so far while running."""
        with self._changed:
            now = monotonic()
            if (gap := now - self._ticked_at) > _STALL_SECONDS:
                self._stalled += gap
            self._ticked_at = now
            return self._stalled

    def _tick_for_ever(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._users)
                self.seconds()
            sleep(_TICK_SECONDS)
