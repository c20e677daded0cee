"""What a pattern of holes means for a runner: how far it has to go, and where it can be tripped."""

from collections.abc import Container
from functools import lru_cache
from random import Random
from typing import NamedTuple

from pencilpit_games.pitfall.moves import Hide, every_hide
from pencilpit_games.pitfall.squares import (
    ACROSS,
    FORWARD,
    HOME,
    LETTERS,
    SQUARES,
    beside,
    reach,
)
from pencilpit_games.pitfall.state import State

_HIDES_COMPARED = 6


class Trap(NamedTuple):
    """A way to push a piece into a hole within one turn."""

    pusher: int
    """The square on which the pusher stands when its turn starts."""
    free: tuple[int, ...]
    """The squares that must be empty."""


class Terrain:
    """The board as one seat's pieces meet it. Each table has an item for every square."""

    def __init__(self, holes: frozenset[int], seat: int) -> None:
        self._home = HOME[seat]
        straight = _distances(seat, frozenset())
        around = _distances(seat, holes)
        squares = range(ACROSS)
        self.straight = [straight[square] for square in squares]
        """The steps to the far rank, through any holes."""
        self.around = [around.get(square, straight[square]) for square in squares]
        """The steps to the far rank with a marble, which goes round the holes if it can."""
        self.passable = [square in around for square in squares]
        """Whether a marble can still get across from here."""
        self.traps = [_traps(1 - seat, square, holes) for square in squares]

    def can_trip(self, state: State, square: int, opposing: Container[int]) -> bool:
        """Whether one of the pieces on `opposing` could push this square's into a hole."""
        for pusher, free in self.traps[square]:
            if (
                pusher in opposing
                and not state.off_balance >> state.squares.index(pusher) & 1
                and not any(each in state.squares for each in free)
            ):
                return True
        return False

    def hide(self, rng: Random) -> Hide:
        """Marbles under pieces with short ways round; not the very best, which could be guessed."""

        def steps(hide: Hide) -> int:
            return sum(self.around[self._home[LETTERS.index(x)]] for x in (hide.red, *hide.green))

        return min(rng.sample(every_hide(), _HIDES_COMPARED), key=steps)


@lru_cache(maxsize=64)
def terrain_of(holes: tuple[str, ...], seat: int) -> Terrain:
    return Terrain(frozenset(SQUARES[name] for name in holes), seat)


def _distances(seat: int, avoided: frozenset[int]) -> dict[int, int]:
    """The steps to the far rank, from each square that has a way there."""
    distances = dict.fromkeys(HOME[1 - seat], 0)
    queue = list(distances)
    for square in queue:
        # The other seat's steps are this seat's steps reversed.
        for before in reach(1 - seat, square):
            if before not in distances and before not in avoided:
                distances[before] = distances[square] + 1
                queue.append(before)
    return distances


def _traps(pushing_seat: int, square: int, holes: frozenset[int]) -> list[Trap]:
    traps = []
    for way in (FORWARD[pushing_seat], -1, 1):
        behind, beyond = beside(square, -way), beside(square, way)
        if behind is None or beyond is None or behind in HOME[1 - pushing_seat]:
            continue
        if beyond in holes:
            traps.append(Trap(behind, (beyond,)))
            approaches = set(reach(1 - pushing_seat, behind)) - {square}
            traps += [Trap(start, (behind, beyond)) for start in sorted(approaches)]
        elif (further := beside(beyond, way)) is not None and further in holes:
            traps.append(Trap(behind, (beyond, further)))
    return traps
