"""The lines of a board, as sets of squares. Such a set is an int, with a bit for each square."""

from collections.abc import Iterator
from typing import NamedTuple

from pencilpit_games.gomoku.position import lines_through

LAYERS = 5
"""The sets that are kept for each seat and direction: the first five fields of `Shapes`."""


class Line(NamedTuple):
    number: int
    direction: int
    stones: int
    """Picks this line out of two sets, one packed above the other."""
    others: int
    """Picks every other line out of both seats' layers."""
    runs: list[tuple[int, int]]
    """Every five squares in a row, with the squares on which a sixth stone would spoil them."""


class Geometry:
    def __init__(self, size: int, exactly_five: bool) -> None:
        self.size = size
        area = size * size
        self.lines: list[Line] = []
        self.through: list[list[Line]] = [[] for _ in range(area)]
        """The four lines through each square."""
        self.stars = [0] * area
        """For each square, those within four of it on a line."""
        every_layer = sum(1 << layer * area for layer in range(2 * LAYERS))
        everything = (1 << 2 * LAYERS * area) - 1
        for direction in range(4):
            cuts = (lines_through(size, square)[direction] for square in range(area))
            for squares in dict.fromkeys(range(area)[cut] for cut in cuts):
                bits = [0, *(1 << square for square in squares), 0]
                runs = [
                    (sum(bits[i : i + 5]), bits[i - 1] | bits[i + 5] if exactly_five else 0)
                    for i in range(1, len(bits) - 5)
                ]
                whole = sum(bits)
                stones, others = whole | whole << area, everything ^ whole * every_layer
                self.lines.append(Line(len(self.lines), direction, stones, others, runs))
                for i, square in enumerate(squares, 1):
                    self.through[square].append(self.lines[-1])
                    self.stars[square] |= sum(bits[max(0, i - 4) : i + 5])


def each(*sets: int) -> Iterator[int]:
    """The squares of these sets, the first set's first, and none twice."""
    seen = 0
    for squares in sets:
        fresh = squares & ~seen
        seen |= fresh
        while fresh:
            square = fresh.bit_length() - 1
            fresh ^= 1 << square
            yield square


def only(squares: int) -> int | None:
    """The square of a set of one."""
    return squares.bit_length() - 1 if squares.bit_count() == 1 else None
