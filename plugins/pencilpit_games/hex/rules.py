"""The rules of Hex."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import compress
from random import Random
from typing import Annotated, ClassVar

from msgspec import Meta

from pencilpit import Board, OpenGame, Over, Searcher, Strategy, Turn
from pencilpit_games.grids import planes, square_name, written
from pencilpit_games.hex.board import draw
from pencilpit_games.hex.bots import load_bridger, runner
from pencilpit_games.hex.openings import opening_move
from pencilpit_games.hex.position import (
    EMPTY,
    LARGEST,
    STONES,
    Move,
    Place,
    Position,
    Swap,
    joins_sides,
    places,
)
from pencilpit_games.rules_pages import rules_page_of

_ONE_IF_EMPTY = bytes(code == ord(EMPTY) for code in range(256))
_TO_MOVE = (Turn(0), Turn(1))


class Hex(OpenGame[Position, Move], frozen=True):
    """Place stones in turn. The first to join their two sides of the board wins."""

    name: ClassVar[str] = "hex"
    default_opening_moves: ClassVar[int] = 3

    size: Annotated[int, Meta(ge=3, le=LARGEST, description="Cells along each side.")] = 11
    swap: Annotated[bool, Meta(description="Seat 1 may take over the first stone.")] = True

    def start(self, seats: int, rng: Random) -> Position:
        return Position(rows=(EMPTY * self.size,) * self.size, moves=0, last=None, winner=None)

    def status(self, state: Position) -> Turn | Over:
        if state.winner is None:
            return _TO_MOVE[state.moves % 2]
        return Over(-1, 1) if state.winner else Over(1, -1)

    def legal(self, state: Position, seat: int) -> list[Move]:
        empty = "".join(state.rows).encode().translate(_ONE_IF_EMPTY)
        moves: list[Move] = list(compress(places(self.size), empty))
        return [*moves, Swap()] if self._may_swap(state) else moves

    def why_not(self, state: Position, seat: int, move: Move) -> str | None:
        if isinstance(move, Swap):
            if not self.swap:
                return "this match is played without the swap rule; place a stone"
            return None if state.moves == 1 else "only the second move may be a swap; place a stone"
        where = f"row {move.row}, column {move.column}"
        if move.row >= self.size or move.column >= self.size:
            return f"{where} is off the board; both run from 0 to {self.size - 1}"
        if state.rows[move.row][move.column] != EMPTY:
            name = square_name(move.row, move.column)
            return f"{name} ({where}) already holds a stone; choose an empty cell"
        return None

    def play(self, state: Position, seat: int, move: Move, rng: Random) -> Position:
        rows = state.rows
        if isinstance(move, Swap):
            assert state.last is not None
            rows, move = self.start(2, rng).rows, Place(state.last.column, state.last.row)
        rows = written(rows, move.row, move.column, STONES[seat])
        return Position(rows, state.moves + 1, move, seat if joins_sides(rows, seat) else None)

    def _may_swap(self, state: Position) -> bool:
        return self.swap and state.moves == 1

    def payoff_range(self, seats: int) -> tuple[float, float]:
        return -1, 1

    def draw_opening_move(self, state: Position, seat: int, rng: Random) -> Move:
        return opening_move(state, seat, rng)

    def actions(self, seats: int) -> Sequence[Move]:
        return (*places(self.size), Swap()) if self.swap else places(self.size)

    def observation(self, view: Position, seat: int) -> list[list[list[bool]]]:
        """The seat's own stones and the other's, then whether it is seat 1 and a swap is open."""
        flags = [[[flag] * self.size] * self.size for flag in (seat == 1, self._may_swap(view))]
        return planes(view.rows, STONES[seat] + STONES[1 - seat]) + flags

    def name_move(self, view: Position, seat: int, move: Move) -> str:
        return "swap" if isinstance(move, Swap) else square_name(move.row, move.column)

    def board(self, view: Position, seat: int | None, names: Sequence[str]) -> Board:
        return draw(view, names, may_swap=self._may_swap(view))

    def bots(self) -> Mapping[str, Strategy[Position, Move]]:
        return {
            "runner": partial(runner, self.swap),
            "bridger": Searcher(partial(load_bridger, self.swap)),
        }

    rules = rules_page_of(__package__)
