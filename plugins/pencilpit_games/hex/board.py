"""Hex's picture: a rhombus of hexagons, with each side in the ink of the seat that needs it."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from math import sqrt
from typing import TypeAlias

from pencilpit import Board, Button, Buttons, Dot, Drawing, Line, Polygon, Text
from pencilpit_games.grids import column_names, row_names, square_name
from pencilpit_games.hex.position import EMPTY, STONES, Place, Position, Swap, places

_Point: TypeAlias = tuple[float, float]

_RISE = sqrt(3) / 2
"""From one row to the next. Neighbours in a row are 1 apart."""
_MARGIN = 1.4
_CORNERS = ((0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1))
"""Clockwise from the top, in halves of a cell's width and thirds of the rise."""


def draw(view: Position, names: Sequence[str], *, may_swap: bool) -> Board:
    size = len(view.rows)
    width, height = _centre(size - 1, size - 1)
    drawing = Drawing(
        round(width + 0.7, 3),
        round(height + 0.8, 3),
        lines=_sides(size),
        dots=_coordinates(size),
        polygons=[_hexagon(view, place) for place in places(size)],
        label=f"Hex board, {size} by {size}",
    )
    goals = [
        Text(f"{names[0]} (round, X) joins top and bottom.", "small"),
        Text(f"{names[1]} (square, O) joins left and right.", "small"),
    ]
    swap = [Buttons([Button("Swap: take over that stone", Swap())])] if may_swap else []
    was_swapped = view.moves == 2 and not any(STONES[0] in row for row in view.rows)
    news = [Text(f"{names[1]} swapped, and took over the first stone.")] if was_swapped else []
    return [drawing, *swap, *news, *goals]


def _hexagon(view: Position, place: Place) -> Polygon:
    points, name = _corners(place.row, place.column), square_name(place.row, place.column)
    if (stone := view.rows[place.row][place.column]) == EMPTY:
        return Polygon(points, label=name, move=place)
    seat = STONES.index(stone)
    return Polygon(points, label=name, seat=seat, marks=["recent"] if place == view.last else ())


def _centre(row: int, column: int) -> _Point:
    return _MARGIN + column + row / 2, round(_MARGIN + row * _RISE, 3)


@cache
def _corners(row: int, column: int) -> tuple[_Point, ...]:
    x, y = _centre(row, column)
    return tuple((round(x + dx / 2, 3), round(y + dy * _RISE / 3, 3)) for dx, dy in _CORNERS)


def _sides(size: int) -> list[Line]:
    last = size - 1
    rims = [
        (seat, [_corners(row, column)[corner] for corner in corners])
        for n in range(size)
        for seat, row, column, corners in (
            (0, 0, n, (5, 0, 1)),
            (0, last, n, (2, 3, 4)),
            (1, n, 0, (5, 4, 3) if n < last else (5, 4)),
            (1, n, last, (0, 1, 2) if n else (1, 2)),
        )
    ]
    return [Line(*a, *b, seat=seat, width=0.14) for seat, rim in rims for a, b in pairwise(rim)]


def _coordinates(size: int) -> list[Dot]:
    letters = [(_centre(-1, column), text) for column, text in enumerate(column_names(size))]
    numbers = [(_centre(row, -1), text) for row, text in enumerate(row_names(size))]
    return [Dot(x, y, text, radius=0.36) for (x, y), text in letters + numbers]
