"""The picture of Ultimate tic-tac-toe: one grid, ruled into nine."""

from collections.abc import Sequence
from typing import Literal

from pencilpit import Board, Cell, Grid, Text
from pencilpit_games.grids import column_names, row_names
from pencilpit_games.ultimate_tic_tac_toe.position import (
    MARKS,
    OPEN,
    Mark,
    Position,
    mark_name,
    playable_boards,
)

BOARD_NAMES = (
    *("top left", "top middle", "top right"),
    *("middle left", "centre", "middle right"),
    *("bottom left", "bottom middle", "bottom right"),
)


def draw(view: Position, names: Sequence[str], *, is_over: bool) -> Board:
    playable = [] if is_over else playable_boards(view)
    rows = [
        [
            _cell(view, Mark(row // 3 * 3 + column // 3, row % 3 * 3 + column % 3), playable)
            for column in range(9)
        ]
        for row in range(9)
    ]
    parts: list[Grid | Text] = [Grid(rows, column_names(9), row_names(9), block=3)]
    if not is_over:
        where = "any open board" if view.target is None else f"the {BOARD_NAMES[view.target]} board"
        parts.append(Text(f"{names[view.seat]} ({MARKS[view.seat]}) plays in {where}."))
    for name, mark in zip(names, MARKS, strict=True):
        if won := [BOARD_NAMES[board] for board in range(9) if view.results[board] == mark]:
            parts.append(Text(f"{name} ({mark}) has these boards: {', '.join(won)}.", "small"))
    return parts


def _cell(view: Position, at: Mark, playable: Sequence[int]) -> Cell:
    mark, standing = view.boards[at.board][at.square], view.results[at.board]
    is_playable = at.board in playable
    ground: Literal["shaded"] | None = "shaded" if playable and not is_playable else None
    wash = MARKS.index(standing) if standing in MARKS else None
    if mark == OPEN:
        return Cell(name=mark_name(at), ground=ground, wash=wash, move=at if is_playable else None)
    return Cell(
        mark,
        name=mark_name(at),
        seat=MARKS.index(mark),
        ground=ground,
        wash=wash,
        marks=["recent"] if at == view.last else () if standing in (OPEN, mark) else ["faded"],
    )
