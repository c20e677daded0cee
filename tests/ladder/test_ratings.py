import itertools
from random import Random

import choix
import numpy as np
import pytest

from pencilpit.ladder.ratings.bradley_terry import PRIOR_ELO
from pencilpit.ladder.ratings.tally import ELO, score
from tests.ladder.simulation import STYLES, Results, coverage, fit, fixed_coverage, pair, play


def repeat(results, times, a, b, payoffs):
    for _ in range(times):
        results.add(a, b, payoffs)
    return results


@pytest.mark.parametrize("pairs", [15, 400])
def test_the_fit_agrees_with_choix_within_one_elo(pairs):
    rng = Random(pairs)
    truth = [rng.gauss(0, 300) for _ in range(8)]
    results, halves = Results(), []
    for _ in range(pairs):
        a, b = rng.sample(range(8), 2)
        payoffs = pair(rng, truth[a] - truth[b], stakes=(1, 2, 3), draws=0.2)
        results.add(a, b, payoffs)
        for p in payoffs:
            halves += [(a, b), (b, a)] if p == 0 else [(a, b) if p > 0 else (b, a)] * 2 * abs(p)
    # choix takes whole wins only, so everything is doubled, its penalty of alpha * x**2 included.
    theirs = choix.opt_pairwise(8, halves, alpha=(ELO / PRIOR_ELO) ** 2, tol=1e-8)
    assert fit(8, results.tallies()).rating == pytest.approx(1500 + ELO * theirs, abs=1)


@pytest.mark.parametrize("pairs", [60, 250])
@pytest.mark.parametrize("style", STYLES)
def test_intervals_hold_the_truth_about_95_times_in_100(style, pairs):
    assert 0.92 <= coverage(Random(1), fields=120, bots=8, pairs=pairs, **STYLES[style]) <= 0.98


def test_a_triple_game_weighs_three_but_is_one_observation():
    assert score(3, -3) == (3, 0)
    mixed = repeat(repeat(Results(), 100, 0, 1, [3]), 300, 0, 1, [-1])
    assert fit(2, mixed.tallies()).rating == pytest.approx([1500, 1500])
    single, triple = (
        fit(2, repeat(repeat(Results(), 200, 0, 1, [p]), 200, 0, 1, [-p]).tallies()) for p in (1, 3)
    )
    assert triple.half_width == pytest.approx(single.half_width, rel=0.01)


def test_the_anchor_stands_at_1500_once_it_has_played_and_until_then_the_mean_does():
    tallies = play(Random(2), [0, 100, 300], 200).tallies()
    assert fit(4, tallies, anchor=0).rating[0] == pytest.approx(1500)
    assert fit(4, tallies, anchor=3).rating.mean() == pytest.approx(1500)


def test_an_anchor_that_never_wins_does_not_widen_the_other_intervals():
    results = play(Random(3), [0, 50, 100], 600)
    before = fit(3, results.tallies()).half_width
    for winner in range(3):
        repeat(results, 50, winner, 3, [1, 1])
    after = fit(4, results.tallies(), anchor=3).half_width
    assert after[:3] == pytest.approx(before, rel=0.1)
    assert after[3] > 5 * after[0]


@pytest.mark.parametrize("payoff", [1, 0, 1e300, 1e-9])
@pytest.mark.parametrize("pairs", [1, 5000])
def test_ratings_stay_finite_when_every_match_ends_alike(payoff, pairs):
    rating, half_width = fit(2, repeat(Results(), pairs, 0, 1, [payoff] * 2).tallies())
    assert np.isfinite([rating, half_width]).all()
    assert (half_width > 0).all()
    assert rating[0] >= rating[1]


def test_twenty_wins_in_a_row_tell_two_bots_apart_and_two_do_not():
    for pairs, apart in ((10, True), (1, False)):
        rating, half_width = fit(2, repeat(Results(), pairs, 0, 1, [1, 1]).tallies())
        assert (rating[0] - half_width[0] > rating[1] + half_width[1]) == apart


def test_two_copies_of_one_bot_nearly_always_overlap():
    rng = Random(4)
    overlaps = 0
    for _ in range(100):
        rating, half_width = fit(4, play(rng, [0, 0, -200, 150], 150).tallies())
        overlaps += abs(rating[0] - rating[1]) <= half_width[0] + half_width[1]
    assert overlaps >= 95


def test_a_long_chain_of_ever_better_versions_keeps_its_order():
    results = Results()
    for old, new in itertools.pairwise(range(30)):
        repeat(repeat(results, 90, new, old, [1, 1]), 10, new, old, [-1, -1])
    assert (np.diff(fit(30, results.tallies()).rating) > 0).all()


@pytest.mark.parametrize(("openings", "book"), [(8, True), (30, False)])
def test_intervals_hold_for_fixed_bots_that_meet_their_openings_again(openings, book):
    assert 0.92 <= fixed_coverage(Random(1), 120, 6, 300, openings, book) <= 0.98
