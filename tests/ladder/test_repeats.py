from random import Random

import pytest

from pencilpit.ladder.ratings import distinct
from pencilpit.ladder.ratings.sprt import difference
from pencilpit_games.gomoku import Gomoku
from pencilpit_games.tic_tac_toe import TicTacToe
from tests.ladder.contests import Contest, Fingers, Race, dice, first, last

GOMOKU = Gomoku(size=7)


def scattered(game, state, seat, rng):
    legal = game.legal(state, seat)
    return legal[(11 * state.stones + 20) % len(legal)]


def one_of_two_lines(game, state, seat, rng):
    """It tosses a coin for its first move, and is fixed from there."""
    return game.legal(state, seat)[rng.randrange(2) if state.stones < 2 else 0]


@pytest.mark.parametrize(("bot", "games"), [(first, 2), (one_of_two_lines, 4)])
def test_a_duel_of_bots_that_repeat_themselves_stops_early_with_no_verdict(bot, games):
    duel = Contest(GOMOKU, 20_000, duel=True, new=bot, old=scattered).run().duel
    assert duel.outcomes == (duel.progress.ended, 0, 0)
    assert (duel.sprt.verdict, duel.sprt.undecided_by) == ("undecided", "repeats")
    assert duel.progress.ended < 100
    assert duel.tally.distinct == games
    assert difference(duel.sprt.weighed).low < 0


def test_the_same_bots_get_a_verdict_from_openings():
    duel = Contest(GOMOKU, 20_000, duel=True, openings=4, new=first, old=scattered).run().duel
    assert duel.sprt.verdict == "stronger"
    assert duel.tally.distinct > 0.95 * duel.progress.ended


def test_a_short_book_gives_no_more_evidence_than_its_games():
    book = [[{"type": "place", "row": 3, "column": column}] for column in range(5)]
    duel = Contest(GOMOKU, 20_000, duel=True, openings=book, new=first, old=scattered).run().duel
    assert (duel.sprt.undecided_by, duel.tally.distinct) == ("repeats", 10)


def test_fixed_bots_in_a_tiny_game_only_repeat_themselves_too():
    duel = Contest(Fingers(), 20_000, duel=True, new=last, old=first).run().duel
    assert (duel.sprt.undecided_by, duel.tally.distinct) == ("repeats", 2)


def test_bots_that_randomise_in_a_tiny_game_keep_all_their_evidence():
    def bold(game, state, seat, rng):
        return rng.choice((1, 2, 2, 2))

    duel = Contest(Fingers(), 20_000, duel=True, new=bold, old=dice).run().duel
    assert (duel.sprt.verdict, duel.sprt.evidence) == ("stronger", 1)
    assert duel.tally.distinct == 4, "whichever seat's move arrives first"


def test_chance_makes_games_differ_where_the_moves_do_not():
    rows = Contest(Race(), 200, a=first, b=first).run().rows
    assert rows["a"].distinct > 50
    assert rows["a"].half_width < 50


def test_like_bots_that_play_each_opening_alike_from_both_seats_lose_no_evidence():
    duel = Contest(GOMOKU, 20_000, duel=True, openings=4, new=first, old=first).run().duel
    assert (duel.sprt.verdict, duel.sprt.evidence) == ("not_stronger", 1)


@pytest.mark.parametrize("game", [GOMOKU, TicTacToe()])
def test_repeats_do_not_narrow_a_ladders_intervals(game):
    two, many = (Contest(game, matches, a=first, b=last).run().rows["a"] for matches in (2, 200))
    assert (many.outcomes.matches, many.distinct) == (200, 2)
    assert many.half_width >= two.half_width
    assert many.rating == pytest.approx(two.rating, abs=2)


def test_a_bot_that_often_gives_up_at_once_is_charged_for_every_time():
    def flaky(game, state, seat, rng):
        return None if state.stones < 2 and rng.random() < 0.5 else dice(game, state, seat, rng)

    rows = Contest(Gomoku(size=6), 300, a=flaky, b=dice).run().rows
    wins, draws = rows["a"].outcomes.wins, rows["a"].outcomes.draws
    expected = 1 / (1 + 10 ** ((rows["b"].rating - rows["a"].rating) / 400))
    assert rows["a"].distinct < 220
    assert expected == pytest.approx((wins + draws / 2) / 300, abs=0.01)


def test_distinct_games_are_counted_exactly_and_then_closely_in_a_small_set():
    rng, seen = Random(0), set()
    games = [rng.getrandbits(distinct.BITS) for _ in range(200_000)]
    assert sum(distinct.add(seen, game) for game in games[:10_000] * 2) == 10_000
    rest = sum(distinct.add(seen, game) for game in games * 2)
    assert 10_000 + rest == pytest.approx(200_000, rel=0.06)
    assert len(seen) < 16_000
