"""The rules of Dots and Boxes."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Annotated, ClassVar

from msgspec import Meta
from msgspec.structs import replace

from pencilpit import Board, OpenGame, Over, Searcher, Strategy, Turn
from pencilpit_games.dots_and_boxes.board import draw
from pencilpit_games.dots_and_boxes.bots import grabber, load_chainer
from pencilpit_games.dots_and_boxes.position import (
    EMPTY,
    LARGEST,
    Join,
    Position,
    far_end,
    free_lines,
    line_name,
    lines,
    most_sides,
)
from pencilpit_games.grids import planes, written
from pencilpit_games.rules_pages import rules_page_of

_FORFEITED = -1
_TO_MOVE = [Turn(seat) for seat in range(4)]


class DotsAndBoxes(OpenGame[Position, Join], frozen=True):
    """Join dots in turn. Whoever closes a box scores it, and moves again."""

    name: ClassVar[str] = "dots-and-boxes"
    title: ClassVar[str] = "Dots and Boxes"
    seats: ClassVar[tuple[int, ...]] = (2, 3, 4)
    default_opening_moves: ClassVar[int] = 4

    rows: Annotated[int, Meta(ge=2, le=LARGEST, description="Boxes from top to bottom.")] = 5
    columns: Annotated[int, Meta(ge=2, le=LARGEST, description="Boxes from left to right.")] = 5

    def start(self, seats: int, rng: Random) -> Position:
        return Position(
            across=(EMPTY * self.columns,) * (self.rows + 1),
            down=(EMPTY * (self.columns + 1),) * self.rows,
            boxes=(EMPTY * self.columns,) * self.rows,
            scores=(0,) * seats,
            seat=0,
            out=(),
            last=None,
        )

    def status(self, state: Position) -> Turn | Over:
        scores, out = state.scores, state.out
        unclosed = self.rows * self.columns - sum(scores)
        if unclosed and len(out) < len(scores) - 1:
            return _TO_MOVE[state.seat]
        return Over(*(_FORFEITED if n in out else own + unclosed for n, own in enumerate(scores)))

    def legal(self, state: Position, seat: int) -> list[Join]:
        return free_lines(state)

    def why_not(self, state: Position, seat: int, move: Join) -> str | None:
        row, column = far_end(move)
        if row > self.rows or column > self.columns:
            fault = f"leaves the grid, whose last dot is at row {self.rows}, column {self.columns}"
        elif state.drawer(move) != EMPTY:
            fault = "is already drawn; choose another"
        else:
            return None
        return f"the line {move.direction} from row {move.row}, column {move.column} {fault}"

    def play(self, state: Position, seat: int, move: Join, rng: Random) -> Position:
        across, down, boxes, scores = state.across, state.down, state.boxes, state.scores
        if move.direction == "across":
            across = written(across, move.row, move.column, str(seat))
        else:
            down = written(down, move.row, move.column, str(seat))
        closed = [box for box in state.boxes_beside(move) if state.sides(*box) == 3]
        if not closed:
            return Position(across, down, boxes, scores, state.next_seat(), state.out, move)
        for row, column in closed:
            boxes = written(boxes, row, column, str(seat))
        scores = (*scores[:seat], scores[seat] + len(closed), *scores[seat + 1 :])
        return Position(across, down, boxes, scores, seat, state.out, move)

    def forfeit(self, state: Position, seat: int) -> Over | Position:
        if seat not in state.out:
            mover = state.next_seat() if seat == state.seat else state.seat
            state = replace(state, seat=mover, out=(*state.out, seat))
        status = self.status(state)
        return status if isinstance(status, Over) else state

    def payoff_range(self, seats: int) -> tuple[float, float]:
        return _FORFEITED, self.rows * self.columns

    def draw_opening_move(self, state: Position, seat: int, rng: Random) -> Join:
        free = free_lines(state)
        rng.shuffle(free)
        return next((line for line in free if most_sides(state, line) < 2), free[0])

    def actions(self, seats: int) -> Sequence[Join]:
        return lines(self.rows, self.columns)

    def observation(self, view: Position, seat: int) -> list[list[list[bool]]]:
        """By box: whether its top, bottom, left and right are free, then whose it is, own first."""
        left, right = [row[:-1] for row in view.down], [row[1:] for row in view.down]
        sides = [
            planes(rows, EMPTY)[0] for rows in (view.across[:-1], view.across[1:], left, right)
        ]
        seats = "0123"[: len(view.scores)]
        return sides + planes(view.boxes, seats[seat:] + seats[:seat])

    def name_move(self, view: Position, seat: int, move: Join) -> str:
        return line_name(move)

    def board(
        self, view: Position, seat: int | None, names: Sequence[str], forfeited: Sequence[int] = ()
    ) -> Board:
        return draw(replace(view, out=tuple(dict.fromkeys((*view.out, *forfeited)))), names)

    def bots(self) -> Mapping[str, Strategy[Position, Join]]:
        return {"grabber": grabber, "chainer": Searcher(load_chainer)}

    rules = rules_page_of(__package__)
