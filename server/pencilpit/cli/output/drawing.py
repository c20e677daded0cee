"""Draws a game's `board` data in the terminal. Colour is never the only signal."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from rich import box
from rich.cells import cell_len
from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from pencilpit.cli.output.terminal import plain
from pencilpit.game import board

_INKS = ("cyan", "magenta", "green", "yellow", "blue", "red")
_COLOURS = {"orange": "dark_orange", "purple": "medium_purple", "grey": "grey62"}
_BRACKETS = ("[{}]", "({})", "<{}>", "{{{}}}", "|{}|", "/{}/")
"""What surrounds a piece that has text, by seat."""
_STONES = "XO#%&@"
"""A piece that has none."""
_MARKS = {"recent": "bold underline", "faded": "dim", "tilted": "italic"}
_DRAWING_COLUMNS, _DRAWING_ROWS = 60, 24


def draw(parts: Sequence[Any]) -> RenderableType:
    """Buttons, fields, and any kind of part that is newer than this program are left out."""
    drawn: list[RenderableType] = []
    for data in parts:
        try:
            part = msgspec.convert(data, board.Part)
        except msgspec.ValidationError:
            continue
        match part:
            case board.Text():
                style = {"small": "dim", "normal": "", "large": "bold"}[part.size]
                drawn.append(Text(plain(part.text), style))
            case board.Grid():
                drawn.append(_grid(part))
            case board.Drawing():
                drawn.append(_drawing(part))
            case board.Table() if drawn and isinstance(drawn[-1], Columns):
                drawn[-1].add_renderable(_table(part))
            case board.Table():
                drawn.append(Columns([_table(part)], padding=(0, 4)))
    return Group(*drawn)


def _ink(seat: int | None) -> str:
    return "" if seat is None else _INKS[seat % len(_INKS)]


def _cell(cell: board.Cell) -> Text:
    colour = _COLOURS.get(cell.colour, cell.colour) if cell.colour else ""
    text = plain(cell.text)
    if cell.shape and text and cell.seat is not None:
        text = _BRACKETS[cell.seat % len(_BRACKETS)].format(text)
    elif cell.shape and not text:
        stone = "*" if cell.seat is None else _STONES[cell.seat % len(_STONES)]
        text = cell.colour[0].upper() if cell.colour and not cell.badge else stone
    elif not text:
        text = {"hole": "o", "shaded": ":", None: "."}[cell.ground]
    ink = (not cell.badge and colour) or _ink(cell.seat) or ("" if cell.text else "dim")
    drawn = Text(text, " ".join([ink, *(_MARKS[mark] for mark in cell.marks)]).strip())
    drawn.append(plain(cell.badge), colour)
    if "tilted" in cell.marks:
        drawn.append("~")
    return drawn


def _grid(grid: board.Grid) -> Table:
    rows = [[_cell(cell) for cell in row] for row in grid.rows]
    if grid.column_labels:
        rows.append([Text(plain(label), "dim") for label in grid.column_labels])
    width = max((cell_len(cell.plain) for row in rows for cell in row), default=1)
    table = Table.grid(padding=(0, 1))
    if grid.row_labels:
        table.add_column(justify="right", style="dim")
    for _ in range(max(map(len, rows), default=0)):
        table.add_column(justify="center", width=width, no_wrap=True)
    labels = iter(grid.row_labels)
    for row in rows:
        table.add_row(*([Text(plain(next(labels, "")))] if grid.row_labels else []), *row)
    return table


def _table(sheet: board.Table) -> Table:
    table = Table(
        title=Text(plain(sheet.title), _ink(sheet.seat)) if sheet.title else None,
        box=box.SIMPLE_HEAD,
        show_edge=False,
        show_header=any(sheet.header),
        pad_edge=False,
    )
    for heading in sheet.header:
        table.add_column(Text(plain(heading)))
    for row in sheet.rows:
        table.add_row(
            *(
                Text(plain(entry)) if isinstance(entry, str) else Text(" ").join(map(_cell, entry))
                for entry in row
            )
        )
    return table


def _drawing(drawing: board.Drawing) -> Text:
    # A character is about twice as high as it is wide.
    scale = min(
        2, _DRAWING_ROWS / max(drawing.height, 1), _DRAWING_COLUMNS / 2 / max(drawing.width, 1)
    )
    columns, rows = round(drawing.width * 2 * scale) + 1, round(drawing.height * scale) + 1
    canvas = [[Text(" ") for _ in range(columns)] for _ in range(rows)]

    def put(x: float, y: float, characters: str, seat: int | None) -> None:
        row = round(y * scale)
        for column, character in enumerate(characters, round(x * 2 * scale)):
            if 0 <= row < rows and 0 <= column < columns:
                canvas[row][column] = Text(character, _ink(seat))

    for line in drawing.lines:
        if line.move is None:
            stroke = _stroke(line)
            length = 2 * abs(line.x2 - line.x1) if stroke == "-" else abs(line.y2 - line.y1)
            for x, y in _points(line, min(max(1, round(length * scale)), columns + rows)):
                put(x, y, stroke, line.seat)
    for dot in drawing.dots:
        stone = "+" if dot.seat is None else _STONES[dot.seat % len(_STONES)]
        put(dot.x, dot.y, plain(dot.text) or stone, dot.seat)
    return Text("\n").join(Text().join(row) for row in canvas)


def _points(line: board.Line, count: int) -> Iterator[tuple[float, float]]:
    for share in (each / count for each in range(count + 1)):
        yield line.x1 + (line.x2 - line.x1) * share, line.y1 + (line.y2 - line.y1) * share


def _stroke(line: board.Line) -> str:
    across, down = line.x2 - line.x1, line.y2 - line.y1
    if abs(across) > 2 * abs(down):
        return "-"
    if abs(down) > 2 * abs(across):
        return "|"
    return "\\" if across * down > 0 else "/"
