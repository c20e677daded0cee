"""The house bots of Dots and Boxes."""

from collections.abc import Callable
from random import Random

from pencilpit import Budget
from pencilpit_games.dots_and_boxes.position import Join, Position, free_lines, most_sides

_PREFERENCE = (1, 1, 0, 2)
"""By the most sides that a box beside the line has."""


def grabber(view: Position, seat: int, rng: Random) -> Join:
    """Closes every box that it can, and offers one only when it must."""
    free = free_lines(view)
    rng.shuffle(free)
    return max(free, key=lambda line: _PREFERENCE[most_sides(view, line)])


def load_chainer() -> Callable[[Position, int, Random, Budget], Join]:
    from pencilpit_games.dots_and_boxes.search import chainer

    return chainer
