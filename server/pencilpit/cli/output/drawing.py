"""Draws a game's `board` data in the terminal, in colour."""

from collections.abc import Sequence
from typing import Any

from rich.text import Text

from pencilpit_client.board_figures import Span
from pencilpit_client.board_text import board_rows

_INKS = ("cyan", "magenta", "green", "yellow", "blue", "red")
_COLOURS = {"orange": "dark_orange", "purple": "medium_purple", "grey": "grey62"}
_MARKS = {"recent": "bold underline", "faded": "dim", "tilted": "italic", "large": "bold"}


def draw(board: Sequence[Any], width: int) -> Text:
    rows = board_rows(board, width)
    lines = [Text.assemble(*((span.text, _style(span)) for span in row)) for row in rows]
    for line in lines:
        line.rstrip()
    return Text("\n").join(lines)


def _style(span: Span) -> str:
    ink = "" if span.seat is None else _INKS[span.seat % len(_INKS)]
    colour = _COLOURS.get(span.colour, span.colour) if span.colour else ink
    return " ".join([colour, *(_MARKS.get(mark, "") for mark in span.marks)]).strip()
