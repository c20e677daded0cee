"""What results add up to: the sums from which ratings and verdicts are worked out."""

import math
from typing import Any, NamedTuple

ELO = 400 / math.log(10)
"""Elo points in one unit of log odds."""
Z_95 = 1.959964

_HEAVIEST = 1e6  # Keeps sums of squares finite, whatever a game pays.


class Score(NamedTuple):
    """The weight that one side won and lost, in a match or in a pair of them."""

    won: float
    lost: float


def score(payoff: float, opposing: float) -> Score:
    """A win weighs half the gap in payoffs, and a draw is half of an ordinary win each way."""
    if payoff == opposing:
        return Score(0.5, 0.5)
    weight = min(abs(payoff - opposing) / 2, _HEAVIEST)
    return Score(weight, 0.0) if payoff > opposing else Score(0.0, weight)


def evidence_of(new: Any) -> Any:
    """What results are worth, as a share of their number, when this share of them was new.

    It is a little less than that, since games that come again by chance do so unevenly, and an
    uneven mean varies more. The curve is within 2% of the truth for games drawn from a fixed stock.
    """
    return new / (1 + 1.15 * new * (1 - new))


class Tally(NamedTuple):
    """All results between two entries, from the side of the first. It is stored as doubles.

    The three sums of products of `won` and `lost` take a group as one observation, since its
    matches are not independent. The last three count a group's games once it is complete.
    """

    first: float
    second: float
    wins: float = 0
    draws: float = 0
    losses: float = 0
    first_payoff: float = 0
    second_payoff: float = 0
    leading_wins: float = 0
    """The five before, again for the matches in which the first had seat 0."""
    leading_draws: float = 0
    leading_losses: float = 0
    leading_first_payoff: float = 0
    leading_second_payoff: float = 0
    following_wins: float = 0
    """And for those in which it had seat 1. Results from format 1 are in neither."""
    following_draws: float = 0
    following_losses: float = 0
    following_first_payoff: float = 0
    following_second_payoff: float = 0
    weight_squared: float = 0
    won: float = 0
    lost: float = 0
    won_squared: float = 0
    won_by_lost: float = 0
    lost_squared: float = 0
    compared: float = 0
    """Games that have been compared with those of earlier groups."""
    distinct: float = 0
    """How many of them were new."""
    variations: float = 0
    """In a tiny game, the matches that went otherwise than the first from the same start."""

    @property
    def matches(self) -> int:
        return round(self.wins + self.draws + self.losses)

    @property
    def evidence(self) -> float:
        """The share of the results that is not mere repetition.

        Bots that vary their play in a tiny game cannot help meeting the same games again.
        """
        if self.variations or not self.compared:
            return 1.0
        return float(evidence_of(min(1.0, self.distinct / self.compared)))


class Pairs(NamedTuple):
    """Sums over the whole pairs of a duel, from the side of the player on trial."""

    pairs: float = 0
    won: float = 0
    lost: float = 0
    won_squared: float = 0
    won_by_lost: float = 0
    lost_squared: float = 0

    def scaled(self, share: float) -> "Pairs":
        """As if there were that much fewer, which went the same ways."""
        return Pairs(*(each * share for each in self))

    def plus(self, won: float, lost: float) -> "Pairs":
        return Pairs(
            self.pairs + 1,
            self.won + won,
            self.lost + lost,
            self.won_squared + won * won,
            self.won_by_lost + won * lost,
            self.lost_squared + lost * lost,
        )
