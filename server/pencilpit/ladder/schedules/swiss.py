"""A Swiss: round by round, entries meet others who have done as well as they have."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import permutations

from pencilpit.ladder.schedules.swiss_pairing import SwissField, pair_off, seat_at_tables
from pencilpit.ladder.schedules.tournament import Attendance, TournamentFormat
from pencilpit.ladder.tournament.history import Bye, Drawn, Event, History, Paired
from pencilpit.ladder.tournament.table import tally
from pencilpit.ladder.tournament.terms import swiss_rounds

_LARGE_FIELD = 128
"""Beyond this, a matching takes long enough to matter that it keeps the interpreter's lock."""


class Swiss(TournamentFormat):
    @property
    def tie_breaks(self) -> tuple[str, ...]:
        return "buchholz", "sonneborn_berger", "direct", "wins"

    def rounds(self, history: History) -> int:
        if history.is_finished or not history.seeds:
            return len(history.rounds)
        return swiss_rounds(self.terms, self.layout.seats, len(history.seeds))

    def draw(self, history: History, attendance: Attendance) -> Sequence[Event]:
        """It ends early if too few are left, or if they could only meet again."""
        seats, rounds_left = self.layout.seats, self.rounds(history) - len(history.rounds)
        left = [each for each in history.seeds if each not in attendance.gone]
        if rounds_left <= 0 or len(left) < seats:
            return []
        # Nobody waits twice running for the same entry, unless there is no round without it.
        lapsed = _lapsed(history)
        there = [each for each in left if not (each in lapsed and attendance.is_away(each))]
        for entries in (there, left):
            if len(entries) >= seats and (draw := self._draw(history, attendance, entries)):
                # With teams, each has each of the others for a partner.
                return [Drawn(draw, self.terms.groups * (seats - 1 if self.layout.teams else 1))]
        return []

    def _draw(
        self, history: History, attendance: Attendance, entries: list[str]
    ) -> tuple[Paired | Bye, ...]:
        seats = self.layout.seats
        rows = tally(history, "swiss", seats, attendance.disqualified)
        order = sorted(entries, key=lambda each: -rows[each].points)
        ranks = {entry: rank for rank, entry in enumerate(order)}
        met = Counter[tuple[int, ...]]()
        byes = Counter(entry for each in history.rounds for entry in each.byes)
        for pairing in history.pairings():
            met.update(permutations((ranks[e] for e in pairing.entries if e in ranks), 2))
            if all(match.absent for match, _ in pairing.scores()):
                byes.update(pairing.entries)  # Nobody is to sit out two rounds, for any reason.
        field = SwissField([rows[each].points for each in order], [byes[e] for e in order], met)
        if seats > 2:
            tables = seat_at_tables(field, seats)
        else:
            matching = partial(pair_off, field, self.rounds(history) - len(history.rounds))
            tables = self.offload(matching) if len(order) > _LARGE_FIELD else matching()
        if not tables:
            return ()
        seated = {rank for table in tables for rank in table}
        return (
            *(Paired(tuple(order[rank] for rank in table)) for table in tables),
            *(Bye(entry) for entry, rank in ranks.items() if rank not in seated),
        )


def _lapsed(history: History) -> set[str]:
    """Those who missed the end of the latest round, or were left out of it."""
    if not history.rounds:
        return set()
    latest = history.rounds[-1]
    lapsed = history.seeds.keys() - latest.byes
    for pairing in latest.pairings:
        last = (pairing.legs[-1].matches or ())[-1]
        lapsed.difference_update(each for each in pairing.entries if each not in last.absent)
    return lapsed
