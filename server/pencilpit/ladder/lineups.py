"""A complete group of any shape, as what it adds to its line-up, and as one score in a duel."""

import math
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from statistics import fmean
from typing import NamedTuple, TypeAlias

from msgspec import Struct, msgpack

from pencilpit.ladder.groups import Group, Result
from pencilpit.ladder.ratings.lineup import LARGEST, Columns, Pattern, columns_of, share_of
from pencilpit.ladder.ratings.tally import Score, score

Played: TypeAlias = Sequence[tuple[tuple[str, ...], Result]]
"""Matches with results, each with its seating."""


class LineupIncrement(Struct, gc=False):
    """The host knows the entries' numbers, and the line-up's earlier games."""

    pattern: Pattern
    entries: tuple[str, ...]
    sums: list[float]
    games: list[int]
    starts: list[tuple[int, int]]

    @property
    def name(self) -> str:
        return _digest((self.pattern, self.entries))

    @property
    def pattern_name(self) -> str:
        return _digest(self.pattern)


class PairResult(NamedTuple):
    """One comparison of two entries, from the side of the first."""

    payoff: float
    opposing: float
    score: Score


def lineup_increment(
    played: Played, games: list[int], starts: list[tuple[int, int]]
) -> LineupIncrement:
    # In an order of their own, so that the same matches are the same line-up however they came.
    entries = tuple(dict.fromkeys(e for seating in sorted(s for s, _ in played) for e in seating))
    matches = sorted(
        ((tuple(map(entries.index, seating)), result) for seating, result in played),
        key=lambda match: (match[0], match[1].stopped_by),
    )
    seatings, results = zip(*matches, strict=True)
    stopped_by = tuple(result.stopped_by for result in results)
    pattern = Pattern(seatings, results[0].teams, results[0].roles, stopped_by)
    columns = columns_of(pattern)
    worst, scores = (LARGEST, _scores(columns, results)) if columns.sides > 1 else _means(results)
    sums = [worst, 1, *_outcomes(columns, results), *scores, len(games), 0, 0]
    return LineupIncrement(pattern, entries, sums, games, starts)


def pair_results(group: Group, entry: int, opponent: int) -> Iterator[PairResult]:
    """Two of a group's entries, by index: against each other, or else each in turn among others."""
    alone: dict[int, list[tuple[int, Result]]] = {entry: [], opponent: []}
    for slot, result in enumerate(group.slots):
        if not isinstance(result, Result) or result.payoffs is None:
            continue
        seated, teams, rated = group.seated(slot), result.teams, result.rated
        own, others = ([s for s, e in enumerate(seated) if e == each] for each in alone)
        if opposed := [(a, b) for a in own for b in others if teams[a] != teams[b]]:
            share = fmean(share_of(rated[a], rated[b], result.stake) for a, b in opposed)
            paid = (result.payoffs[seat] for seat in opposed[0])
            yield PairResult(next(paid), next(paid), Score(share, 1 - share))
        elif bool(own) != bool(others):
            alone[entry if own else opponent].append(((own or others)[0], result))
    turns = (sorted(each, key=lambda turn: turn[0]) for each in alone.values())
    for (seat, result), (other, opposing) in zip(*turns, strict=False):
        assert result.payoffs is not None and opposing.payoffs is not None
        scored = _in_turn(seat, result, other, opposing)
        yield PairResult(result.payoffs[seat], opposing.payoffs[other], scored)


def _in_turn(seat: int, result: Result, other: int, opposing: Result) -> Score:
    if len(result.teams) > 1:
        share = 0.5 + (_place(seat, result) - _place(other, opposing)) / 2
    elif result.stake:
        return score(result.rated[seat] * result.stake, opposing.rated[other] * result.stake)
    else:
        share = share_of(result.rated[seat], opposing.rated[other], 0)
    return Score(share, 1 - share)


def _place(seat: int, result: Result) -> float:
    """From 0 for last to 1 for first."""
    others = dict(zip(result.teams, result.rated, strict=True))
    own = others.pop(result.teams[seat])
    return fmean(share_of(own, each, result.stake) for each in others.values())


def _outcomes(columns: Columns, results: Sequence[Result]) -> list[float]:
    places = {place: [0.0] * 3 for place in columns.places}
    meetings = {both: [0.0] * 4 for both in columns.meetings}
    for seating, result in zip(columns.pattern.seatings, results, strict=True):
        assert result.payoffs is not None
        payoffs = [_finite(each) for each in result.payoffs]
        for seat, entry in enumerate(seating):
            sums = places[entry, seat]
            sums[0] += result.outcomes[seat] == "win"
            sums[1] += result.outcomes[seat] == "draw"
            sums[2] += payoffs[seat]
        for seats in columns.opposed:
            a, b = sorted(seats, key=seating.__getitem__)
            if seating[a] != seating[b]:
                sums = meetings[seating[a], seating[b]]
                sums[0] += result.rated[a] > result.rated[b]
                sums[1] += result.rated[a] < result.rated[b]
                sums[2] += payoffs[a]
                sums[3] += payoffs[b]
    return [each for sums in (*places.values(), *meetings.values()) for each in sums]


def _scores(columns: Columns, results: Sequence[Result]) -> list[float]:
    """By how much each strength did better than even."""
    scores = [0.0] * len(columns.strengths)
    for match, seat, other, contrast in columns.comparisons:
        result = results[match]
        surplus = share_of(result.rated[seat], result.rated[other], result.stake) - 0.5
        for strength, part in contrast:
            scores[strength] += columns.weight * surplus * part
    return [*scores, *(each * each for each in scores)]


def _means(results: Sequence[Result]) -> tuple[float, list[float]]:
    """A forfeit whose price is not known is kept apart, to be priced when the table is made."""
    priced = [_finite(each.rated[0]) for each in results if each.rated[0] > -math.inf]
    paid, forfeits = sum(priced) / len(results), 1 - len(priced) / len(results)
    worst = min(_finite(payoff) for result in results for payoff in result.payoffs or ())
    return worst, [paid, forfeits, paid * paid, paid * forfeits, forfeits * forfeits]


def _finite(payoff: float) -> float:
    return min(max(payoff, -LARGEST), LARGEST)


def _digest(value: object) -> str:
    return blake2b(msgpack.encode(value), digest_size=10).hexdigest()
