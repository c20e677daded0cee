"""One seat's tables for a pattern of holes. A set of squares is an int, with a bit for each."""

from functools import cache

from pencilpit_games.pitfall.bots.terrain import terrain_of
from pencilpit_games.pitfall.squares import ACROSS, FORWARD, SIZE, SQUARES, beside

_NEAR = 3
_PRESSURE, _LEVEL_PRESSURE = 20, 2
"""What a piece puts on a marble that has yet to reach its rank, or is on it. It halves with each
file between them. Nine pieces' worth must fit in a byte."""


class Course:
    """Each table has an item for every square."""

    def __init__(self, holes: tuple[str, ...], seat: int) -> None:
        self.seat = seat
        self.terrain = terrain = terrain_of(holes, seat)
        self.holes = frozenset(SQUARES[name] for name in holes)
        self.ways = (FORWARD[seat], -1, 1)
        squares = range(ACROSS)
        self.next = [[beside(square, way) for way in self.ways] for square in squares]
        self.traps = [
            [(1 << trap.pusher, sum(1 << each for each in trap.free)) for trap in traps]
            for traps in terrain.traps
        ]
        """The ways to be pushed into a hole in one turn: from where, and what must be empty."""
        self.alarms = [sum({pusher for pusher, _ in traps}) for traps in self.traps]
        self.near, self.pressure = _influence(seat)


@cache
def _influence(seat: int) -> tuple[list[int], list[int]]:
    """For a piece on each square: the squares close by and not behind it, and the pressure that it
    puts on an opposing marble, a byte for each square. Holes change neither.
    """
    nears, pressures = [], []
    for square in range(ACROSS):
        near, pressure = 0, bytearray(ACROSS)
        for to in range(ACROSS):
            if (ranks := (to // SIZE - square // SIZE) * FORWARD[seat] // SIZE) >= 0:
                files = abs(square % SIZE - to % SIZE)
                near |= (ranks + files <= _NEAR) << to
                pressure[to] = round((_PRESSURE if ranks else _LEVEL_PRESSURE) / (1 << files))
        nears.append(near)
        pressures.append(int.from_bytes(pressure, "little"))
    return nears, pressures
