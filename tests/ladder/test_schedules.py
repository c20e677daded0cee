from pencilpit.ladder.ratings.sprt import Sprt
from pencilpit.ladder.ratings.tally import Score, Tally
from pencilpit_games.tic_tac_toe import TicTacToe
from tests.ladder.contests import Contest, dice

WON = Score(2, 0)


def after(scores, sprt=None, max_pairs=500):
    return (sprt or Sprt()).update(scores, Tally(0, 1), 20, max_pairs)


def test_pairs_that_end_early_wait_for_those_that_started_before_them():
    def duel(late):
        contest = Contest(TicTacToe(), 40, duel=True, concurrency=40, a=dice, b=dice)
        fixtures = contest.ladder.next()
        for fixture in fixtures[:late] + fixtures[late + 1 :]:
            contest.play(fixture)
        return contest, fixtures[late]

    contest, late = duel(7)
    assert (contest.duel.sprt.taken, contest.duel.sprt.verdict) == (3, None)
    contest.play(late)
    assert contest.duel.sprt.taken == 20


def test_the_test_stops_at_its_first_crossing_and_stays_there():
    sprt = after([WON] * 200)
    assert sprt.verdict == "stronger"
    assert after([WON] * (sprt.taken - 1)).verdict is None
    assert after([WON] * 200, sprt) == sprt


def test_a_pair_with_an_aborted_half_is_left_out_but_counts_towards_the_cap():
    sprt = after([WON, None, WON], max_pairs=3)
    assert (sprt.pairs.pairs, sprt.pairs.won, sprt.verdict) == (2, 4, "undecided")
    assert sprt.undecided_by == "max_matches"


def test_a_duel_does_not_run_on_for_ever_past_a_match_that_hangs():
    contest = Contest(TicTacToe(), 20_000, duel=True, concurrency=200, a=dice, b=dice)
    hung, *others = contest.ladder.next()
    for fixture in others:
        contest.play(fixture)
    assert contest.run().ladder.progress.started == 1200
    contest.play(hung)
    assert contest.ladder.next() or contest.duel.sprt.verdict


def test_an_abort_leaves_just_what_the_whole_pairs_alone_would():
    def standings(extra):
        contest = Contest(TicTacToe(), 100, a=dice, b=dice)
        fixtures = contest.ladder.next()
        for fixture in fixtures[: 4 + extra]:
            contest.play(fixture)
        assert contest.ladder.abort() == [each.id for each in fixtures[4 : 4 + extra]]
        return contest.ladder.progress, contest.ladder.standings().rows

    progress, rows = standings(extra=1)
    assert (progress, rows) == standings(extra=0)
    assert (progress.ended, progress.aborted, rows[0].outcomes.matches) == (8, 4, 4)
