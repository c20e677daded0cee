"""Hex's house bots."""

from collections import deque
from collections.abc import Callable
from random import Random

from pencilpit import Budget
from pencilpit_games.hex.openings import is_worth_swapping, modest_first_stone
from pencilpit_games.hex.position import (
    EMPTY,
    STONES,
    Move,
    Position,
    Swap,
    neighbours,
    places,
    sides,
)


def runner(swap: bool, view: Position, seat: int, rng: Random) -> Move:
    """Takes a cell on its shortest way across, and of those one on the opponent's."""
    return _by_the_swap_rule(swap, view, rng) or places(len(view.rows))[_shortest(view, seat, rng)]


def load_bridger(swap: bool) -> Callable[[Position, int, Random, Budget], Move]:
    from pencilpit_games.hex.search import best_cell

    def bridger(view: Position, seat: int, rng: Random, budget: Budget) -> Move:
        if move := _by_the_swap_rule(swap, view, rng):
            return move
        cell = best_cell(view.rows, seat, _shortest(view, seat, rng), rng, budget)
        return places(len(view.rows))[cell]

    return bridger


def _by_the_swap_rule(swap: bool, view: Position, rng: Random) -> Move | None:
    size = len(view.rows)
    if not swap or view.moves > 1:
        return None
    if view.last is None:
        return modest_first_stone(size, rng)
    return Swap() if is_worth_swapping(size, view.last) else None


def _shortest(view: Position, seat: int, rng: Random) -> int:
    size, cells = len(view.rows), "".join(view.rows)
    own, theirs = (_stones_needed(cells, size, each) for each in (seat, 1 - seat))
    free = [cell for cell, stone in enumerate(cells) if stone == EMPTY]
    rng.shuffle(free)
    if min(theirs[cell] for cell in free) == 1 < min(own[cell] for cell in free):
        own, theirs = theirs, own
    return min(free, key=lambda cell: (own[cell], theirs[cell]))


def _stones_needed(cells: str, size: int, seat: int) -> list[int]:
    """For each empty cell, the fewest more stones that join a seat's sides through it."""
    near, far = (_distances(cells, size, seat, side) for side in sides(size, seat))
    return [one + other - 1 for one, other in zip(near, far, strict=True)]


def _distances(cells: str, size: int, seat: int, side: range) -> list[int]:
    around, blocker = neighbours(size), STONES[1 - seat]
    distances = [len(cells)] * len(cells)
    queue = deque((cell, 0) for cell in side)
    while queue:
        cell, distance = queue.popleft()
        distance += cells[cell] == EMPTY
        if cells[cell] != blocker and distance < distances[cell]:
            distances[cell] = distance
            queue.extend((neighbour, distance) for neighbour in around[cell])
    return distances
