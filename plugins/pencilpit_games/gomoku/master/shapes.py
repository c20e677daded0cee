"""What a stone on each empty square would make."""

from msgspec import Struct

from pencilpit import Budget
from pencilpit_games.gomoku.master.geometry import LAYERS, Geometry, Line
from pencilpit_games.gomoku.position import STONES, Position

_SECONDS_A_STONE, _SECONDS_A_LINE = 15e-6, 10e-6
_USUAL_SIZE = 15
"""A larger board costs more than that, in proportion."""


class OutOfBudget(Exception):
    pass


class Shapes(Struct, gc=False):
    """The squares on which one seat would make each shape."""

    five: int
    open_four: int
    """Two ways to five in one line."""
    four: int
    threat: int
    """A four or an open three."""
    build: int
    """A threat, any other three, or an open two."""
    two_threats: int
    """Threats in two directions."""
    two_builds: int


class Node(Struct, gc=False):
    """A position, as the seat that is to move sees it."""

    seat: int
    stones: int
    """Seat 0's squares, and in the bits above those, seat 1's."""
    directions: list[int]
    """For each direction, the layers of both seats, packed in the same way."""
    own: Shapes
    other: Shapes


class Goban:
    """Makes the positions of one search, and charges each to the budget."""

    def __init__(self, geometry: Geometry, budget: Budget) -> None:
        self.geometry = geometry
        self.budget = budget
        self._cost_factor = max(1, geometry.size / _USUAL_SIZE)
        self._area = geometry.size**2
        self._board = (1 << self._area) - 1
        self._known: list[dict[int, int]] = [{} for _ in geometry.lines]
        """For each line, its layers by its stones."""

    def read(self, position: Position, seat: int) -> Node:
        stones = sum(
            1 << (square + self._area * STONES.index(stone))
            for square, stone in enumerate("".join(position.rows))
            if stone in STONES
        )
        directions = [0] * 4
        for line in self.geometry.lines:
            directions[line.direction] |= self._layers(line, stones & line.stones)
        return self._node(seat, stones, directions)

    def empty(self, node: Node) -> int:
        return self._board & ~(node.stones | node.stones >> self._area)

    def place(self, node: Node, square: int) -> Node:
        stones = node.stones | 1 << (square + self._area * node.seat)
        directions, seconds = [], _SECONDS_A_STONE
        for line, before in zip(self.geometry.through[square], node.directions, strict=True):
            known, key = self._known[line.number], stones & line.stones
            if (layers := known.get(key)) is None:
                layers = known[key] = self._layers(line, key)
                seconds += _SECONDS_A_LINE
            directions.append(before & line.others | layers)
        if not self.budget.spend(seconds * self._cost_factor):
            raise OutOfBudget
        return self._node(1 - node.seat, stones, directions)

    def _node(self, seat: int, stones: int, directions: list[int]) -> Node:
        a, b, c, d = directions
        straight, slanted = a | b, c | d
        once, twice = straight | slanted, a & b | c & d | straight & slanted
        half = LAYERS * self._area
        both = self._shapes(once, twice), self._shapes(once >> half, twice >> half)
        return Node(seat, stones, directions, both[seat], both[1 - seat])

    def _shapes(self, once: int, twice: int) -> Shapes:
        board, area = self._board, self._area
        return Shapes(
            once & board,
            once >> area & board,
            once >> 2 * area & board,
            once >> 3 * area & board,
            once >> 4 * area & board,
            twice >> 3 * area & board,
            twice >> 4 * area & board,
        )

    def _layers(self, line: Line, stones: int) -> int:
        first, second = stones & self._board, stones >> self._area
        layers = self._layers_of(line, first, second) if first else 0
        if second:
            layers |= self._layers_of(line, second, first) << LAYERS * self._area
        return layers

    def _layers_of(self, line: Line, own: int, other: int) -> int:
        # By the stones in a run: the gaps of any such run, and those of two, which make it open.
        once, twice, last = [0] * 6, [0] * 6, 0
        for run, ends in line.runs:
            if (held := run & own) and not (run & other or ends & own):
                count, gaps = held.bit_count(), run ^ held
                if gaps != last:
                    twice[count] |= once[count] & gaps
                    once[count] |= gaps
                    last = gaps
        threat, area = once[3] | twice[2], self._area
        build = threat | once[2] | twice[1]
        return (((build << area | threat) << area | once[3]) << area | twice[3]) << area | once[4]
