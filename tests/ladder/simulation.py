"""Bots of known strength, for the tests of ratings and pairing and for their benchmarks."""

import itertools
import math
from collections import defaultdict, namedtuple
from functools import cache

import numpy as np

from pencilpit.ladder.ratings import bradley_terry
from pencilpit.ladder.ratings.blocks import tally_block
from pencilpit.ladder.ratings.sprt import Sprt, decide
from pencilpit.ladder.ratings.tally import ELO, Pairs, Score, Tally, score

TALLY = np.dtype([(name, "<f8") for name in Tally._fields])
Fitted = namedtuple("Fitted", "rating half_width")
STYLES = {
    "plain": {},
    "double and triple games": {"stakes": (1, 1, 2, 3)},
    "many draws": {"draws": 0.5},
    "a large seat advantage": {"decided_by_seat": 0.7},
}


def payoff(rng, lead, *, stakes=(1,), draws=0.0, decided_by_seat=0.0, first=True):
    """The payoff of a bot `lead` Elo ahead. Over both seats, it scores what that lead predicts."""
    share = 1 / (1 + math.exp(-lead / ELO))
    room = 2 * min(share, 1 - share)
    share += (1 if first else -1) * decided_by_seat * room / 2
    drawn = draws * 2 * min(share, 1 - share)
    luck = rng.random()
    if luck < drawn:
        return 0
    return rng.choice(stakes) * (1 if luck < share + drawn / 2 else -1)


def pair(rng, lead, **style):
    return [payoff(rng, lead, first=first, **style) for first in (True, False)]


@cache
def _pair_score(payoffs):
    return tuple(map(sum, zip(*(score(p, -p) for p in payoffs), strict=True)))


def add_pair(pairs, payoffs):
    return pairs.plus(*_pair_score(tuple(payoffs)))


@cache
def _sums(payoffs):
    _, won, lost, *squares = add_pair(Pairs(), payoffs)
    outcomes = [sum(np.sign(p) == sign for p in payoffs) for sign in (1, 0, -1)]
    weight_squared = sum(sum(score(p, -p)) ** 2 for p in payoffs)
    sums = [*outcomes, sum(payoffs), -sum(payoffs), *[0] * 10, weight_squared, won, lost, *squares]
    return np.array([*sums, len(payoffs), len(payoffs), 0])


class Results:
    """Tallies of zero-sum matches."""

    def __init__(self):
        self._sums = defaultdict(float)

    def add(self, a, b, payoffs):
        """Count one observation: a's payoffs in a pair of matches, or in a single one."""
        if a > b:
            a, b, payoffs = b, a, [-p for p in payoffs]
        self._sums[a, b] += _sums(tuple(payoffs))

    def tallies(self):
        return np.array([(*key, *sums) for key, sums in self._sums.items()], dtype=TALLY)


def fit(bots, tallies, anchor=None):
    """Ratings, and their intervals' half widths."""
    estimates = bradley_terry.fit(bots, [tally_block(tallies.tobytes())], anchor)[None]
    return Fitted(estimates.rating, estimates.half_width)


def play(rng, truth, pairs, **style):
    """Pairs between bots drawn at random."""
    results = Results()
    for _ in range(pairs):
        a, b = rng.sample(range(len(truth)), 2)
        results.add(a, b, pair(rng, truth[a] - truth[b], **style))
    return results


def coverage(rng, fields, bots, pairs, **style):
    """The share of intervals that hold the true rating."""
    held = []
    for _ in range(fields):
        truth = np.array([rng.gauss(0, 150) for _ in range(bots)])
        rating, half_width = fit(bots, play(rng, truth.tolist(), pairs, **style).tallies())
        held += list(abs(rating - 1500 - (truth - truth.mean())) <= half_width)
    return np.mean(held)


def duel(next_pair, margin):
    pairs = Pairs()
    while (verdict := decide(pairs, margin)) is None:
        pairs = add_pair(pairs, next_pair())
    return verdict, pairs


class FixedBots:
    """Two bots that always play an opening alike. Some openings favour a seat.

    A book is played in order. Otherwise openings are drawn at random, and so some come again.
    """

    def __init__(self, rng, lead, openings, book):
        self._rng, self._lead, self._games = rng, lead, {}
        draws = iter(lambda: rng.randrange(openings), None)
        self._openings = itertools.cycle(range(openings)) if book else draws
        self.tally = Tally(0, 1)

    def next_pair(self):
        if (opening := next(self._openings)) not in self._games:
            self._games[opening] = pair(self._rng, self._lead, decided_by_seat=self._rng.random())
        self.tally = Tally(0, 1, compared=self.tally.compared + 2, distinct=2 * len(self._games))
        return self._games[opening]


def fixed_duel(bots, margin):
    sprt = Sprt()
    while sprt.verdict is None:
        scored = Score(*_pair_score(tuple(bots.next_pair())))
        sprt = sprt.update([scored], bots.tally, margin, 10_000)
    return sprt


def fixed_coverage(rng, fields, bots, pairs, openings, book):
    """As `coverage`, for fixed bots. The truth is their strength over all possible openings."""
    held = []
    for _ in range(fields):
        truth = np.array([rng.gauss(0, 150) for _ in range(bots)])
        results, met = Results(), {}
        for _ in range(pairs):
            a, b = sorted(rng.sample(range(bots), 2))
            two = met.setdefault((a, b), FixedBots(rng, truth[a] - truth[b], openings, book))
            results.add(a, b, two.next_pair())
        tallies = results.tallies()
        tallies["distinct"] = [two.tally.distinct for two in met.values()]
        rating, half_width = fit(bots, tallies)
        held += list(abs(rating - 1500 - (truth - truth.mean())) <= half_width)
    return np.mean(held)
