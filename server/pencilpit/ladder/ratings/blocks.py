"""Stored sums as arrays. A block is a ladder's tallies, or all its line-ups of one pattern."""

from abc import ABC, abstractmethod
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator
from copy import copy
from typing import NamedTuple, Self

import numpy as np
from msgspec import json
from numpy.lib.stride_tricks import sliding_window_view

from pencilpit.ladder.ratings.lineup import (
    COMPARED,
    DISTINCT,
    DOUBLE,
    GROUPS,
    PATTERN_MARK,
    Columns,
    Pattern,
    columns_of,
)
from pencilpit.ladder.ratings.matrices import Floats, Indexes
from pencilpit.ladder.ratings.tally import Tally, evidence_of

NO_SEAT = -1
_at = Tally._fields.index


class Place(NamedTuple):
    """Each record's entry in one seat, and its wins, draws, losses and payoff there."""

    entries: Indexes
    seat: int
    role: str
    outcomes: Floats


class Comparisons(NamedTuple):
    """What a fit needs of a block. The last axis of each array is the records."""

    strengths: list[tuple[Indexes, str]]
    """Entries, each in a role."""
    design: Floats
    """By comparison, what each strength adds to the first side's lead."""
    weight: Floats
    """By comparison."""
    surplus: Floats
    """By strength, the weight won beyond half."""
    scatter: Callable[[Floats], Floats]
    """Given the expected shares, each strength's summed squared error, a group being one term."""
    observations: float
    """How many independent figures the groups gave."""


class Block(ABC):
    """`table[rows]` are the records, and `entries` has a row for each entry that they name."""

    def __init__(self, table: Floats, rows: Indexes, entries: Indexes) -> None:
        self._table, self._rows, self.entries = table, rows, entries

    def __len__(self) -> int:
        return len(self._rows)

    def renumbered(self, indexes: Indexes) -> Self:
        """Without the records that name an entry whose index is -1, as is the last of them."""
        block, entries = copy(self), indexes.take(self.entries, mode="clip")
        kept = entries.min(axis=0) >= 0
        block._rows, block.entries = self._rows[kept], entries.compress(kept, axis=1)
        return block

    def sums(self, columns: int | slice) -> Floats:
        return np.asarray(self._table[self._rows, columns].T)

    def distinct(self) -> Floats:
        return self.sums(DISTINCT)

    def evidence(self) -> Floats:
        """As `Tally.evidence`."""
        compared, distinct, variations = self.sums(slice(COMPARED, None))
        repeating = (variations == 0) & (distinct < compared)
        return np.where(repeating, evidence_of(distinct / np.maximum(compared, distinct + 1e-9)), 1)

    @abstractmethod
    def places(self) -> Iterator[Place]: ...

    @abstractmethod
    def meetings(self) -> Iterator[tuple[Indexes, Indexes, Floats]]:
        """Opponents, with the first's wins, draws and losses, and both of their payoffs."""

    @abstractmethod
    def comparisons(self) -> Comparisons: ...


class TallyBlock(Block):
    def places(self) -> Iterator[Place]:
        everywhere, leading, following = np.split(
            self.sums(slice(_at("wins"), _at("weight_squared"))), 3
        )
        first, second = self.entries
        unknown = everywhere - leading - following
        for sums, seat, other in ((leading, 0, 1), (following, 1, 0), (unknown, NO_SEAT, NO_SEAT)):
            yield Place(first, seat, "", sums[:4])
            yield Place(second, other, "", sums[[2, 1, 0, 4]])

    def meetings(self) -> Iterator[tuple[Indexes, Indexes, Floats]]:
        yield self.entries[0], self.entries[1], self.sums(slice(_at("wins"), _at("leading_wins")))

    def comparisons(self) -> Comparisons:
        scores = self.sums(slice(_at("won"), _at("compared"))) * self.evidence()
        won, lost, won_squared, won_by_lost, lost_squared = scores

        def scatter(share: Floats) -> Floats:
            rest = 1 - share
            both = rest**2 * won_squared - 2 * rest * share * won_by_lost + share**2 * lost_squared
            return np.concatenate([both, both])

        design = np.array([[1.0, -1.0]])
        strengths = [(entries, "") for entries in self.entries]
        surplus = design.T * (won - lost) / 2
        return Comparisons(strengths, design, (won + lost)[None], surplus, scatter, 0)

    def stakes(self) -> tuple[float, float]:
        """A match's mean weight, and the ratio of scatter to information if all are independent."""
        evidence = self.evidence()
        squared, won, lost = self.sums(slice(_at("weight_squared"), _at("won_squared"))) @ evidence
        matches = (self.sums(slice(_at("wins"), _at("first_payoff"))) @ evidence).sum()
        return (won + lost) / matches, squared / (won + lost)


