"""Hex's first moves: a first stone that is not worth swapping, and then any away from the rim."""

from random import Random

from pencilpit_games.grids import written
from pencilpit_games.hex.position import EMPTY, STONES, Place, Position, joins_sides, places


def modest_first_stone(size: int, rng: Random) -> Place:
    """A stone close to one of its own sides does little, which offsets moving first."""
    row = 1 if size > 6 else 0
    column = rng.randrange(size - 2)
    return rng.choice([Place(row, column), Place(size - 1 - row, size - 1 - column)])


def is_worth_swapping(size: int, stone: Place) -> bool:
    """A rule of thumb: yes away from its own sides, and on the short diagonal."""
    from_a_side = min(stone.row, size - 1 - stone.row)
    return from_a_side > (1 if size > 6 else 0) or stone.row + stone.column == size - 1


def opening_move(position: Position, seat: int, rng: Random) -> Place:
    rows, size = position.rows, len(position.rows)
    if position.moves == 0:
        return modest_first_stone(size, rng)
    free = [place for place in places(size) if rows[place.row][place.column] == EMPTY]
    inner = [place for place in free if 0 < place.row < size - 1 and 0 < place.column < size - 1]
    for choices in (inner, free):
        rng.shuffle(choices)
        for place in choices:
            if not joins_sides(written(rows, place.row, place.column, STONES[seat]), seat):
                return place
    return free[0]
