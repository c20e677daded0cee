"""The rules of Gomoku."""

import re
from collections.abc import Mapping
from functools import partial
from itertools import compress
from random import Random
from typing import Annotated, ClassVar

from msgspec import Meta

from pencilpit import Board, Cell, Grid, OpenGame, Over, Searcher, Strategy, Turn
from pencilpit_games.gomoku.bots import builder
from pencilpit_games.gomoku.master import load_master
from pencilpit_games.gomoku.openings import quiet_move
from pencilpit_games.gomoku.position import (
    EMPTY,
    LARGEST,
    STONES,
    Place,
    Position,
    lines_through,
    places,
)
from pencilpit_games.rules_pages import rules_page_of

_FIVE = [stone * 5 for stone in STONES]
_EXACTLY_FIVE = [re.compile(f"(?<!{stone}){stone}{{5}}(?!{stone})") for stone in STONES]
_ONE_IF_EMPTY = bytes(code == ord(EMPTY) for code in range(256))
_TO_MOVE = (Turn(0), Turn(1))


class Gomoku(OpenGame[Position, Place], frozen=True):
    """Place stones in turn. Five in a row wins."""

    name: ClassVar[str] = "gomoku"
    default_opening_moves: ClassVar[int] = 5

    size: Annotated[int, Meta(ge=5, le=LARGEST, description="Squares along each side.")] = 15
    exactly_five: Annotated[bool, Meta(description="Six or more in a row do not win.")] = False

    def start(self, seats: int, rng: Random) -> Position:
        return Position(rows=(EMPTY * self.size,) * self.size, stones=0, last=None, winner=None)

    def status(self, state: Position) -> Turn | Over:
        if state.winner is not None:
            return Over(-1, 1) if state.winner else Over(1, -1)
        return _TO_MOVE[state.stones % 2] if state.stones < self.size * self.size else Over(0, 0)

    def legal(self, state: Position, seat: int) -> list[Place]:
        empty = "".join(state.rows).encode().translate(_ONE_IF_EMPTY)
        return list(compress(places(self.size), empty))

    def why_not(self, state: Position, seat: int, move: Place) -> str | None:
        if move.row >= self.size or move.column >= self.size:
            return f"{_words(move)} is off the board; both run from 0 to {self.size - 1}"
        if state.rows[move.row][move.column] != EMPTY:
            return f"{_words(move)} already holds a stone; choose an empty square"
        return None

    def sample(self, state: Position, seat: int, rng: Random) -> Place:
        # Far quicker than listing the legal moves, and house-search does little else.
        every = places(self.size)
        while True:
            place = every[int(rng.random() * len(every))]
            if state.rows[place.row][place.column] == EMPTY:
                return place

    def play(self, state: Position, seat: int, move: Place, rng: Random) -> Position:
        rows, row, column = list(state.rows), move.row, move.column
        rows[row] = f"{rows[row][:column]}{STONES[seat]}{rows[row][column + 1 :]}"
        squares = "".join(rows)
        across, down, falling, rising = lines_through(self.size, row * self.size + column)
        lines = f"{squares[across]} {squares[down]} {squares[falling]} {squares[rising]}"
        won = _FIVE[seat] in lines and (not self.exactly_five or _EXACTLY_FIVE[seat].search(lines))
        return Position(tuple(rows), state.stones + 1, move, seat if won else None)

    def payoff_range(self, seats: int) -> tuple[float, float]:
        return -1, 1

    def draw_opening_move(self, state: Position, seat: int, rng: Random) -> Place:
        return quiet_move(state, seat, rng)

    def actions(self, seats: int) -> tuple[Place, ...]:
        return places(self.size)

    def observation(self, view: Position, seat: int) -> list[list[list[bool]]]:
        """Two planes: the seat's own stones, then the other's."""
        stones = STONES[seat], STONES[1 - seat]
        return [[[square == stone for square in row] for row in view.rows] for stone in stones]

    def name_move(self, view: Position, seat: int, move: Place) -> str:
        return _words(move)

    def board(self, view: Position, seat: int | None) -> Board:
        cells = [self._cell(view, place) for place in places(self.size)]
        rows = [cells[start : start + self.size] for start in range(0, len(cells), self.size)]
        numbers = [str(number) for number in range(self.size)]
        return [Grid(rows, column_labels=numbers, row_labels=numbers)]

    def _cell(self, view: Position, place: Place) -> Cell:
        name = _words(place)
        stone = view.rows[place.row][place.column]
        if stone == EMPTY:
            return Cell(name=name, move=place)
        if place == view.last:
            return Cell(stone, name=name, seat=STONES.index(stone), marks=["recent"])
        return Cell(stone, name=name, seat=STONES.index(stone))

    def bots(self) -> Mapping[str, Strategy[Position, Place]]:
        return {
            "builder": lambda view, seat, rng: builder(view, seat, rng, self.exactly_five),
            "master": Searcher(partial(load_master, self.size, self.exactly_five)),
        }

    rules = rules_page_of(__package__)


def _words(move: Place) -> str:
    return f"row {move.row}, column {move.column}"