class LineupBlock(Block):
    def __init__(self, doubles: Floats, starts: Indexes, columns: Columns) -> None:
        numbers = doubles[starts + 1 + np.arange(columns.entries)[:, None]].astype(np.intp)
        table = sliding_window_view(doubles, columns.width)
        super().__init__(table, starts + 1 + columns.entries, numbers)
        self.columns = columns

    def places(self) -> Iterator[Place]:
        columns, groups = self.columns, self.sums(GROUPS)
        for n, ((entry, seat), times) in enumerate(columns.places.items()):
            at = columns.of_places.start + 3 * n
            wins, draws, payoff = self.sums(slice(at, at + 3))
            outcomes = np.stack([wins, draws, groups * times - wins - draws, payoff])
            yield Place(self.entries[entry], seat, columns.roles[seat], outcomes)

    def meetings(self) -> Iterator[tuple[Indexes, Indexes, Floats]]:
        groups = self.sums(GROUPS)
        for n, ((first, second), times) in enumerate(self.columns.meetings.items()):
            at = self.columns.of_meetings.start + 4 * n
            ahead, behind, *payoffs = self.sums(slice(at, at + 4))
            sums = np.stack([ahead, groups * times - ahead - behind, behind, *payoffs])
            yield self.entries[first], self.entries[second], sums

    def comparisons(self) -> Comparisons:
        columns, evidence = self.columns, self.evidence()
        weights = defaultdict[tuple[tuple[int, float], ...], float](float)
        for each in columns.comparisons:
            weights[each.contrast] += columns.weight
        design = np.zeros((len(weights), len(columns.strengths)))
        for row, contrast in zip(design, weights, strict=True):
            for strength, part in contrast:
                row[strength] = part
        weight = np.array([*weights.values()])[:, None]
        groups = self.sums(GROUPS) * evidence
        surplus, squares = np.split(self.sums(columns.of_scores) * evidence, 2)

        def scatter(share: Floats) -> Floats:
            due = design.T @ (weight * (share - 0.5))
            return np.asarray(squares - 2 * surplus * due + groups * due**2)

        strengths = [(self.entries[entry], role) for entry, role in columns.strengths]
        observations = groups.sum() * np.linalg.matrix_rank(design)
        return Comparisons(strengths, design, weight * groups, surplus, scatter, observations)


def tally_block(stored: bytes | bytearray) -> TallyBlock:
    table = np.frombuffer(stored, "<f8").reshape(-1, len(Tally._fields))
    # A tally is empty if its only results were those of a group that was then dropped.
    rows = np.flatnonzero(table[:, _at("wins") : _at("first_payoff")].any(axis=1))
    return TallyBlock(table, rows, table[rows, :2].T.astype(np.intp, order="C"))


def lineup_blocks(stored: bytes | bytearray) -> list[LineupBlock]:
    doubles = np.frombuffer(stored, "<f8").astype(np.float64, copy=False)
    values = doubles.data
    patterns: dict[float, tuple[Columns, array[int], int]] = {}
    at = 0
    while at < len(values):
        if (head := values[at]) == PATTERN_MARK:
            end = at + 2 + int(values[at + 1])
            columns = columns_of(
                json.decode(stored[(at + 2) * DOUBLE : end * DOUBLE], type=Pattern)
            )
            patterns[at], at = (columns, array("q"), 1 + columns.entries + columns.width), end
        else:
            _, starts, width = patterns[head]
            starts.append(at)
            at += width
    return [
        LineupBlock(doubles, np.array(starts, np.intp), columns)
        for columns, starts, _ in patterns.values()
        if starts
    ]
