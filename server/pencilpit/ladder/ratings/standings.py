"""A ladder's table and its head-to-head records, worked out from its tallies."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from pencilpit.ladder.model import Counts, Entry
from pencilpit.ladder.ratings.bradley_terry import TALLY, Tallies, fit
from pencilpit.ladder.ratings.tally import Tally, evidence_of
from pencilpit.ladder.schedules.pairing import Contender


class Outcomes(Struct, frozen=True):
    wins: int
    draws: int
    losses: int
    payoff: float

    @property
    def matches(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def mean_payoff(self) -> float | None:
        return self.payoff / self.matches if self.matches else None


class Standing(Struct, frozen=True):
    rank: int
    entry: Entry
    rating: float
    half_width: float
    outcomes: Outcomes
    distinct: int
    counts: Counts


class Meeting(Struct, frozen=True):
    entry: Entry
    opponent: Entry
    outcomes: Outcomes


class Standings:
    """`entries` is in order of number, and holds every entry that the tallies name."""

    def __init__(
        self, entries: Sequence[Entry], counts: Mapping[str, Counts], tallies: bytes, anchor: str
    ) -> None:
        found = np.frombuffer(tallies, TALLY)
        # A tally is empty if its only results were those of a group that was then dropped.
        self._tallies = found = found[found["wins"] + found["draws"] + found["losses"] > 0]
        self._first, self._second = found["first"].astype(np.intp), found["second"].astype(np.intp)
        size = len(entries)
        # Of a house bot's versions, the newest that has played is the anchor.
        anchors = [e.number for e in entries if e.player == anchor and e.key in counts]
        rating, half_width = fit(size, without_repeats(found), max(anchors, default=None))

        def totals(as_first: str, as_second: str) -> list[float]:
            total = np.bincount(self._first, found[as_first], size)
            return [*map(float, total + np.bincount(self._second, found[as_second], size))]

        wins, draws = totals("wins", "losses"), totals("draws", "draws")
        losses, payoff = totals("losses", "wins"), totals("first_payoff", "second_payoff")
        distinct = totals("distinct", "distinct")
        order = np.argsort(-rating.round(6), kind="stable")
        self._place = np.argsort(order)
        self.rows = [
            Standing(
                rank,
                entries[n],
                float(rating[n]),
                float(half_width[n]),
                Outcomes(int(wins[n]), int(draws[n]), int(losses[n]), payoff[n]),
                round(min(distinct[n], wins[n] + draws[n] + losses[n])),
                counts.get(entries[n].key, Counts()),
            )
            for rank, n in enumerate(order.tolist(), 1)
        ]
        """Best first."""
        self.by_key = {row.entry.key: row for row in self.rows}

    def inform(self, contenders: Iterable[Contender]) -> None:
        """Give contenders their ratings, for pairing."""
        for contender in contenders:
            if row := self.by_key.get(contender.entry):
                contender.rating, contender.half_width = row.rating, row.half_width

    def meetings(
        self, entries: Sequence[Standing], opponents: Sequence[Standing], skip: int, most: int
    ) -> list[Meeting]:
        """The records of these entries against those, in order of rank."""
        size = len(self.rows)
        own = self._place[np.concatenate([self._first, self._second])]
        other = self._place[np.concatenate([self._second, self._first])]
        wanted = np.flatnonzero(_mask(entries, size)[own] & _mask(opponents, size)[other])
        page = wanted[np.argsort(own[wanted] * size + other[wanted])][skip : skip + most]
        return [
            Meeting(self.rows[own[n]].entry, self.rows[other[n]].entry, self._outcomes(n))
            for n in page.tolist()
        ]

    def _outcomes(self, side: int) -> Outcomes:
        """Sides are numbered through all the tallies' first entries, and then their second."""
        second, index = divmod(side, len(self._tallies))
        tally = self._tallies[index]
        wins, draws, losses = int(tally["wins"]), int(tally["draws"]), int(tally["losses"])
        if second:
            return Outcomes(losses, draws, wins, float(tally["second_payoff"]))
        return Outcomes(wins, draws, losses, float(tally["first_payoff"]))


def without_repeats(tallies: Tallies) -> Tallies:
    """Each tally shrunk to its `Tally.evidence`, so that it keeps its proportions."""
    repeating = (tallies["variations"] == 0) & (tallies["distinct"] < tallies["compared"])
    if not repeating.any():
        return tallies
    shrunk = tallies.copy()
    share = evidence_of(tallies["distinct"][repeating] / tallies["compared"][repeating])
    for column in Tally._fields[Tally._fields.index("wins") :]:
        shrunk[column][repeating] *= share
    return shrunk


def _mask(rows: Sequence[Standing], size: int) -> NDArray[np.bool_]:
    mask = np.zeros(size, dtype=bool)
    mask[[row.rank - 1 for row in rows]] = True
    return mask
