"""Checks that boards can be drawn."""

from collections.abc import Iterator, Sequence
from functools import partial
from random import Random
from typing import Any

from msgspec import MsgspecError
from msgspec.json import Decoder, encode

from pencilpit.game.board import Button, Cell, Field, Grid, Part, Polygon, Table
from pencilpit.game.clicks import PICK_SEPARATOR, elements
from pencilpit.game.extras import extras_of
from pencilpit.game.kit.controls import check_controls
from pencilpit.game.kit.flaw import Flaw
from pencilpit.game.kit.position import TracedPosition, who
from pencilpit.game.kit.states import read_view

_decode_board = Decoder(list[Part] | None).decode


class BoardTest:
    def __init__(self) -> None:
        self._unlabelled: set[str] = set()
        """The kinds of element that can be clicked, and that a screen reader cannot name."""

    def check(self, position: TracedPosition, rng: Random) -> None:
        game, plugin = position.game, position.setup.plugin
        if not plugin.defines("board"):
            return
        sound: dict[bytes, list[Part]] = {}
        for viewer in position.viewers:
            view = read_view(plugin, game.view(position.state, viewer), "A view")
            draw = partial(self._draw, position, view, viewer, sound)
            if draw(()) and viewer is not None and viewer in position.to_move:
                check_controls(position, viewer, draw, rng)
        if (revealed := game.reveal(position.state)) is not None:
            view = read_view(plugin, revealed, "A view")
            self._draw(position, view, rng.choice(position.viewers), sound, ())

    def notes(self) -> list[str]:
        if not (kinds := " and ".join(f"{kind}s" for kind in sorted(self._unlabelled))):
            return []
        return [f"Its clickable {kinds} have no `label`, so screen readers give only their places."]

    def _draw(
        self,
        position: TracedPosition,
        view: Any,
        viewer: int | None,
        sound: dict[bytes, list[Part]],
        picks: Sequence[str],
    ) -> list[Part]:
        """As on a page, from the view as it was sent. `sound` holds the boards checked so far."""
        whose = f"The board of {who(viewer)}" + (f", after the picks {list(picks)}," * bool(picks))
        board = position.board(view, viewer, picks)
        try:
            if (json := encode(board)) in sound:
                return sound[json]
            parts = sound[json] = _decode_board(json) or []
        except (MsgspecError, TypeError) as error:
            raise Flaw(
                "board",
                f"{whose} cannot be drawn: {error}.",
                "Return a list of Grid, Table, Drawing, Text, Buttons and Field.",
            ) from None
        for fault, cure in _faults(parts, position):
            raise Flaw("board", f"{whose} has {fault}.", cure)
        self._unlabelled.update(
            type(each).__name__
            for each in elements(parts)
            if not isinstance(each, Button | Cell) and (each.move is not None or each.pick)
            if not each.label and not getattr(each, "text", "")
        )
        return parts


def _faults(parts: list[Part], position: TracedPosition) -> Iterator[tuple[str, str]]:
    fields, seats = sum(isinstance(part, Field) for part in parts), position.setup.seats
    if fields > 1:
        yield "more than one Field", "Keep one, and offer other moves as Buttons."
    for part in parts:
        if isinstance(part, Grid) and not _is_rectangle(part):
            yield "a ragged Grid", "Make its rows equally long, and label all of them or none."
        if isinstance(part, Table) and any(len(row) != len(part.header) for row in part.rows):
            yield "a ragged Table", "Give every row one entry for each heading."
    drawn = list(elements(parts))
    names = {element.name for element in drawn if isinstance(element, Cell)}
    inks = {getattr(element, ink, None) for element in drawn for ink in ("seat", "wash")}
    for seat in inks - {None, *range(seats)}:
        yield f"ink for seat {seat}", f"Use the seats 0 to {seats - 1}, or None."
    for element in drawn:
        if isinstance(element, Cell) and (unknown := set(element.moves_to or ()) - names):
            yield f"a move to {min(unknown)!r}, which names no cell", "Give that cell its `name`."
        if isinstance(element, Polygon) and len(element.points) < 3:
            yield "a Polygon of fewer than three points", "Use a Line or a Dot."
        if PICK_SEPARATOR in element.pick:
            yield f"the pick {element.pick!r}", f"Leave out `{PICK_SEPARATOR}`, which joins picks."
        if element.pick and "picks" not in extras_of(position.setup.plugin.cls, "board"):
            yield "a pick that leads nowhere", "Define it as `def board(self, view, seat, picks)`."


def _is_rectangle(grid: Grid) -> bool:
    widths = {len(row) for row in (*grid.rows, *filter(None, [grid.column_labels]))}
    return len(widths) <= 1 and len(grid.row_labels) in (0, len(grid.rows))
