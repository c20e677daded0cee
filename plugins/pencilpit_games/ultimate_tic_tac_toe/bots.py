"""The house bots of Ultimate tic-tac-toe."""

from collections.abc import Callable
from random import Random

from pencilpit import Budget
from pencilpit_games.ultimate_tic_tac_toe.position import (
    MARKS,
    OPEN,
    Mark,
    Position,
    has_line,
    legal_marks,
    result_after,
)


def grabber(view: Position, seat: int, rng: Random) -> Mark:
    """Wins a small board if it can, and tries not to send its opponent where they can."""

    def worth(move: Mark) -> tuple[bool, bool, bool]:
        standing = result_after(view, move, seat)
        results = f"{view.results[: move.board]}{standing}{view.results[move.board + 1 :]}"
        is_gift = results[move.square] != OPEN or any(
            result_after(view, Mark(move.square, square), 1 - seat) == MARKS[1 - seat]
            for square, mark in enumerate(view.boards[move.square])
            if mark == OPEN and Mark(move.square, square) != move
        )
        return has_line(results, MARKS[seat]), standing == MARKS[seat], not is_gift

    moves = legal_marks(view)
    rng.shuffle(moves)
    return max(moves, key=worth)


def load_planner() -> Callable[[Position, int, Random, Budget], Mark]:
    from pencilpit_games.ultimate_tic_tac_toe.search import planner

    return planner
