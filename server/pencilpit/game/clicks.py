"""What a board lets its viewer do. `web/static/js/board/hand.js` is the page's side of this."""

from collections.abc import Iterator
from typing import Any, TypeAlias

from pencilpit.game.board import (
    Board,
    Button,
    Buttons,
    Cell,
    Dot,
    Drawing,
    Grid,
    Line,
    Polygon,
    Table,
)

MOST_PICKS = 64
PICK_SEPARATOR = "|"

Element: TypeAlias = Cell | Dot | Line | Polygon | Button


def elements(board: Board) -> Iterator[Element]:
    for part in board:
        match part:
            case Grid():
                yield from (cell for row in part.rows for cell in row)
            case Table():
                runs = (entry for row in part.rows for entry in row if not isinstance(entry, str))
                yield from (cell for run in runs for cell in run)
            case Drawing():
                yield from part.polygons
                yield from part.lines
                yield from part.dots
            case Buttons():
                yield from part.buttons


def clickable_moves(board: Board) -> Iterator[Any]:
    for element in elements(board):
        if isinstance(element, Cell) and element.moves_to:
            yield from element.moves_to.values()
        elif element.move is not None:
            yield element.move


def offered_picks(board: Board) -> list[str]:
    return list(dict.fromkeys(element.pick for element in elements(board) if element.pick))
