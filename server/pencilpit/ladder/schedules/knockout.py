"""A knockout: a seeded bracket, in which the best seeds get the byes and meet last."""

from collections.abc import Callable, Sequence

from pencilpit.ladder.schedules.tournament import Attendance, TournamentFormat
from pencilpit.ladder.tournament.history import (
    Bye,
    Drawn,
    Event,
    Extended,
    History,
    Paired,
    RoundPairing,
)
from pencilpit.ladder.tournament.table import DIGITS, TableRow

MOST_FURTHER_GROUPS = 5
"""Bots that never vary would stay tied for ever, so after these the better seed goes through."""


class Knockout(TournamentFormat):
    def draw(self, history: History, attendance: Attendance) -> Sequence[Event]:
        if not history.rounds:
            return [Drawn(_first_round(list(history.seeds)), self.terms.groups)]
        through = [
            each.entry if isinstance(each, Bye) else self.winner(history, each)
            for each in history.rounds[-1].draw
        ]
        if tied := tuple(position for position, each in enumerate(through) if each is None):
            return [Extended(tied)]
        left = [each for each in through if each is not None]
        draw = tuple(map(Paired, zip(left[::2], left[1::2], strict=False)))
        return [Drawn(draw, self.terms.groups)] if draw else []

    def rounds(self, history: History) -> int:
        return max(len(history.seeds) - 1, 0).bit_length()

    def winner(self, history: History, pairing: RoundPairing) -> str | None:
        """Who goes on to the next round, if that is settled."""
        if not pairing.is_settled:
            return None
        entries = sorted(pairing.entries, key=history.seeds.__getitem__)
        # One that was waited for in vain has retired, whatever the score.
        retired = {e for match, _ in pairing.scores() if not match.match for e in match.absent}
        merit = {
            each: (each not in retired, round(pairing.points(each), DIGITS)) for each in entries
        }
        may_go_on = not retired and len(pairing.legs) < self.terms.groups + MOST_FURTHER_GROUPS
        if may_go_on and len(set(merit.values())) == 1:
            return None
        return max(entries, key=merit.__getitem__)

    def _merit(self, history: History) -> Callable[[TableRow], tuple[float, ...]]:
        """Those who went out in one round share a place."""
        reached = dict.fromkeys(history.seeds, len(history.rounds) + 1)
        for pairing in history.pairings():
            if (winner := self.winner(history, pairing)) is not None:
                reached.update((each, pairing.round) for each in pairing.entries if each != winner)
        return lambda row: (reached[row.entry],)


def _first_round(entries: Sequence[str]) -> tuple[Paired | Bye, ...]:
    order = [0]
    while len(order) < len(entries):
        order = [each for seed in order for each in (seed, 2 * len(order) - 1 - seed)]
    return tuple(
        Paired((entries[better], entries[worse])) if worse < len(entries) else Bye(entries[better])
        for better, worse in zip(order[::2], order[1::2], strict=False)
    )
