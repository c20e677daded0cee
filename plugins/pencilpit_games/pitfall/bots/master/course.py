"""One seat's tables for a pattern of holes. A set of squares is an int, with a bit for each."""

from functools import cache

from pencilpit_games.pitfall.bots.terrain import terrain_of
from pencilpit_games.pitfall.squares import ACROSS, FORWARD, SIZE, SQUARES, beside

_NEAR = 3
_PRESSURE, _BY_FILE, _WIDENING = 17.5, 0.5, 0.05
"""What a piece puts on a marble that has to pass it, and how that falls off with each file between
them, less so from afar. Nine pieces' worth must fit in a byte."""
_BY_RANK = (0.5, 0.8)
"""The share of that for a piece that is level with the marble, or a rank ahead."""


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
        self.near: list[int] = []
        """The squares close by, and not behind."""
        self.pressure: list[int] = []
        """What a piece here puts on an opposing marble on each square, a byte for each."""
        for square in squares:
            offsets = [
                (terrain.straight[square] - terrain.straight[to], abs(square % SIZE - to % SIZE))
                for to in squares
            ]
            self.near.append(
                sum(1 << to for to, (up, by) in enumerate(offsets) if 0 <= up <= _NEAR - by)
            )
            self.pressure.append(int.from_bytes([_pressure(*each) for each in offsets], "little"))


@cache
def _pressure(ranks: int, files: int) -> int:
    if ranks < 0:
        return 0
    share = _BY_RANK[ranks] if ranks < len(_BY_RANK) else 1
    return round(_PRESSURE * share * pow(_BY_FILE, files / (1 + _WIDENING * ranks)))
