"""One core, shared by a few matches."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

_MOST_MATCHES = 4
"""Each holds its bots' memory, also while it waits for a player elsewhere."""


class Core:
    """It asks for another match only while all of its own are waiting for others, so that work
    goes to whichever runner is free."""

    def __init__(self, number: int) -> None:
        self.number = number
        self.in_use = threading.Lock()
        """Held while a bot builds, starts or thinks."""
        self._changed = threading.Condition()
        self._matches = 0
        self._waiting = 0

    def wait_for_room(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting == self._matches < _MOST_MATCHES)

    def count_match(self, change: int) -> None:
        with self._changed:
            self._matches += change
            self._changed.notify()

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """One of its matches has nothing for it to do."""
        with self._changed:
            self._waiting += 1
            self._changed.notify()
        try:
            yield
        finally:
            with self._changed:
                self._waiting -= 1
