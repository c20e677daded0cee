"""What a sandbox has printed: its start and its end, and how much in all."""

import threading

_KEPT = 1 << 15
"""Bytes, at each end."""


class Output:
    def __init__(self) -> None:
        self.spent = 0
        """Of the limit. A bot's moves count too, though they are not kept here."""
        self._start = self._end = b""
        self._left_out = 0
        self._lock = threading.Lock()

    def keep(self, data: bytes) -> None:
        with self._lock:
            room = _KEPT - len(self._start)
            self._start += data[:room]
            self._end += data[room:]
            if len(self._end) > 2 * _KEPT:
                self._trim()

    def __str__(self) -> str:
        with self._lock:
            self._trim()
            gap = f"\n[{self._left_out:,} bytes left out]\n" if self._left_out else ""
            return (self._start + gap.encode() + self._end).decode(errors="replace")

    def _trim(self) -> None:
        self._left_out += max(len(self._end) - _KEPT, 0)
        self._end = self._end[-_KEPT:]
