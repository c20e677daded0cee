"""How long a call into a plugin may run.

Were each loop given the whole limit, a thousand matches of a broken game would hold a process for
half an hour. So a call that keeps being stopped gets less each time, and regains it slowly. It
never gets less than twice what it has lately been seen to need, which spares sound matches.
"""

from typing import NamedTuple

LEAST_SECONDS = 0.01

_SHRINKING = 4
_REGAINED_A_SECOND = 0.05
_MARGIN = 2
_MEMORY_SECONDS = 600


class Place(NamedTuple):
    game: str
    match: str
    """Empty for a call that is about no match."""
    call: str
    """The guarded function."""


class _Stop(NamedTuple):
    at: float
    limit_after: float
    match: str


class _Return(NamedTuple):
    at: float
    seconds: float


class TimeLimits:
    def __init__(self, seconds: float) -> None:
        self._whole = seconds
        self._last_stops: dict[tuple[str, str], _Stop] = {}
        self._slowest: dict[tuple[str, str], _Return] = {}

    def of(self, place: Place, now: float) -> float:
        if self._is_repeat(place):
            return LEAST_SECONDS
        needed = _MARGIN * self._needed(place, now)
        return min(self._whole, max(self._shrunk(place, now), needed, LEAST_SECONDS))

    def note_return(self, place: Place, seconds: float, now: float) -> None:
        if seconds > self._needed(place, now):
            self._slowest[place.game, place.call] = _Return(now, seconds)

    def note_stop(self, place: Place, now: float) -> None:
        if not self._is_repeat(place):
            limit = self._shrunk(place, now) / _SHRINKING
            self._last_stops[place.game, place.call] = _Stop(now, limit, place.match)

    def _is_repeat(self, place: Place) -> bool:
        """A match may be tried more than once on its way to being aborted."""
        stop = self._last_stops.get((place.game, place.call))
        return stop is not None and bool(place.match) and place.match == stop.match

    def _shrunk(self, place: Place, now: float) -> float:
        if (stop := self._last_stops.get((place.game, place.call))) is None:
            return self._whole
        return min(self._whole, stop.limit_after + (now - stop.at) * _REGAINED_A_SECOND)

    def _needed(self, place: Place, now: float) -> float:
        slowest = self._slowest.get((place.game, place.call))
        return slowest.seconds if slowest and now - slowest.at < _MEMORY_SECONDS else 0
