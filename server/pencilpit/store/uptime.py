"""A process's estimate of a game's uptime. Redis keeps the real one: see lua/uptime.lua."""

import secrets
from time import monotonic

_BEHIND_SECONDS = 0.25


class Uptime:
    def __init__(self) -> None:
        self._known = 0
        self._runs_from = 0.0
        self.after_outage = True
        """Whether Redis has yet to hear that this process was cut off, or has just started."""
        self.outages = 0
        self.worker = f"worker:{secrets.token_hex(6)}"
        """This process's field in the stored uptime, which holds when it last beat."""
        self._behind_until = 0.0

    def now(self) -> int:
        if self.after_outage:
            return self._known
        return self._known + max(0, int((monotonic() - self._runs_from) * 1000))

    def seconds_until(self, uptime: int) -> float:
        return self._runs_from + (uptime - self._known) / 1000 - monotonic()

    def set(self, uptime: int, still_ms: int, outages_told: int) -> None:
        """Take Redis's word. It is a reply's journey old, so estimates lag and never lead.

        Redis has not heard of an outage that began while the question was on its way.
        """
        self._known = uptime
        self._runs_from = monotonic() + still_ms / 1000
        self.after_outage = self.outages > outages_told

    def fall_behind(self) -> None:
        """Moves are queueing here through no fault of their players, so clocks should wait."""
        self._behind_until = monotonic() + _BEHIND_SECONDS

    @property
    def is_behind(self) -> bool:
        return monotonic() < self._behind_until

    def stop(self) -> None:
        self._known = self.now()
        self.outages += 1
        self.after_outage = True
