import math
from random import Random

import pytest

from pencilpit.ladder.ratings.sprt import decide, difference
from pencilpit.ladder.ratings.tally import Pairs
from tests.ladder.simulation import STYLES, add_pair, duel, pair

MARGIN = 60  # A duel's length goes with the inverse square of its margin.
DUELS = 400


def rate(verdict, next_pair):
    return sum(duel(next_pair, MARGIN)[0] == verdict for _ in range(DUELS)) / DUELS


@pytest.mark.parametrize("style", STYLES.values(), ids=list(STYLES))
def test_either_error_is_made_about_one_time_in_twenty_or_less(style):
    rng = Random(1)
    assert rate("stronger", lambda: pair(rng, 0, **style)) <= 0.07
    assert rate("not_stronger", lambda: pair(rng, MARGIN, **style)) <= 0.07


def test_the_error_rate_holds_when_both_matches_of_a_pair_always_go_the_same_way():
    rng = Random(2)
    assert rate("stronger", lambda: [rng.choice((1, -1))] * 2) <= 0.07


@pytest.mark.parametrize(
    ("payoffs", "expected"),
    [
        ([1, 1], "stronger"),
        ([3, 3], "stronger"),
        ([-1, -1], "not_stronger"),
        ([0, 0], "not_stronger"),
        ([1, -1], "not_stronger"),
    ],
)
def test_a_duel_ends_with_finite_figures_when_every_pair_ends_alike(payoffs, expected):
    verdict, pairs = duel(lambda: payoffs, margin=20)
    elo, low, high = difference(pairs)
    assert verdict == expected
    assert 20 < pairs.pairs < 100
    assert -math.inf < low < elo < high < math.inf
    assert (low > 0) == (expected == "stronger")


@pytest.mark.parametrize("stakes", [(1, 2, 3), (1, 1, 1, 6)], ids=str)
@pytest.mark.parametrize(("sign", "expected"), [(1, "stronger"), (-1, "not_stronger")])
def test_a_duel_ends_soon_when_one_side_takes_every_match_at_varying_stakes(stakes, sign, expected):
    rng, pairs = Random(4), Pairs()
    for _ in range(120):
        pairs = add_pair(pairs, [sign * rng.choice(stakes) for _ in range(2)])
    assert decide(pairs, 20) == expected


def test_the_interval_holds_the_true_difference_about_95_times_in_100():
    rng = Random(3)
    held = 0
    for _ in range(500):
        pairs = Pairs()
        for _ in range(80):
            pairs = add_pair(pairs, pair(rng, 100, stakes=(1, 2, 3)))
        _, low, high = difference(pairs)
        held += low <= 100 <= high
    assert 0.92 <= held / 500 <= 0.98


def test_nothing_is_claimed_before_the_first_pair():
    assert decide(Pairs(), 20) is None
    assert difference(Pairs()) is None
