from random import Random
from typing import Annotated

from msgspec import Meta, Struct

from pencilpit import Board, Cell, Grid, OpenGame, Over, Turn, hookimpl


class Mark(Struct, frozen=True, tag="mark"):
    square: Annotated[int, Meta(ge=0, le=8, description="0 to 8, row by row from the top left.")]


class TicTacToe(OpenGame[str, Mark], frozen=True):
    """Seat 0 is X and starts. Mark an empty square in turn: three in a row, column or diagonal win,
    or else a full board is a draw. The view is the squares, row by row, each `X`, `O` or `.`."""

    name, title = "tic-tac-toe", "Tic-tac-toe"

    def start(self, seats: int, rng: Random) -> str:
        return "." * 9

    def status(self, state: str) -> Turn | Over:
        straight = state[:3], state[3:6], state[6:], state[::3], state[1::3], state[2::3]
        if {"XXX", "OOO"} & {*straight, state[::4], state[2:7:2]}:
            return Over(-1, 1) if state.count(".") % 2 else Over(1, -1)
        return Turn(state.count("X") - state.count("O")) if "." in state else Over(0, 0)

    def legal(self, state: str, seat: int) -> list[Mark]:
        return [Mark(square) for square in range(9) if state[square] == "."]

    def play(self, state: str, seat: int, move: Mark, rng: Random) -> str:
        return state[: move.square] + "XO"[seat] + state[move.square + 1 :]

    def actions(self, seats: int) -> list[Mark]:
        return [Mark(square) for square in range(9)]

    def observation(self, view: str, seat: int) -> list[list[bool]]:
        return [[mark == wanted for mark in view] for wanted in ("XO", "OX")[seat]]

    def name_move(self, view: str, seat: int, move: Mark) -> str:
        return "abc"[move.square % 3] + "321"[move.square // 3]

    def board(self, view: str, seat: int | None) -> Board:
        marks = {"X": Cell("X", seat=0), "O": Cell("O", seat=1)}
        cells = [marks.get(mark) or Cell(move=Mark(square)) for square, mark in enumerate(view)]
        return [Grid([cells[:3], cells[3:6], cells[6:]], list("abc"), list("321"))]


register_games = hookimpl(lambda: [TicTacToe])
