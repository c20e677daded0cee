"""Gomoku's move and position, and the lines of its board."""

from functools import cache
from typing import Annotated

from msgspec import Meta, Struct

STONES = "XO"
EMPTY = "."
LARGEST = 20


class Place(Struct, frozen=True, tag="place"):
    """Put a stone on an empty square."""

    row: Annotated[int, Meta(ge=0, lt=LARGEST, description="From 0 at the top.", examples=[7])]
    column: Annotated[int, Meta(ge=0, lt=LARGEST, description="From 0 at the left.", examples=[7])]


class Position(Struct, frozen=True):
    """The whole game, which everyone sees."""

    rows: Annotated[
        tuple[str, ...],
        Meta(description="Top row first. `X` is seat 0's stone, `O` seat 1's, and `.` is empty."),
    ]
    stones: Annotated[int, Meta(description="How many have been placed.")]
    last: Annotated[Place | None, Meta(description="The latest move.")]
    winner: Annotated[int | None, Meta(description="The seat that has five in a row.")]


@cache
def places(size: int) -> tuple[Place, ...]:
    """Every square's move. Here and below, squares are numbered row by row from 0."""
    return tuple(Place(row, column) for row in range(size) for column in range(size))


@cache
def lines_through(size: int, square: int) -> tuple[slice, ...]:
    """The square's row, column and two diagonals, from edge to edge."""
    row, column = divmod(square, size)
    up, left, down, right = row, column, size - 1 - row, size - 1 - column
    reaches = (
        (1, left, right),
        (size, up, down),
        (size + 1, min(up, left), min(down, right)),
        (size - 1, min(up, right), min(down, left)),
    )
    return tuple(
        slice(square - back * step, square + on * step + 1, step) for step, back, on in reaches
    )
