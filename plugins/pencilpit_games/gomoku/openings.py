"""Gomoku's openings: stones near the centre that threaten nothing yet."""

from functools import cache
from random import Random

from pencilpit_games.gomoku.position import EMPTY, STONES, Place, Position, lines_through, places

_FIRST_SQUARES = 45
"""How many squares around the centre the first stone may take."""
_MORE_SQUARES_A_STONE = 4
_TRIES = 24


def quiet_move(position: Position, seat: int, rng: Random) -> Place:
    """A square near the centre that shares no open run of five with a stone of this seat's.

    Where a long opening leaves none, the square that builds least, and of those blocks most.
    """
    size, squares = len(position.rows), "".join(position.rows)
    near = _centre_first(size)[: _FIRST_SQUARES + _MORE_SQUARES_A_STONE * position.stones]
    free = [square for square in near if squares[square] == EMPTY]
    own, other = STONES[seat], STONES[1 - seat]

    def longest(square: int, stone: str, blocker: str) -> int:
        runs = [squares[run] for run in _runs_through(size, square)]
        return max([run.count(stone) for run in runs if blocker not in run], default=0)

    tried = []
    for _ in range(_TRIES):
        tried.append(square := rng.choice(free))
        for run in _runs_through(size, square):
            if own in (stones := squares[run]) and other not in stones:
                break
        else:
            return places(size)[square]
    if all(longest(square, own, other) > 1 for square in tried):
        tried += free
    best = min(tried, key=lambda s: (longest(s, own, other), -longest(s, other, own)))
    return places(size)[best]


@cache
def _centre_first(size: int) -> list[int]:
    middle = (size - 1) / 2
    distances = [(p.row - middle) ** 2 + (p.column - middle) ** 2 for p in places(size)]
    return sorted(range(size * size), key=distances.__getitem__)


@cache
def _runs_through(size: int, square: int) -> list[slice]:
    """Every five squares in a row that include this one."""
    lines = [range(size * size)[line] for line in lines_through(size, square)]
    runs = [line[first : first + 5] for line in lines for first in range(len(line) - 4)]
    return [slice(run.start, run.stop, run.step) for run in runs if square in run]
