"""Bradley-Terry ratings with 95% intervals, fitted to all of a ladder's tallies at once.

docs/ratings.md explains the method. Strengths are in log odds until the last step.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pencilpit.ladder.ratings.tally import ELO, Z_95, Tally

Floats: TypeAlias = NDArray[np.float64]
Tallies: TypeAlias = NDArray[np.void]

TALLY = np.dtype([(name, "<f8") for name in Tally._fields])
CENTRE = 1500.0
PRIOR_ELO = 500.0
"""The standard deviation of a rating before any match."""

_PRIOR_PRECISION = (ELO / PRIOR_ELO) ** 2
_CLOSE_ENOUGH = 1 / ELO
"""After a step of Newton's method this small, the error left is a hundredth of it."""
_MOST_STEPS = 100
_TRUST = 2.0
"""The information, that of eight even matches, at which observed scatter is half believed."""
_FIELD_ROUNDS = 8


class Ratings(NamedTuple):
    """By entry number. The interval reaches `half_width` to either side of the rating."""

    rating: Floats
    half_width: Floats


def fit(entries: int, tallies: Tallies, anchor: int | None = None) -> Ratings:
    """The anchor stands at 1500 once it has played. Until then, the mean does."""
    rating = np.full(entries, CENTRE)
    half_width = np.full(entries, Z_95 * PRIOR_ELO)
    if not len(tallies):
        return Ratings(rating, half_width)
    graph = _Graph(entries, tallies)
    strength = _strengths(graph)
    # The prior is centred on zero, so that is the mean, and where an untried entry stands.
    rating[graph.played] += ELO * strength
    half_width[graph.played] = Z_95 * ELO * np.sqrt(_against_the_field(*_sandwich(graph, strength)))
    if anchor is not None and anchor in graph.played:
        rating += CENTRE - rating[anchor]
    return Ratings(rating, half_width)


class _Graph:
    """The entries that have played, numbered afresh, with one edge a tally."""

    def __init__(self, entries: int, tallies: Tallies) -> None:
        first, second = tallies["first"].astype(np.intp), tallies["second"].astype(np.intp)
        seen = np.zeros(entries, dtype=bool)
        seen[first] = seen[second] = True
        number = np.cumsum(seen) - 1
        self.played = np.flatnonzero(seen)
        self.size = len(self.played)
        self.first, self.second = number[first], number[second]
        self._cells = np.zeros((self.size, self.size))
        self._upper = self.first * self.size + self.second
        self._lower = self.second * self.size + self.first
        self.tallies = tallies
        self.won: Floats = np.ascontiguousarray(tallies["won"])
        self.weight: Floats = self.won + tallies["lost"]

    def lead(self, strength: Floats) -> Floats:
        return np.asarray(strength[self.first] - strength[self.second])

    def expected(self, strength: Floats) -> Floats:
        return np.asarray((1 + np.tanh(self.lead(strength) / 2)) / 2)

    def totals(self, for_first: Floats, for_second: Floats) -> Floats:
        total = np.bincount(self.first, for_first, self.size)
        return np.asarray(total + np.bincount(self.second, for_second, self.size), dtype=np.float64)

    def matrix(self, edges: Floats) -> Floats:
        """The graph's Laplacian with these weights, plus the prior. The next call reuses it."""
        flat = self._cells.reshape(-1)
        flat[self._upper] = flat[self._lower] = -edges
        np.fill_diagonal(self._cells, self.totals(edges, edges) + _PRIOR_PRECISION)
        return self._cells


def _strengths(graph: _Graph) -> Floats:
    """The most probable strengths, by Newton's method with steps halved until they help."""

    def cost(strength: Floats) -> float:
        lead = graph.lead(strength)
        misfit = graph.weight @ np.logaddexp(0, lead) - graph.won @ lead
        return float(misfit + _PRIOR_PRECISION / 2 * strength @ strength)

    lost = graph.weight - graph.won
    strength = np.log((graph.totals(graph.won, lost) + 1) / (graph.totals(lost, graph.won) + 1))
    lowest = cost(strength)
    for _ in range(_MOST_STEPS):
        expected = graph.expected(strength)
        surplus = graph.won - graph.weight * expected
        slope = graph.totals(surplus, -surplus) - _PRIOR_PRECISION * strength
        step = np.linalg.solve(graph.matrix(graph.weight * expected * (1 - expected)), slope)
        while np.abs(step).max() > _CLOSE_ENOUGH and (tried := cost(strength + step)) > lowest:
            step /= 2
        strength += step
        if np.abs(step).max() <= _CLOSE_ENOUGH:
            break
        lowest = tried
    return strength


def _sandwich(graph: _Graph, strength: Floats) -> tuple[Floats, Floats]:
    """Two factors of the covariance, in which draws, stakes and seats count as they really vary."""
    tallies = graph.tallies
    share = graph.expected(strength)
    rest = 1 - share
    information = graph.weight * share * rest
    scatter = (
        rest**2 * tallies["won_squared"]
        - 2 * rest * share * tallies["won_by_lost"]
        + share**2 * tallies["lost_squared"]
    )
    # A few results can show no scatter by luck. So a tally's ratio of scatter to information
    # leans on that of its two entries, and theirs on that of independent wins and losses.
    matches = (tallies["wins"] + tallies["draws"] + tallies["losses"]).sum()
    trust = _TRUST * graph.weight.sum() / matches
    independent = tallies["weight_squared"].sum() / graph.weight.sum()
    by_entry = (graph.totals(scatter, scatter) + trust * independent) / (
        graph.totals(information, information) + trust
    )
    usual = (by_entry[graph.first] + by_entry[graph.second]) / 2
    by_tally = (scatter + trust * usual) / (information + trust)
    inverse = np.asarray(np.linalg.inv(graph.matrix(information)), dtype=np.float64)
    return inverse @ graph.matrix(information * by_tally), inverse


def _against_the_field(left: Floats, right: Floats) -> Floats:
    """Each strength's variance about a mean in which doubtful entries have little say."""
    own = np.einsum("ij,ij->i", left, right)  # The diagonal, as `right` is symmetric.
    variance = np.ones(len(own))
    for _ in range(_FIELD_ROUNDS):
        say = 1 / (variance + np.median(variance))
        say /= say.sum()
        shared = left @ (right @ say)
        variance = np.maximum(own - 2 * shared + say @ shared, 1e-12)
    return variance
