"""Checks on boards: they can be drawn, and every click makes a legal move."""

import re
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from msgspec import MsgspecError
from msgspec.json import Decoder, encode

from pencilpit.game.board import Button, Buttons, Cell, Dot, Drawing, Field, Grid, Line, Part, Table
from pencilpit.game.kit.flaw import Flaw
from pencilpit.game.kit.moves import check_offer
from pencilpit.game.kit.position import TracedPosition, who
from pencilpit.game.kit.probes import some
from pencilpit.game.kit.states import read_view

_MOST_CLICKS = 64

_decode_board = Decoder(list[Part] | None).decode


def check_boards(position: TracedPosition, rng: Random) -> None:
    game = position.game
    drawn: dict[bytes, list[Part]] = {}
    for viewer in position.viewers:
        parts = _draw(position, game.view(position.state, viewer), viewer, drawn)
        if viewer is not None and viewer in position.to_move:
            for move in some(list(_offers(parts)), _MOST_CLICKS, rng):
                check_offer(position, viewer, move, "board", "board()")
    if (revealed := game.reveal(position.state)) is not None:
        _draw(position, revealed, rng.choice(position.viewers), drawn)


def _draw(
    position: TracedPosition, view: Any, viewer: int | None, drawn: dict[bytes, list[Part]]
) -> list[Part]:
    """As on a page, from the view as it was sent. `drawn` holds the boards found sound."""
    board = position.game.board(read_view(position.setup.plugin, view, "A view"), viewer)
    try:
        if (json := encode(board)) in drawn:
            return drawn[json]
        drawn[json] = _decode_board(json) or []
    except (MsgspecError, TypeError) as error:
        raise Flaw(
            "board",
            f"The board of {who(viewer)} cannot be drawn: {error}.",
            "Return a list of Grid, Table, Drawing, Text, Buttons and Field.",
        ) from None
    for fault, cure in _faults(drawn[json], position.setup.seats):
        raise Flaw("board", f"The board of {who(viewer)} has {fault}.", cure)
    return drawn[json]


def _faults(parts: list[Part], seats: int) -> Iterator[tuple[str, str]]:
    if sum(isinstance(part, Field) for part in parts) > 1:
        yield "more than one Field", "Keep one, and offer other moves as Buttons."
    for part in parts:
        if isinstance(part, Grid) and not _is_rectangle(part):
            yield "a ragged Grid", "Make its rows equally long, and label all of them or none."
        if isinstance(part, Table) and any(len(row) != len(part.header) for row in part.rows):
            yield "a ragged Table", "Give every row one entry for each heading."
    elements = list(_elements(parts))
    names = {element.name for element in elements if isinstance(element, Cell)}
    inks = (None, *range(seats))
    for element in elements:
        if not isinstance(element, Button) and element.seat not in inks:
            yield f"ink for seat {element.seat}", f"Use the seats 0 to {seats - 1}, or None."
        if isinstance(element, Cell) and (unknown := set(element.moves_to or ()) - names):
            yield f"a move to {min(unknown)!r}, which names no cell", "Give that cell its `name`."


def _is_rectangle(grid: Grid) -> bool:
    widths = {len(row) for row in (*grid.rows, *filter(None, [grid.column_labels]))}
    return len(widths) <= 1 and len(grid.row_labels) in (0, len(grid.rows))


def _elements(parts: Sequence[Part]) -> Iterator[Cell | Dot | Line | Button]:
    for part in parts:
        match part:
            case Grid():
                yield from (cell for row in part.rows for cell in row)
            case Table():
                runs = (entry for row in part.rows for entry in row if not isinstance(entry, str))
                yield from (cell for run in runs for cell in run)
            case Drawing():
                yield from part.lines
                yield from part.dots
            case Buttons():
                yield from part.buttons


def _offers(parts: list[Part]) -> Iterator[Any]:
    for element in _elements(parts):
        if element.move is not None:
            yield element.move
        if isinstance(element, Cell) and element.moves_to:
            yield from element.moves_to.values()
    for part in parts:
        if isinstance(part, Field) and part.example:
            yield _fill(part.move, part.example[: part.length or None])


def _fill(template: Any, typed: str) -> Any:
    if isinstance(template, dict):
        return {key: _fill(value, typed) for key, value in template.items()}
    if isinstance(template, list):
        return [_fill(value, typed) for value in template]
    if isinstance(template, str) and re.fullmatch(r"\$[0-9]", template):
        place = int(template[1])
        return typed[place - 1 : place] if place else typed
    return template
