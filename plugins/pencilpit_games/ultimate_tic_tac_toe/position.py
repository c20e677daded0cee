"""The move and position of Ultimate tic-tac-toe, and how a board of nine stands."""

from functools import cache
from typing import Annotated

from msgspec import Meta, Struct

from pencilpit_games.grids import square_name

MARKS = "XO"
OPEN = "."
DRAWN = "-"
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))


class Mark(Struct, frozen=True, gc=False, tag="mark"):
    """Mark an empty square of a small board."""

    board: Annotated[int, Meta(ge=0, le=8, description="0 to 8, row by row from the top left.")]
    square: Annotated[int, Meta(ge=0, le=8, description="Within that board, numbered likewise.")]


class Position(Struct, frozen=True, gc=False):
    """The whole game, which everyone sees."""

    boards: Annotated[
        tuple[str, ...],
        Meta(description="Nine of nine squares each. `X` is seat 0's, `O` seat 1's, `.` empty."),
    ]
    results: Annotated[
        str, Meta(description="For each board, `X` or `O` if won, `-` if drawn, and `.` if open.")
    ]
    target: Annotated[
        int | None, Meta(description="The board of the next move, or null for any open one.")
    ]
    seat: Annotated[int, Meta(description="Who moves next.")]
    last: Annotated[Mark | None, Meta(description="The latest move.")]
    winner: Annotated[int | None, Meta(description="The seat that has three boards in a line.")]


def has_line(squares: str, mark: str) -> bool:
    return any(mark == squares[a] == squares[b] == squares[c] for a, b, c in LINES)


@cache
def result(board: str) -> str:
    won = (mark for mark in MARKS if has_line(board, mark))
    return next(won, OPEN if OPEN in board else DRAWN)


def playable_boards(position: Position) -> list[int]:
    if position.target is not None:
        return [position.target]
    return [board for board in range(9) if position.results[board] == OPEN]


def legal_marks(position: Position) -> list[Mark]:
    return [
        EVERY_MARK[9 * board + square]
        for board in playable_boards(position)
        for square, mark in enumerate(position.boards[board])
        if mark == OPEN
    ]


def result_after(position: Position, move: Mark, seat: int) -> str:
    """How the move's small board would stand."""
    board = position.boards[move.board]
    return result(f"{board[: move.square]}{MARKS[seat]}{board[move.square + 1 :]}")


def mark_name(move: Mark) -> str:
    """Its square on the whole grid, from `a1` to `i9`."""
    (top, left), (row, column) = divmod(move.board, 3), divmod(move.square, 3)
    return square_name(3 * top + row, 3 * left + column)


EVERY_MARK = tuple(Mark(board, square) for board in range(9) for square in range(9))
