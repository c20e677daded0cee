"""A game's `board` as text, for a terminal or a language model. Colour is never the only signal.

Buttons, fields, and any kind of part that is newer than this program are left out.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any
from unicodedata import combining, east_asian_width

from pencilpit_client.board_figures import STONES, Row, Span, figure

_BRACKETS = ("[{}]", "({})", "<{}>", "{{{}}}", "|{}|", "/{}/")
"""What surrounds a piece that has text, by seat."""
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_BETWEEN_PARTS = 4


def board_text(board: Sequence[Any], width: int = 100) -> str:
    return "\n".join("".join(s.text for s in row).rstrip() for row in board_rows(board, width))


def board_rows(board: Sequence[Any], width: int) -> list[Row]:
    """Tables, and grids with titles, stand side by side where `width` allows."""
    blocks: list[list[Row]] = []
    last = None
    for part in board:
        kind = part.get("type")
        if kind not in _DRAW:
            continue
        rows = [[span._replace(text=_safe(span.text)) for span in row] for row in _DRAW[kind](part)]
        pairs = kind if kind == "table" or (kind == "grid" and part.get("title")) else None
        if (
            pairs
            and pairs == last
            and _widest(blocks[-1]) + _BETWEEN_PARTS + _widest(rows) <= width
        ):
            blocks[-1] = _beside(blocks[-1], rows)
        else:
            blocks.append([[], *rows] if pairs and pairs == last else rows)
        last = pairs
    return [row for block in blocks for row in block]


def _safe(text: str) -> str:
    return _CONTROLS.sub("\N{REPLACEMENT CHARACTER}", text)


def _width(row: Row) -> int:
    letters = (letter for span in row for letter in span.text if not combining(letter))
    return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in letters)


def _widest(rows: Sequence[Row]) -> int:
    return max(map(_width, rows), default=0)


def _padded(row: Row, width: int, left_share: float = 0) -> Row:
    spare = width - _width(row)
    left = int(spare * left_share)
    return [Span(" " * left), *row, Span(" " * (spare - left))]


def _joined(rows: Sequence[Row], gap: str) -> Row:
    return [span for row in rows for span in (Span(gap), *row)][1:]


def _beside(left: list[Row], right: list[Row]) -> list[Row]:
    width = _widest(left) + _BETWEEN_PARTS
    return [[*_padded(a or [], width), *(b or [])] for a, b in zip_longest(left, right)]


def _text(part: Any) -> Iterator[Row]:
    marks = {"small": ("faded",), "large": ("large",)}.get(part.get("size"), ())
    for line in part["text"].expandtabs().splitlines():
        yield [Span(line, marks=marks)]


def _cell(cell: Any) -> Row:
    text, shape, seat = cell.get("text", ""), cell.get("shape"), cell.get("seat")
    colour, badge, marks = cell.get("colour"), cell.get("badge", ""), tuple(cell.get("marks", ()))
    if text and seat is not None and (shape or text not in ("X", "O")):
        text = _BRACKETS[seat % len(_BRACKETS)].format(text)
    elif shape and not text:
        stone = "*" if seat is None else STONES[seat % len(STONES)]
        text = colour[0].upper() if colour and not badge else stone
    elif not text and (wash := cell.get("wash")) is not None:
        text, seat, marks = STONES[wash % len(STONES)].lower(), wash, (*marks, "faded")
    elif not text:
        text, marks = {"hole": "o", "shaded": ":"}.get(cell.get("ground"), "."), (*marks, "faded")
    piece = Span(text, seat, None if badge else colour, marks)
    return [piece, Span(badge, colour=colour), Span("~" if "tilted" in marks else "")]


def _faint(text: str) -> Row:
    return [Span(text, marks=("faded",))]


def _grid(grid: Any) -> Iterator[Row]:
    rows = [[_cell(cell) for cell in row] for row in grid["rows"]]
    files = [_faint(label) for label in grid.get("column_labels", ())]
    ranks = [_faint(label) for label in grid.get("row_labels", ())]
    block, width = grid.get("block", 0), _widest([cell for row in (*rows, files) for cell in row])

    def line(rank: Row, cells: list[Row], bar: str) -> Row:
        cells, size = [_padded(cell, width, 0.5) for cell in cells], block or len(cells) or 1
        runs = [_joined(cells[at : at + size], " ") for at in range(0, len(cells), size)]
        margin = [*_padded(rank, _widest(ranks), 1), Span(" ")] if ranks else []
        return [*margin, *_joined(runs, bar)]

    if grid.get("title"):
        yield [Span(grid["title"])]
    for y, row in enumerate(rows):
        if block and y and not y % block:
            rule = line([], [[Span("-" * width)]] * len(row), "-+-")
            yield [Span(re.sub("(?<=-) (?=-)", "-", "".join(span.text for span in rule)))]
        yield line(ranks[y] if y < len(ranks) else [], row, " | ")
    if files:
        yield line([], files, "   ")


def _table(table: Any) -> Iterator[Row]:
    def entry(content: Any) -> Row:
        if isinstance(content, str):
            return [Span(" ".join(content.splitlines()))]
        return _joined([_cell(cell) for cell in content], " ")

    header = [table["header"]] if any(table["header"]) else []
    rows = [[entry(content) for content in row] for row in (*header, *table["rows"])]
    widths = [_widest(column) for column in zip_longest(*rows, fillvalue=list[Span]())]
    if table.get("title"):
        yield [Span(table["title"], table.get("seat"))]
    for y, row in enumerate(rows):
        yield (line := _joined([_padded(*each) for each in zip(row, widths, strict=False)], "   "))
        if header and not y:
            yield _faint("-" * _width(line))


_DRAW = {"text": _text, "grid": _grid, "table": _table, "drawing": figure}
