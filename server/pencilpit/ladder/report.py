"""A tournament as it stands, for those who follow it."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property

from pencilpit.ladder.groups import Group
from pencilpit.ladder.model import Entry, Ladder, Progress
from pencilpit.ladder.schedules.formats import format_of
from pencilpit.ladder.schedules.tournament import seeded
from pencilpit.ladder.tournament.history import Fielded, History, RoundPairing
from pencilpit.ladder.tournament.table import DIGITS, TableRow, forfeit_price
from pencilpit.match.layout import SeatLayout


class TournamentReport:
    """Until it begins, its rows are those who have entered, in the order of their seeds."""

    def __init__(
        self,
        ladder: Ladder,
        layout: SeatLayout,
        progress: Progress,
        entries: Sequence[Entry],
        history: History,
        groups: Mapping[int, Group],
    ) -> None:
        if not history.seeds:
            entered = (each for each in entries if each.entered or each.fielded)
            history = History([Fielded(seeded(ladder, entered))])
        self.format = format_of(ladder, layout)
        self.progress = progress
        self.entries = entries
        self.history = history
        self.disqualified = {each.key for each in entries if each.disqualified}
        self._groups = groups

    @cached_property
    def rows(self) -> list[TableRow]:
        return self.format.table(self.history, self.disqualified)

    @property
    def round(self) -> int:
        """The earliest that is not over, or else the last. 0 before the first."""
        unscored = next(iter(self.history.unscored.values()), None)
        return unscored.pairing.round if unscored else len(self.history.rounds)

    @property
    def share_played(self) -> float:
        history = self.history
        if not history.legs:
            return 0
        drawn = len(history.rounds) / self.format.rounds(history)
        return drawn * (1 - len(history.unscored) / len(history.legs))

    @property
    def winner(self) -> str | None:
        """Whoever is alone in first place at the end, unless the end was an abort."""
        if self.progress.status != "finished" or self.progress.aborted_by_owner:
            return None
        first = [row for row in self.rows if row.place == 1]
        has_taken_part = any(row.matches or row.points for row in first)
        return first[0].entry if len(first) == 1 and has_taken_part else None

    def round_of(self, group: int) -> int | None:
        legs = self.history.legs
        return legs[group].pairing.round if group < len(legs) else None

    def matches(self, pairing: RoundPairing) -> list[str]:
        """The ids of those that have started."""
        found: list[str] = []
        for leg in pairing.legs:
            if leg.matches is not None:
                found += (each.match for each in leg.matches if each.match)
            elif group := self._groups.get(leg.number):
                found += group.match_ids()
        return found

    def points(self, pairing: RoundPairing) -> list[float]:
        """Each entry's so far. Alone, its mean payoff."""
        if len(pairing.entries) > 1:
            return [round(pairing.points(each), DIGITS) for each in pairing.entries]
        paid = [max(each.points[0], self._forfeit_price) for each, _ in pairing.scores()]
        return [round(math.fsum(paid) / (len(paid) or 1), DIGITS)]

    @cached_property
    def _forfeit_price(self) -> float:
        return forfeit_price(self.history.pairings())
