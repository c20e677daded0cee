"""Hex's moves and position, and which cells touch."""

from functools import cache
from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

STONES = "XO"
EMPTY = "."
LARGEST = 19
AROUND = ((-1, 0), (-1, 1), (0, 1), (1, 0), (1, -1), (0, -1))
"""The steps in row and column to a cell's neighbours, clockwise."""

_AS_BITS = [str.maketrans("XO. ", bits) for bits in ("1000", "0100")]


class Place(Struct, frozen=True, gc=False, tag="place"):
    """Put a stone on an empty cell."""

    row: Annotated[int, Meta(ge=0, lt=LARGEST, description="From 0 at the top.", examples=[5])]
    column: Annotated[int, Meta(ge=0, lt=LARGEST, description="From 0 at the left.", examples=[5])]


class Swap(Struct, frozen=True, gc=False, tag="swap"):
    """As the second move, take over the first stone. Its row and column change places."""


Move: TypeAlias = Place | Swap


class Position(Struct, frozen=True, gc=False):
    """The whole game, which everyone sees."""

    rows: Annotated[
        tuple[str, ...],
        Meta(description="Top row first. `X` is seat 0's stone, `O` seat 1's, and `.` is empty."),
    ]
    moves: Annotated[int, Meta(description="How many have been made, a swap included.")]
    last: Annotated[Place | None, Meta(description="Where the latest stone lies.")]
    winner: Annotated[int | None, Meta(description="The seat that has joined its sides.")]


@cache
def places(size: int) -> tuple[Place, ...]:
    """Every cell's move. Cells are numbered so, row by row from 0."""
    return tuple(Place(row, column) for row in range(size) for column in range(size))


@cache
def neighbours(size: int) -> list[list[int]]:
    return [
        [
            (place.row + down) * size + place.column + right
            for down, right in AROUND
            if 0 <= place.row + down < size and 0 <= place.column + right < size
        ]
        for place in places(size)
    ]


@cache
def sides(size: int, seat: int) -> tuple[range, range]:
    """The cells of the two sides that a seat must join."""
    if seat == 0:
        return range(size), range(size * (size - 1), size * size)
    return range(0, size * size, size), range(size - 1, size * size, size)


def joins_sides(rows: tuple[str, ...], seat: int) -> bool:
    # A bit for each cell, and a blank one between rows so that no step wraps round. The bits run
    # backwards, which only turns the board about.
    size = len(rows)
    stones = int(" ".join(rows).translate(_AS_BITS[seat]), 2)
    near, far = _side_bits(size, seat)
    reached, before = stones & near if stones & far else 0, 0
    while reached != before:
        before, lower, higher = reached, reached | reached >> 1, reached | reached << 1
        reached = stones & (lower | higher | lower << size + 1 | higher >> size + 1)
    return bool(reached & far)


@cache
def _side_bits(size: int, seat: int) -> list[int]:
    return [sum(1 << cell + cell // size for cell in side) for side in sides(size, seat)]
