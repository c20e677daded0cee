"""The search of `house-bridger`: alpha-beta over a few moves, judged by random fillings.

A full Hex board has exactly one winner, so a position can be judged by filling it at random.
Thousands of fillings are made at once: each cell has an integer, whose bit `i` says who holds the
cell in filling `i`. The two cells of a bridge always go one to each seat, as they do in real play.
"""

from contextlib import suppress
from functools import cache
from random import Random

from pencilpit import Budget
from pencilpit_games.hex.position import AROUND, EMPTY, STONES, neighbours, places, sides

_FILLINGS = 4096
_ALL = (1 << _FILLINGS) - 1
_WIDTHS = (8, 4, 3, 2, 2, 2)
"""The moves tried at each ply."""
_SECONDS_A_CELL = 17e-6


class _Spent(Exception):
    pass


def best_cell(rows: tuple[str, ...], seat: int, usual: int, rng: Random, budget: Budget) -> int:
    """`usual` is played where nothing is better, so that a game that is won gets finished."""
    cells = "".join(rows)
    search = _Search(len(rows), rng, budget)
    chance, ranked = search.judge(cells, seat)
    first = [usual] if chance in (0, 1) else []
    choices = list(dict.fromkeys([*first, *ranked[: _WIDTHS[0]], usual]))
    with suppress(_Spent):
        for depth in range(2, len(_WIDTHS) + 1, 2):
            best = -1.0
            for cell in choices.copy():
                chance = 1 - search.chance(_with(cells, cell, seat), 1 - seat, 1, depth, 1 - best)
                if chance > best:
                    best = chance
                    choices.insert(0, choices.pop(choices.index(cell)))
    return choices[0]


def _with(cells: str, cell: int, seat: int) -> str:
    return f"{cells[:cell]}{STONES[seat]}{cells[cell + 1 :]}"


class _Search:
    def __init__(self, size: int, rng: Random, budget: Budget) -> None:
        self._size, self._budget = size, budget
        self._coins = [rng.getrandbits(_FILLINGS) for _ in range(size * size)]
        """The same in every position, so that luck cancels out between them."""
        self._judged: dict[str, tuple[float, list[int]]] = {}

    def chance(self, cells: str, seat: int, ply: int, depth: int, enough: float) -> float:
        """How likely the seat to move is to win, or a figure of at least `enough`."""
        if cells not in self._judged:
            if not self._budget.spend(_SECONDS_A_CELL * len(cells)):
                raise _Spent
            self._judged[cells] = self.judge(cells, seat)
        chance, ranked = self._judged[cells]
        if ply == depth or not ranked or chance in (0, 1):
            return chance
        best = 0.0
        for cell in ranked[: _WIDTHS[ply]]:
            after = _with(cells, cell, seat)
            best = max(best, 1 - self.chance(after, 1 - seat, ply + 1, depth, 1 - best))
            if best >= enough:
                break
        return best

    def judge(self, cells: str, seat: int) -> tuple[float, list[int]]:
        """The share of fillings that a seat wins, and the empty cells that matter most, first."""
        held = self._fill(cells)
        won = self._joined(held)
        wins = won.bit_count()
        weight = {
            cell: (won & held[cell]).bit_count() * _FILLINGS - wins * held[cell].bit_count()
            for cell, stone in enumerate(cells)
            if stone == EMPTY
        }
        share = wins / _FILLINGS
        return 1 - share if seat else share, sorted(weight, key=weight.__getitem__, reverse=True)

    def _fill(self, cells: str) -> list[int]:
        """For each cell, the fillings in which seat 0 holds it."""
        held = [
            coins if stone == EMPTY else _ALL if stone == STONES[0] else 0
            for stone, coins in zip(cells, self._coins, strict=True)
        ]
        ends, paired = cells + STONES, set[int]()
        for one, other, end, far_end in _bridges(self._size):
            is_bridge = ends[end] == ends[far_end] != EMPTY == cells[one] == cells[other]
            if is_bridge and one not in paired and other not in paired:
                held[other] = held[one] ^ _ALL
                paired.update((one, other))
        return held

    def _joined(self, held: list[int]) -> int:
        """The fillings in which seat 0 joins its sides."""
        size, around = self._size, neighbours(self._size)
        reached = held[:size] + [0] * (len(held) - size)
        order = [cell for cell in range(size, len(held)) if held[cell]]
        stale = [True] * len(held)
        while any(stale[cell] for cell in order):
            for cell in order:
                if stale[cell]:
                    stale[cell], beside = False, 0
                    for neighbour in around[cell]:
                        beside |= reached[neighbour]
                    if (beside := beside & held[cell]) != reached[cell]:
                        reached[cell] = beside
                        for neighbour in around[cell]:
                            stale[neighbour] = True
            order.reverse()
        won = 0
        for cell in sides(size, 0)[1]:
            won |= reached[cell]
        return won


@cache
def _bridges(size: int) -> list[tuple[int, int, int, int]]:
    """Each two cells that touch, and the two that touch both.

    Beyond the rim, those are numbered as if each seat's sides were one more cell after the last.
    """

    def number(row: int, column: int) -> int:
        if not 0 <= row < size:
            return size * size
        return row * size + column if 0 <= column < size else size * size + 1

    bridges = []
    for cell, place in enumerate(places(size)):
        ring = [number(place.row + down, place.column + right) for down, right in AROUND]
        bridges += [
            (cell, ring[n], ring[n - 1], ring[n + 1]) for n in (2, 3, 4) if ring[n] < size * size
        ]
    return bridges
