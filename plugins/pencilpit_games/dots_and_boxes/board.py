"""The picture of Dots and Boxes: the grid, and the score."""

from collections.abc import Sequence

from pencilpit import Board, Cell, Dot, Drawing, Line, Polygon, Table
from pencilpit_games.dots_and_boxes.position import EMPTY, Join, Position, far_end, line_name, lines
from pencilpit_games.grids import column_names, row_names, square_name

_LETTERS = "ABCD"
"""What each seat writes in its boxes. Players' initials could be alike."""
_MARGIN = 0.75


def draw(view: Position, names: Sequence[str]) -> Board:
    rows, columns = len(view.boxes), len(view.boxes[0])
    dots = [Dot(*_at(row, column)) for row in range(rows + 1) for column in range(columns + 1)]
    labels = [(_at(-0.5, column), text) for column, text in enumerate(column_names(columns + 1))]
    labels += [(_at(row, -0.5), text) for row, text in enumerate(row_names(rows + 1))]
    grid = Drawing(
        *_at(rows + 0.25, columns + 0.25),
        lines=[_line(view, line) for line in lines(rows, columns)],
        dots=dots + [Dot(x, y, text, radius=0.2) for (x, y), text in labels],
        polygons=[
            _box(row, column, int(owner))
            for row, owners in enumerate(view.boxes)
            for column, owner in enumerate(owners)
            if owner != EMPTY
        ],
        label=f"A grid of {rows} by {columns} boxes",
    )
    scores: list[list[str | list[Cell]]] = [
        [[Cell(_LETTERS[seat], seat=seat)], name, f"{score}{' (out)' * (seat in view.out)}"]
        for seat, (name, score) in enumerate(zip(names, view.scores, strict=True))
    ]
    return [grid, Table(["Letter", "Player", "Boxes"], scores)]


def _at(row: float, column: float) -> tuple[float, float]:
    return _MARGIN + column, _MARGIN + row


def _line(view: Position, line: Join) -> Line:
    ends, name = (*_at(line.row, line.column), *_at(*far_end(line))), line_name(line)
    if (drawer := view.drawer(line)) == EMPTY:
        return Line(*ends, label=name, move=line)
    return Line(*ends, label=name, seat=int(drawer), marks=["recent"] if line == view.last else ())


def _box(row: int, column: int, seat: int) -> Polygon:
    corners = [_at(row + down, column + right) for down, right in ((0, 0), (0, 1), (1, 1), (1, 0))]
    return Polygon(corners, _LETTERS[seat], seat, label=f"box {square_name(row, column)}")
