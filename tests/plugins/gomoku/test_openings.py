from random import Random

import pytest

from pencilpit import Turn
from pencilpit_games.gomoku.rules import Gomoku


def opening(game, moves, rng):
    """The state after each of its moves."""
    state = game.start(2, rng)
    for step in range(moves):
        move = game.draw_opening_move(state, step % 2, rng)
        assert game.why_not(state, step % 2, move) is None
        state = game.play(state, step % 2, move, rng)
        yield state


def usual_openings(count):
    rng = Random(0)
    return [[*opening(Gomoku(), Gomoku.default_opening_moves, rng)][-1] for _ in range(count)]


def stones(state, stone):
    return [(r, c) for r, row in enumerate(state.rows) for c, at in enumerate(row) if at == stone]


def test_openings_seldom_repeat_and_stay_near_the_centre():
    states = usual_openings(2000)
    assert len({state.rows for state in states}) >= 1998
    taken = {square for state in states for stone in "XO" for square in stones(state, stone)}
    assert max(abs(index - 7) for square in taken for index in square) == 4


def test_neither_seat_starts_with_two_stones_in_an_open_run_of_five():
    runs = [
        [(row + i * down, column + i * right) for i in range(5)]
        for row in range(2, 13)
        for column in range(2, 13)
        for down, right in ((0, 1), (1, 0), (1, 1), (1, -1))
    ]
    for state in usual_openings(100):
        crosses, noughts = set(stones(state, "X")), set(stones(state, "O"))
        for run in runs:
            fewer, more = sorted(len(own.intersection(run)) for own in (crosses, noughts))
            assert fewer or more < 2


@pytest.mark.parametrize("size", range(5, 21))
def test_an_opening_of_half_the_board_leaves_nobody_a_winning_move(size):
    game, rng = Gomoku(size), Random(size)
    *_, state = opening(game, size * size // 2, rng)
    assert isinstance(game.status(state), Turn)
    for seat in (0, 1):
        assert all(game.play(state, seat, m, rng).winner is None for m in game.legal(state, seat))
