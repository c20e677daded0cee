"""A gauntlet: the first seed meets each of the others, who do not meet."""

from collections.abc import Callable, Sequence

from pencilpit.ladder.schedules.tournament import Attendance, TournamentFormat
from pencilpit.ladder.tournament.history import Drawn, Event, History, Paired
from pencilpit.ladder.tournament.table import DIGITS, TableRow


class Gauntlet(TournamentFormat):
    def draw(self, history: History, attendance: Attendance) -> Sequence[Event]:
        if history.rounds:
            return []
        challenger, *others = history.seeds
        return [Drawn(tuple(Paired((challenger, each)) for each in others), self.terms.groups)]

    def _merit(self, history: History) -> Callable[[TableRow], tuple[float, ...]]:
        """By share of the points, since the challenger plays for many more than the others."""
        return lambda row: (round(row.points / row.possible, DIGITS) if row.possible else -1,)
