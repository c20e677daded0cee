"""Mean payoffs with 95% intervals, for games of one seat."""

from collections.abc import Sequence

import numpy as np

from pencilpit.ladder.ratings.blocks import LineupBlock
from pencilpit.ladder.ratings.estimates import Estimates
from pencilpit.ladder.ratings.lineup import GROUPS, WORST
from pencilpit.ladder.ratings.matrices import Floats
from pencilpit.ladder.ratings.tally import Z_95


def mean_payoffs(entries: int, blocks: Sequence[LineupBlock]) -> Estimates:
    """A forfeit that the game does not price counts as the worst that anyone has been paid."""
    worst = min((block.sums(WORST).min() for block in blocks), default=0)
    totals = np.zeros((4, entries))
    for block in blocks:
        paid, forfeits, squares, both, forfeit_squares = block.sums(block.columns.of_scores)
        groups = block.sums(GROUPS)
        squares = squares + 2 * worst * both + worst**2 * forfeit_squares
        sums = np.stack([groups, groups * block.evidence(), paid + worst * forfeits, squares])
        np.add.at(totals.T, block.entries[0], sums.T)
    rated = totals[0] > 0
    groups, evidence, paid, squares = totals[:, rated]
    mean = paid / groups
    scatter = np.maximum(squares / groups - mean**2, 0) * evidence
    # A few results can be all alike by luck, so each entry gets one more, as scattered as is usual.
    usual = scatter.sum() / max((evidence - 1).sum(), 1)
    if usual <= 1e-12 * (mean**2).max(initial=0):
        usual = (mean.var() if len(mean) else 0) or 1
    evidence = np.maximum(evidence, 1)
    variance = (scatter + usual) / evidence**2

    rating = np.full(entries, mean.min() if len(mean) else 0.0)
    half_width = np.full(entries, Z_95 * np.sqrt(usual + (mean.var() if len(mean) else 0)))
    rating[rated], half_width[rated] = mean, _student(evidence) * np.sqrt(variance)
    return Estimates(rated, rating, half_width, (half_width / Z_95) ** 2, np.zeros((entries, 0)))


def _student(freedom: Floats) -> Floats:
    """The 97.5th percentile of Student's t, by its series in 1 / freedom."""
    return np.asarray(np.polyval([1.590, 2.556, 2.823, 2.372, Z_95], 1 / freedom))
