"""A ladder's tables and its head-to-head records, worked out from its sums.

All is kept in arrays, and a row is made only when it is asked for.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from pencilpit.ladder.model import Counts, Entry
from pencilpit.ladder.ratings.blocks import Block, lineup_blocks, tally_block
from pencilpit.ladder.ratings.bradley_terry import CENTRE, PRIOR_ELO, fit
from pencilpit.ladder.ratings.estimates import Estimates
from pencilpit.ladder.ratings.matrices import Floats, Indexes
from pencilpit.ladder.ratings.means import mean_payoffs
from pencilpit.ladder.ratings.tally import Z_95
from pencilpit.ladder.schedules.contender import Contender
from pencilpit.ladder.scoring import RatingTerms

PerPlayer: TypeAlias = Literal["newest", "best", "current"]
"""`current` is for a ladder with one entry a player."""
Mask: TypeAlias = NDArray[np.bool_]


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


class Figures(Struct, frozen=True):
    """How an entry has done, in one role or in all."""

    rated: bool
    rating: float
    half_width: float
    outcomes: Outcomes


class Standing(Figures, frozen=True):
    rank: int
    entry: Entry
    distinct: int
    counts: Counts
    by_payoff: bool
    """Whether `rating` is a mean payoff."""
    stronger_than_next: float | None
    by_role: dict[str, Figures]
    by_seat: dict[int, Outcomes]


class Meeting(Struct, frozen=True):
    entry: Entry
    opponent: Entry
    outcomes: Outcomes


class Table(Struct, frozen=True):
    """Entries, by their index in the standings, best first."""

    order: Indexes
    role: str | None


class Standings:
    """An entry that is `excluded` or disqualified is unrated, and its groups count for nobody.

    `entries` is in order of number. The disqualified are ranked last.
    """

    def __init__(
        self,
        entries: Sequence[Entry],
        counts: Mapping[str, Counts],
        tallies: bytes | bytearray,
        lineups: bytes | bytearray,
        terms: RatingTerms,
        excluded: Collection[str] = (),
    ) -> None:
        self.entries, self.terms, self._counts = entries, terms, counts
        self._index = {entry.key: n for n, entry in enumerate(entries)}
        self._players: dict[str, int] = {}
        numbered = (self._players.setdefault(e.player.lower(), len(self._players)) for e in entries)
        self._player = np.fromiter(numbered, np.intp)
        size, numbers = len(entries), np.fromiter((entry.number for entry in entries), np.intp)
        indexes = np.full(numbers.max(initial=0) + 2, -1)
        self._disqualified = np.fromiter((entry.disqualified for entry in entries), bool)
        left_out = self.among(excluded) | self._disqualified
        indexes[numbers] = np.where(left_out, -1, np.arange(size))

        shaped = [kept for each in lineup_blocks(lineups) if (kept := each.renumbered(indexes))]
        # Beside line-ups, a duel's tally is the same results over again.
        pairs = tally_block(b"" if terms.is_duel and lineups else tallies).renumbered(indexes)
        self._add_up([*shaped, pairs])
        self._estimates: dict[str | None, Estimates]
        if terms.by_payoff:
            self._estimates = dict.fromkeys((None, *terms.roles), mean_payoffs(size, shaped))
        else:
            opposed: list[Block] = [each for each in shaped if each.columns.comparisons]
            self._estimates = fit(size, [*opposed, pairs] if pairs else opposed, self._anchor())
        self._meetings = [each for block in (*shaped, pairs) for each in block.meetings()]
        self._tables: dict[tuple[str | None, PerPlayer | None], Table] = {}
        self.table()

    @cached_property
    def rows(self) -> list[Standing]:
        """All of them, best first."""
        return [self.row(self.table(), place) for place in range(len(self.entries))]

    def table(self, role: str | None = None, per_player: PerPlayer | None = None) -> Table:
        """A role's table lists only those that have played it."""
        if (table := self._tables.get((role, per_player))) is not None:
            return table
        estimates = self._estimates_of(role)
        rating = estimates.rating if self.terms.by_payoff else estimates.rating.round(6)
        order = np.lexsort((-rating, ~estimates.rated, self._disqualified))
        if role is not None:
            order = order[estimates.rated[order]]
        if per_player == "current":
            order = order[~np.fromiter((entry.replaced for entry in self.entries), bool)[order]]
        elif per_player is not None:
            preferred = order if per_player == "best" else np.sort(order)[::-1]
            _, firsts = np.unique(self._player[preferred], return_index=True)
            order = order[np.isin(order, preferred[firsts])]
        table = self._tables[role, per_player] = Table(order, role)
        return table

    def row(self, table: Table, place: int) -> Standing:
        index, *below = table.order[place : place + 2].tolist()
        entry, figures = self.entries[index], self._figures(index, table.role)
        estimates = self._estimates_of(table.role)
        by_seat = {
            seat: self._outcomes(index, table.role, seat) for seat in range(self.terms.seats)
        }
        return Standing(
            figures.rated,
            figures.rating,
            figures.half_width,
            figures.outcomes,
            rank=place + 1,
            entry=entry,
            distinct=round(min(self._distinct[index], figures.outcomes.matches)),
            counts=self._counts.get(entry.key, Counts()),
            by_payoff=self.terms.by_payoff,
            stronger_than_next=estimates.chance_stronger(index, *below) if below else None,
            by_role={role: self._figures(index, role) for role in self.terms.roles},
            by_seat={seat: each for seat, each in by_seat.items() if each.matches},
        )

    def among(self, keys: Iterable[str]) -> Mask:
        mask = np.zeros(len(self.entries), dtype=bool)
        mask[[self._index[key] for key in keys if key in self._index]] = True
        return mask

    def matching(self, player: str | None, version: str | None = None) -> Mask:
        mask = np.ones(len(self.entries), dtype=bool)
        if player is not None:
            mask &= self._player == self._players.get(player.lower(), -1)
        if version is not None:
            mask[mask] = [self.entries[n].version == version for n in np.flatnonzero(mask).tolist()]
        return mask

    def inform(self, contenders: Iterable[Contender]) -> None:
        """Give contenders their ratings, for pairing. Mean payoffs are no guide to that."""
        estimates = self._estimates[None]
        for contender in () if self.terms.by_payoff else contenders:
            if (index := self._index.get(contender.entry)) is not None:
                contender.rating = estimates.rating.item(index)
                contender.half_width = estimates.half_width.item(index)

    def meetings(
        self, entries: Mask, opponents: Mask, skip: int, most: int, *, by_player: bool = False
    ) -> list[Meeting]:
        """The records of these entries against those, in order of rank.

        With `by_player`, a player's versions are added together under its best.
        """
        order = self.table().order
        place, size = np.argsort(order), len(order)
        if by_player:
            best = np.full(len(self._players), size)
            np.minimum.at(best, self._player, place)
            place = best[self._player]
        found = [np.zeros(0, np.intp)]
        sums: list[Floats] = [np.zeros((4, 0))]
        for first, second, both in self._meetings:
            for own, other, at in ((first, second, [0, 1, 2, 3]), (second, first, [2, 1, 0, 4])):
                wanted = np.flatnonzero(entries[own] & opponents[other])
                found.append(place[own[wanted]] * size + place[other[wanted]])
                sums.append(both[:, wanted][at])
        met, which = np.unique(np.concatenate(found), return_inverse=True)
        page = slice(skip, skip + most)
        totals = np.stack([np.bincount(which, each)[page] for each in np.hstack(sums)], axis=1)
        return [
            Meeting(
                self.entries[order[both // size]], self.entries[order[both % size]], _counted(each)
            )
            for both, each in zip(met[page].tolist(), totals, strict=True)
        ]

    def _add_up(self, blocks: Sequence[Block]) -> None:
        size = len(self.entries)
        self._places: dict[tuple[int, str], Floats] = {}
        self._distinct = np.zeros(size)
        for block in blocks:
            for entries, seat, role, outcomes in block.places():
                if (totals := self._places.get((seat, role))) is None:
                    totals = self._places[seat, role] = np.zeros((4, size))
                for total, added in zip(totals, outcomes, strict=True):
                    np.add.at(total, entries, added)
            distinct = block.distinct()
            for entries in block.entries:
                np.add.at(self._distinct, entries, distinct)

    def _anchor(self) -> int | None:
        """Of a house bot's versions, the newest that has played."""
        versions = np.flatnonzero(self.matching(self.terms.anchor)).tolist()
        return max((n for n in versions if self._outcomes(n, None).matches), default=None)

    def _estimates_of(self, role: str | None) -> Estimates:
        if role not in self._estimates:
            nothing = np.zeros(len(self.entries))
            rating, half_width = nothing + CENTRE, nothing + Z_95 * PRIOR_ELO
            self._estimates[role] = Estimates(nothing > 0, rating, half_width, nothing, nothing)
        return self._estimates[role]

    def _figures(self, index: int, role: str | None) -> Figures:
        estimates, outcomes = self._estimates_of(role), self._outcomes(index, role)
        rating = estimates.rating.item(index)
        if self.terms.by_payoff:
            outcomes = replace(outcomes, payoff=rating * outcomes.matches)
        return Figures(
            estimates.rated.item(index), rating, estimates.half_width.item(index), outcomes
        )

    def _outcomes(self, index: int, role: str | None, seat: int | None = None) -> Outcomes:
        found = [
            totals[:, index].tolist()
            for (at, played), totals in self._places.items()
            if role in (None, played) and seat in (None, at)
        ]
        return _counted(map(sum, zip((0, 0, 0, 0), *found, strict=True)))


def _counted(sums: Iterable[float]) -> Outcomes:
    wins, draws, losses, payoff = sums
    return Outcomes(round(wins), round(draws), round(losses), float(payoff))
