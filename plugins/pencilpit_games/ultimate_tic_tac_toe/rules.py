"""The rules of Ultimate tic-tac-toe."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import ClassVar

from pencilpit import Board, OpenGame, Over, Searcher, Strategy, Turn
from pencilpit_games.grids import planes, written
from pencilpit_games.rules_pages import rules_page_of
from pencilpit_games.ultimate_tic_tac_toe.board import BOARD_NAMES, draw
from pencilpit_games.ultimate_tic_tac_toe.bots import grabber, load_planner
from pencilpit_games.ultimate_tic_tac_toe.position import (
    DRAWN,
    EVERY_MARK,
    MARKS,
    OPEN,
    Mark,
    Position,
    has_line,
    legal_marks,
    mark_name,
    playable_boards,
    result,
    result_after,
)

_TO_MOVE = (Turn(0), Turn(1))


class UltimateTicTacToe(OpenGame[Position, Mark], frozen=True):
    """Win three small boards in a line. Your square chooses your opponent's board."""

    name: ClassVar[str] = "ultimate-tic-tac-toe"
    title: ClassVar[str] = "Ultimate tic-tac-toe"
    default_opening_moves: ClassVar[int] = 4

    def start(self, seats: int, rng: Random) -> Position:
        return Position((OPEN * 9,) * 9, OPEN * 9, target=None, seat=0, last=None, winner=None)

    def status(self, state: Position) -> Turn | Over:
        if state.winner is not None:
            return Over(-1, 1) if state.winner else Over(1, -1)
        return _TO_MOVE[state.seat] if OPEN in state.results else Over(0, 0)

    def legal(self, state: Position, seat: int) -> list[Mark]:
        return legal_marks(state)

    def why_not(self, state: Position, seat: int, move: Mark) -> str | None:
        if state.target is not None and move.board != state.target:
            return f"the last move sends you to {_board(state.target)}; mark a square there"
        if (standing := state.results[move.board]) != OPEN:
            why = "full" if standing == DRAWN else f"won by {standing}"
            return f"{_board(move.board)} is {why}, and so closed; choose an open board"
        if state.boards[move.board][move.square] != OPEN:
            return f"square {move.square} of {_board(move.board)} is taken; choose an empty one"
        return None

    def play(self, state: Position, seat: int, move: Mark, rng: Random) -> Position:
        boards = written(state.boards, move.board, move.square, MARKS[seat])
        results, winner = state.results, None
        if result(boards[move.board]) != OPEN:
            results = "".join(map(result, boards))
            winner = seat if has_line(results, MARKS[seat]) else None
        target = move.square if results[move.square] == OPEN else None
        return Position(boards, results, target, 1 - seat, move, winner)

    def payoff_range(self, seats: int) -> tuple[float, float]:
        return -1, 1

    def draw_opening_move(self, state: Position, seat: int, rng: Random) -> Mark:
        moves = legal_marks(state)
        return rng.choice([m for m in moves if result_after(state, m, seat) == OPEN] or moves)

    def actions(self, seats: int) -> Sequence[Mark]:
        return EVERY_MARK

    def observation(self, view: Position, seat: int) -> list[list[list[bool]]]:
        """By board and square: own marks, the other's, boards won likewise, and those in play."""
        marks, playable = MARKS[seat] + MARKS[1 - seat], playable_boards(view)
        in_play = [[board in playable] * 9 for board in range(9)]
        results = [standing * 9 for standing in view.results]
        return [*planes(view.boards, marks), *planes(results, marks), in_play]

    def name_move(self, view: Position, seat: int, move: Mark) -> str:
        return mark_name(move)

    def board(self, view: Position, seat: int | None, names: Sequence[str]) -> Board:
        return draw(view, names, is_over=isinstance(self.status(view), Over))

    def bots(self) -> Mapping[str, Strategy[Position, Mark]]:
        return {"grabber": grabber, "planner": Searcher(load_planner)}

    rules = rules_page_of(__package__)


def _board(number: int) -> str:
    return f"board {number} ({BOARD_NAMES[number]})"
