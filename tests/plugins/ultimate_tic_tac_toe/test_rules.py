from random import Random

import pytest

from pencilpit import Over, Turn
from pencilpit_games.ultimate_tic_tac_toe import UltimateTicTacToe
from pencilpit_games.ultimate_tic_tac_toe.position import Mark, Position, result
from tests.plugins.matches import after, examples, wins, wire

GAME = UltimateTicTacToe()
NEARLY_WON = """
    XXX XXX XX.
    OO. OO. O..
    ... ... ...

    XOX ... ...
    XOO ... ...
    OXX ... ...

    ... ... ...
    ... ... ...
    ... ... ...
"""


def drawn(diagram, seat=0, target=None):
    thirds = diagram.split()
    boards = tuple("".join(thirds[n // 3 * 9 + n % 3 :][:7:3]) for n in range(9))
    return Position(boards, "".join(map(result, boards)), target, seat, None, None)


def boards_open_after(move):
    return {each.board for each in GAME.legal(after(GAME, move, state=drawn(NEARLY_WON)), 1)}


def test_the_square_chooses_the_next_board():
    assert boards_open_after(Mark(4, 8)) == {8}


@pytest.mark.parametrize("square", [0, 3], ids=["won", "full"])
def test_a_closed_board_sends_the_player_to_any_open_one(square):
    assert boards_open_after(Mark(4, square)) == {2, 4, 5, 6, 7, 8}


def test_three_boards_in_a_line_win():
    assert GAME.status(drawn(NEARLY_WON)) == Turn(0)
    assert GAME.status(after(GAME, Mark(2, 2), state=drawn(NEARLY_WON))) == Over(1, -1)


def test_more_boards_without_a_line_are_a_draw():
    state = drawn("""
        XXX OOO XXX
        ... ... ...
        ... ... ...

        XXX OOO OOO
        ... ... ...
        ... ... ...

        OOO XXX XX.
        ... ... ...
        ... ... ...
    """)
    assert GAME.status(after(GAME, Mark(8, 2), state=state)) == Over(0, 0)


@pytest.mark.parametrize(
    ("target", "move", "reason"),
    [
        (4, Mark(5, 0), "sends you to board 4 (centre)"),
        (None, Mark(0, 8), "board 0 (top left) is won by X"),
        (None, Mark(3, 0), "board 3 (middle left) is full"),
        (2, Mark(2, 0), "square 0 of board 2 (top right) is taken"),
    ],
)
def test_a_refusal_names_its_cause(target, move, reason):
    assert reason in GAME.why_not(drawn(NEARLY_WON, target=target), 0, move)


def test_the_rules_page_shows_a_real_view_and_name():
    assert examples(GAME) == [wire(after(GAME, Mark(4, 2)))]
    assert GAME.name_move(after(GAME), 0, Mark(4, 2)) == "f4"


def test_the_planner_does_not_send_its_opponent_to_a_win():
    for seed in range(5):
        move = GAME.bots()["planner"](drawn(NEARLY_WON, seat=1, target=4), 1, Random(seed))
        assert move.square > 3


def test_each_house_bot_beats_the_level_below():
    assert wins(GAME, "grabber", None, 20) >= 16
    assert wins(GAME, "planner", "grabber", 6) >= 5
