"""A round robin: everyone meets everyone, in every seating equally often."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

from pencilpit.ladder.schedules.tournament import Attendance, TournamentFormat
from pencilpit.ladder.tournament.history import Drawn, Event, History, Leg, Paired
from pencilpit.ladder.tournament.table import TableRow

_Rounds = Iterator[list[tuple[int, ...]]]


class RoundRobin(TournamentFormat):
    """All rounds are drawn at once, so that nobody waits for a slow pairing."""

    @property
    def tie_breaks(self) -> tuple[str, ...]:
        return ("direct", "sonneborn_berger", "wins") if self.layout.seats > 1 else ()

    def draw(self, history: History, attendance: Attendance) -> Sequence[Event]:
        if history.rounds:
            return []
        entries, seats = list(history.seeds), self.layout.seats
        rounds = _circle(len(entries)) if seats == 2 else _orbits(len(entries), seats)
        # A group takes one order round the seats, and that leaves the orders of all but its first.
        groups = self.terms.groups * math.factorial(seats - 1)
        return [
            Drawn(tuple(Paired(tuple(entries[at] for at in met)) for met in each), groups)
            for each in rounds
        ]

    def seating(self, leg: Leg) -> tuple[str, ...]:
        first, *rest = leg.pairing.entries
        order, index = [first], leg.index
        while rest:
            index, at = divmod(index, len(rest))
            order.append(rest.pop(at))
        return tuple(order)

    def _merit(self, history: History) -> Callable[[TableRow], tuple[float, ...]]:
        if self.layout.seats > 1:
            return super()._merit(history)
        return lambda row: (row.matches > 0, row.points, -row.losses - row.missed)


def _circle(count: int) -> _Rounds:
    """Each plays once a round, and the best two seeds meet last."""
    ring = count - 1 + count % 2
    for turn in range(ring):
        seated = [0, *(1 + (at - turn) % ring for at in range(ring))]
        facing = (sorted((seated[at], seated[-1 - at])) for at in range(len(seated) // 2))
        yield [(one, other) for one, other in facing if other < count]


def _orbits(count: int, seats: int) -> _Rounds:
    """A round is one table moved along the field, so that all play equally often in it."""
    seen: set[tuple[int, ...]] = set()
    for met in combinations(range(count), seats):
        if met not in seen:
            moved = (tuple(sorted((at + by) % count for at in met)) for by in range(count))
            seen.update(tables := list(dict.fromkeys(moved)))
            yield tables
