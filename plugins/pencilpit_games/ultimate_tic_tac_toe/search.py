"""The search of `house-planner`: alpha-beta, one ply deeper each time until its budget is spent.

Each small board gives each seat a rough chance of winning it. A position is worth the sum, over
the eight lines of boards, of the products of those chances, less the opponent's sum.
"""

from contextlib import suppress
from functools import cache
from random import Random

from pencilpit import Budget
from pencilpit_games.ultimate_tic_tac_toe.position import (
    LINES,
    MARKS,
    OPEN,
    Mark,
    Position,
    legal_marks,
    result,
)

_WIN = 100.0
_LINE_WORTH = (0.06, 0.16, 0.42)
"""Of a line that is still open, by how many of its squares a seat has."""
_FREE_CHOICE = 0.12
_SECONDS_A_MOVE = 3.5e-6


class _Spent(Exception):
    pass


def planner(view: Position, seat: int, rng: Random, budget: Budget) -> Mark:
    moves = legal_marks(view)
    rng.shuffle(moves)
    search = _Search(view, budget)
    with suppress(_Spent):
        for depth in range("".join(view.boards).count(OPEN) if len(moves) > 1 else 0):
            best = -2 * _WIN
            for move in moves.copy():
                worth = search.after(move.board, move.square, seat, depth, best, 2 * _WIN)
                if worth > best:
                    best = worth
                    moves.insert(0, moves.pop(moves.index(move)))
            if abs(best) >= _WIN:
                break
    return moves[0]


class _Search:
    def __init__(self, position: Position, budget: Budget) -> None:
        self._budget = budget
        self._boards = list(position.boards)
        self._chances = [[_chance(board, seat) for board in self._boards] for seat in (0, 1)]
        self._cutoffs = [[0] * 9 for _ in range(9)]
        """How often each square of each board has refuted a move. Those are tried first."""

    def after(
        self, board: int, square: int, seat: int, depth: int, alpha: float, beta: float
    ) -> float:
        """What a move is worth to the seat that makes it, looking `depth` plies further."""
        boards, own, theirs = self._boards, self._chances[seat], self._chances[1 - seat]
        before = boards[board], own[board], theirs[board]
        boards[board], own[board], theirs[board] = _marked(boards[board], square, seat)
        if own[board] == 1 and any(own[a] == own[b] == own[c] == 1 for a, b, c in LINES):
            worth = _WIN + depth
        elif depth:
            worth = -self._best(square, 1 - seat, depth - 1, -beta, -alpha)
        else:
            worth = _prospects(own) - _prospects(theirs)
            if not _free_squares(boards[square]):
                worth -= _FREE_CHOICE
        boards[board], own[board], theirs[board] = before
        return worth

    def _best(self, target: int, seat: int, depth: int, alpha: float, beta: float) -> float:
        boards, tried = self._boards, 0
        for board in (target,) if _free_squares(boards[target]) else range(9):
            cutoffs = self._cutoffs[board]
            for square in sorted(_free_squares(boards[board]), key=cutoffs.__getitem__):
                tried += 1
                if (worth := self.after(board, square, seat, depth, alpha, beta)) > alpha:
                    alpha = worth
                    if alpha >= beta:
                        cutoffs[square] -= 1 << depth
                        break
            if alpha >= beta:
                break
        if not self._budget.spend(_SECONDS_A_MOVE * (tried + 1)):
            raise _Spent
        return alpha if tried else 0.0


def _prospects(chances: list[float]) -> float:
    a, b, c, d, e, f, g, h, i = chances
    return a * (b * c + d * g) + i * (g * h + c * f) + e * (d * f + b * h + a * i + c * g)


@cache
def _free_squares(board: str) -> tuple[int, ...]:
    return tuple(n for n in range(9) if board[n] == OPEN) if result(board) == OPEN else ()


@cache
def _marked(board: str, square: int, seat: int) -> tuple[str, float, float]:
    """The board after a move, and the chances of its maker and of the other seat."""
    board = f"{board[:square]}{MARKS[seat]}{board[square + 1 :]}"
    return board, _chance(board, seat), _chance(board, 1 - seat)


@cache
def _chance(board: str, seat: int) -> float:
    if (standing := result(board)) != OPEN:
        return float(standing == MARKS[seat])
    missing = 1.0
    for a, b, c in LINES:
        if MARKS[1 - seat] not in (line := board[a] + board[b] + board[c]):
            missing *= 1 - _LINE_WORTH[line.count(MARKS[seat])]
    return 0.75 * (1 - missing)
