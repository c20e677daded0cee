import pytest

from pencilpit.match.refusal import Refusal
from pencilpit_games.bulls_and_cows import BullsAndCows
from pencilpit_games.gomoku import Gomoku
from pencilpit_games.tic_tac_toe import TicTacToe
from tests.ladder.contests import Contest, Fingers, Race, dice, first


def marks(*squares):
    return [{"type": "mark", "square": square} for square in squares]


def opening(match):
    return tuple(bytes(each.move) for each in match.log.read()[: match.setup.opening])


def test_a_pair_shares_its_opening_but_not_its_chance():
    played = Contest(Gomoku(size=7), 20, openings=3, a=first, b=first).run().played
    assert len({(match.setup.pairing.group, opening(match)) for match in played}) == 10
    assert len({opening(match) for match in played}) == 10
    assert len({match.setup.seed for match in played}) == 20


def test_opening_moves_count_in_the_step_and_not_in_turns():
    for match in Contest(TicTacToe(), 4, openings=3, a=dice, b=dice).run().played:
        assert sum(timer.moves for timer in match.timers) == match.step - 3


def test_a_random_opening_never_leaves_a_win_in_one_or_a_fork():
    lines = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
    for match in Contest(TicTacToe(), 200, openings=5, a=first, b=first).run().played:
        squares = [int(move[-2:-1]) for move in opening(match)]
        crosses, noughts = set(squares[::2]), set(squares[1::2])

        def threats(own, other):
            return {s for x in lines if len(own & {*x}) == 2 for s in x if s not in own | other}

        assert not threats(noughts, crosses)
        assert len(threats(crosses, noughts)) < 2


def test_a_book_is_played_in_order_and_then_again():
    book = [marks(4), marks(0, 8), []]
    played = Contest(TicTacToe(), 8, openings=book, a=first, b=first).run().played
    assert [match.setup.opening for match in played] == [1, 1, 2, 2, 0, 0, 1, 1]


def test_with_the_same_deals_a_pair_shares_its_chance_and_may_open_after_it():
    played = Contest(Race(), 10, openings=2, same_deals=True, a=first, b=first).run().played
    assert len({(match.setup.pairing.group, match.setup.seed) for match in played}) == 5
    assert len({match.setup.seed for match in played}) == 5


@pytest.mark.parametrize(
    ("game", "openings", "cause"),
    [
        (BullsAndCows(), 2, "has secrets"),
        (Fingers(), 1, "has secrets"),
        (Fingers(), [[1]], "has secrets"),
        (Race(), 2, "follows chance"),
        (Race(), [["throw", "throw"]], "follows chance"),
        (TicTacToe(), 9, "ask for fewer"),
        (TicTacToe(), [], "no openings"),
        (TicTacToe(), [marks(0), marks(4, 4)], "Opening 2 of the book: move 2 is refused"),
        (TicTacToe(), [["b2"]], "move 1 is not a move of tic-tac-toe"),
        (TicTacToe(), [marks(0, 3, 1, 4, 2, 5)], "over after move 5"),
    ],
)
def test_an_opening_that_cannot_be_played_fairly_is_refused_with_its_cause(game, openings, cause):
    with pytest.raises(Refusal, match=cause):
        Contest(game, 2, openings=openings, a=first, b=first)
