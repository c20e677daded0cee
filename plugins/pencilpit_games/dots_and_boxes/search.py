"""The search of `house-chainer`, for any number of seats that each want the most boxes.

Once every line offers a box, the rest of the game is reckoned chain by chain: the shortest is
opened, and the next seat takes it all or declines its last boxes to stay in control. Shortly before
then, every order of the lines that offer nothing is tried, to be the one in control.

A position is the set of its free lines, as bits in the order of `lines`.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from random import Random
from typing import TypeAlias

from pencilpit import Budget
from pencilpit_games.dots_and_boxes.position import EMPTY, Join, Position, lines

_Shares: TypeAlias = tuple[int, ...]
"""The boxes that each seat has yet to get, in order of play from the seat to move."""

_MOST_SAFE_LINES = 18
"""With more lines than this that offer nothing, a search would not finish."""
_SECONDS_A_LINE = 2.2e-6


class _Spent(Exception):
    pass


def chainer(view: Position, seat: int, rng: Random, budget: Budget) -> Join:
    rows, columns = len(view.boxes), len(view.boxes[0])
    free = sum(1 << n for n, drawer in enumerate(view.drawers()) if drawer == EMPTY)
    search = _Search(rows, columns, len(view.scores) - len(view.out), budget)
    return lines(rows, columns)[search.choose(free, rng).bit_length() - 1]


class _Search:
    def __init__(self, rows: int, columns: int, seats: int, budget: Budget) -> None:
        self._boxes, self._beside = _layout(rows, columns)
        self._budget = budget
        self._known: dict[int, _Shares] = {0: (0,) * seats}

    def choose(self, free: int, rng: Random) -> int:
        taken, rest = self._take(free, self._boxes)
        if taken:
            return self._take_or_decline(free, taken, rest)
        safe = self._safe(free)
        rng.shuffle(safe)
        if len(safe) > _MOST_SAFE_LINES:
            return safe[0]
        offers = sorted(self._offers(free & ~sum(safe), free))
        # A box or two may be worth giving away, to change who must open the first long chain.
        choices = safe + [line for size, line in offers if size <= 2 or not safe]
        best, most = choices[0], -1
        with suppress(_Spent):
            for line in choices:
                if (share := self._after(free, line)[0]) > most:
                    best, most = line, share
        return best

    def _take_or_decline(self, free: int, taken: list[int], rest: int) -> int:
        """A box is closed at once unless that loses the last and cheapest chance to decline."""
        if (handout := self._handout(free)) is None:
            return taken[0]
        for line in taken:
            later = self._closed(free, free ^ line) and self._handout(free ^ line)
            if later and later[1] == handout[1]:
                return line
        line, boxes = handout
        with suppress(_Spent):
            shares = _plus(self._shares(rest), boxes)
            if _passed(shares)[0] > shares[0]:
                return line
        return taken[0]

    def _shares(self, free: int) -> _Shares:
        """Of a position in which no box can be closed."""
        if (shares := self._known.get(free)) is None:
            if not self._budget.spend(_SECONDS_A_LINE * free.bit_count()):
                raise _Spent
            choices = self._safe(free) or [min(self._offers(free, free))[1]]
            shares = max((self._after(free, line) for line in choices), key=lambda s: s[0])
            self._known[free] = shares
        return shares

    def _after(self, free: int, line: int) -> _Shares:
        """The shares if the seat to move draws a line that closes nothing."""
        taken, rest = self._take(free ^ line, self._beside[line])
        shares = self._shares(rest)
        if not taken:
            return _passed(shares)
        boxes = self._closed(free, rest)
        best = _plus(shares, boxes)
        if handout := self._handout(free ^ line):
            declined = _plus(_passed(_plus(shares, handout[1])), boxes - handout[1])
            best = max(best, declined, key=lambda s: s[0])
        return _passed(best)

    def _handout(self, free: int) -> tuple[int, int] | None:
        """How to decline the last of the boxes on offer: the line, and the boxes left to the next.

        That takes two boxes at the end of a chain, or four of a chain that is open at both ends.
        """
        found = None
        for box in self._boxes:
            if (line := box & free).bit_count() != 1:
                continue
            chain = [line]
            while beyond := [b for b in self._beside[line] if b != box]:
                box = beyond[0]
                if (line := box & free ^ line).bit_count() != 1:
                    break
                chain.append(line)
            is_open_at_both_ends = not line
            if not is_open_at_both_ends and len(chain) >= 2:
                return chain[-1], 2
            if is_open_at_both_ends and len(chain) >= 3:
                found = chain[-2], 4
        return found

    def _safe(self, free: int) -> list[int]:
        safe = free
        for box in self._boxes:
            if (box & free).bit_count() <= 2:
                safe &= ~box
        return list(_each(safe))

    def _offers(self, among: int, free: int) -> Iterator[tuple[int, int]]:
        """For each chain, its length and the line that opens it best."""
        while among:
            line = among & -among
            taken, rest = self._take(free ^ line, self._beside[line])
            among &= rest
            size = self._closed(free, rest)
            if size == 2:
                # Opened in the middle, two boxes cannot be declined.
                line = next(n for n in (line, *taken) if self._closes_two(n, rest))
            yield size, line

    def _closes_two(self, line: int, rest: int) -> bool:
        return sum(not box & rest for box in self._beside[line]) == 2

    def _take(self, free: int, boxes: list[int]) -> tuple[list[int], int]:
        """Close those of the boxes that can be, and all that follow: the lines, and the rest."""
        taken, waiting = [], boxes.copy()
        while waiting:
            if (line := waiting.pop() & free).bit_count() == 1:
                free ^= line
                taken.append(line)
                waiting += self._beside[line]
        return taken, free

    def _closed(self, before: int, after: int) -> int:
        return len({b for n in _each(before ^ after) for b in self._beside[n] if not b & after})


def _each(bits: int) -> Iterator[int]:
    while bits:
        yield (lowest := bits & -bits)
        bits ^= lowest


def _plus(shares: _Shares, boxes: int) -> _Shares:
    return shares[0] + boxes, *shares[1:]


def _passed(shares: _Shares) -> _Shares:
    """The same shares, in order from the seat that moved before."""
    return shares[-1], *shares[:-1]


@cache
def _layout(rows: int, columns: int) -> tuple[list[int], dict[int, list[int]]]:
    """Each box as the set of its sides, and the boxes beside each line."""
    bit = {line: 1 << n for n, line in enumerate(lines(rows, columns))}
    boxes = [
        bit[Join(row, column, "across")]
        | bit[Join(row + 1, column, "across")]
        | bit[Join(row, column, "down")]
        | bit[Join(row, column + 1, "down")]
        for row in range(rows)
        for column in range(columns)
    ]
    return boxes, {line: [box for box in boxes if box & line] for line in bit.values()}
