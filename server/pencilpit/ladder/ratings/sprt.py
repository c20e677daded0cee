"""A duel's sequential probability ratio test: no stronger, against stronger by a margin."""

import math
from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from pencilpit.ladder.ratings.tally import ELO, Z_95, Pairs, Score, Tally

Verdict: TypeAlias = Literal["stronger", "not_stronger", "undecided"]
UndecidedBy: TypeAlias = Literal["max_matches", "repeats"]

BOUND = 2.94
"""log(0.95 / 0.05): either error is made one time in twenty."""

_STALE_GAMES = 60
_STALE_SHARE = 0.05
"""A duel stops after this many games without a new one, plus this share of its distinct ones."""
_MOSTLY_REPEATS = 0.5
_ONE_SIDED = 0.8


class Difference(NamedTuple):
    elo: float
    low: float
    high: float


class Sprt(Struct, frozen=True, array_like=True):
    """How far a duel's test has got. It is stored by position: add a field only at the end."""

    taken: int = 0
    """How many pairs have been weighed or left out."""
    pairs: Pairs = Pairs()
    verdict: Verdict | None = None
    evidence: float = 1.0
    """The duel's `Tally.evidence` when the latest pair was taken."""
    distinct: float = 0
    compared: float = 0
    """With `distinct`, the tally when a new game was last seen."""
    ran_dry: bool = False

    @property
    def weighed(self) -> Pairs:
        return self.pairs.scaled(self.evidence)

    @property
    def undecided_by(self) -> UndecidedBy | None:
        if self.verdict != "undecided":
            return None
        return "repeats" if self.ran_dry or self.evidence <= _MOSTLY_REPEATS else "max_matches"

    def update(
        self, scores: Iterable[Score | None], tally: Tally, margin: float, max_pairs: int
    ) -> "Sprt":
        """Take the next pairs until the test decides. None is one with an aborted match.

        They must come in the order in which they started. In the order of ending, short games
        would count before long ones, and a verdict could rest on those alone.
        """
        test = self
        for score in scores:
            if test.verdict is not None:
                break
            test = test.take(score, tally)
            if verdict := score and decide(test.weighed, margin):
                test = replace(test, verdict=verdict)
            elif test._has_run_dry(tally):
                test = replace(test, verdict="undecided", ran_dry=True)
            elif test.taken == max_pairs:
                test = replace(test, verdict="undecided")
        return test

    def take(self, score: Score | None, tally: Tally) -> "Sprt":
        """Add a pair, and decide nothing."""
        pairs = self.pairs.plus(*score) if score else self.pairs
        compared = tally.compared if tally.distinct > self.distinct else self.compared
        return Sprt(self.taken + 1, pairs, None, tally.evidence, tally.distinct, compared)

    def _has_run_dry(self, tally: Tally) -> bool:
        stale = tally.compared - self.compared
        return not tally.variations and stale >= _STALE_GAMES + _STALE_SHARE * tally.distinct


def log_likelihood_ratio(pairs: Pairs, margin: float) -> float:
    """How much better a lead of `margin` Elo explains the pairs than no lead does."""
    if not pairs.pairs:
        return 0.0
    guarded = _regularised(pairs, 1)
    ahead = 1 / (1 + math.exp(-margin / ELO))
    ratio = _misfit(guarded, 0.5) - _misfit(guarded, ahead)
    share = guarded.won / (guarded.won + guarded.lost)
    if 1 - _ONE_SIDED <= share <= max(_ONE_SIDED, ahead):
        return ratio
    # If one side takes every pair, at varying stakes, each share explains that with a variance of
    # its own, and the ratio stops growing. With one variance for both it does not.
    gain = _surplus(guarded, 0.5) ** 2 - _surplus(guarded, ahead) ** 2
    return max(ratio, gain / (2 * _squares(guarded, (0.5 + ahead) / 2)), key=abs)


def decide(pairs: Pairs, margin: float) -> Verdict | None:
    ratio = log_likelihood_ratio(pairs, margin)
    if abs(ratio) < BOUND:
        return None
    return "stronger" if ratio > 0 else "not_stronger"


def difference(pairs: Pairs) -> Difference | None:
    """The lead in Elo with its 95% interval, or None before the first pair."""
    if not pairs.pairs:
        return None
    guarded = _regularised(pairs, 0.5)
    weight = guarded.won + guarded.lost
    share = guarded.won / weight
    lead = math.log(guarded.won / guarded.lost)
    error = Z_95 * math.sqrt(_squares(guarded, share)) / (weight * share * (1 - share))
    return Difference(ELO * lead, ELO * (lead - error), ELO * (lead + error))


def _regularised(pairs: Pairs, extra: float) -> Pairs:
    """As if `extra` more pairs had been won outright and as many lost: no variance is zero."""
    weight = (pairs.won + pairs.lost) / pairs.pairs
    return Pairs(
        pairs.pairs + 2 * extra,
        pairs.won + extra * weight,
        pairs.lost + extra * weight,
        pairs.won_squared + extra * weight**2,
        pairs.won_by_lost,
        pairs.lost_squared + extra * weight**2,
    )


def _surplus(pairs: Pairs, share: float) -> float:
    return (1 - share) * pairs.won - share * pairs.lost


def _squares(pairs: Pairs, share: float) -> float:
    """The summed squares of each pair's surplus over winning `share` of its weight."""
    rest = 1 - share
    return (
        rest**2 * pairs.won_squared
        - 2 * rest * share * pairs.won_by_lost
        + share**2 * pairs.lost_squared
    )


def _misfit(pairs: Pairs, share: float) -> float:
    """The log likelihood given up by holding the mean surplus at zero, its variance unknown."""
    surplus = _surplus(pairs, share)
    return -pairs.pairs / 2 * math.log1p(-(surplus**2) / (pairs.pairs * _squares(pairs, share)))
