"""A view as planes of numbers, for training."""

from collections.abc import Iterable

from pencilpit_games.pitfall.moves import GREENS
from pencilpit_games.pitfall.squares import LETTERS, SIZE, SQUARES
from pencilpit_games.pitfall.state import GREEN, MOVES_A_TURN, NOTHING, POINTS, RED
from pencilpit_games.pitfall.view import View

_BEST_SCORE = POINTS[RED] + GREENS * POINTS[GREEN] + (SIZE - 1 - GREENS) * POINTS[NOTHING]


def planes(view: View, seat: int, holes: Iterable[str], max_turns: int) -> list[list[list[float]]]:
    """16 planes that mark squares, by rank and file from a1, then 13 that each hold one number."""
    own = [piece for piece in view.pieces if piece.seat == seat]
    marked: list[Iterable[str | None]] = [
        *([piece.square for piece in own if piece.letter == letter] for letter in LETTERS),
        [piece.square for piece in view.pieces if piece.seat != seat],
        [piece.square for piece in view.pieces if piece.marble == "red"],
        [piece.square for piece in view.pieces if piece.marble == "green"],
        [piece.square for piece in view.pieces if piece.marble == "unknown"],
        [piece.square for piece in view.pieces if piece.emptied],
        [piece.square for piece in view.pieces if piece.off_balance],
        holes,
    ]
    across = [piece.marble for piece in view.pieces if piece.seat != seat and not piece.square]
    numbers = [
        seat,
        *(view.phase == phase for phase in ("hiding", "moving", "answering")),
        view.moves_left / MOVES_A_TURN,
        view.turns / max_turns,
        view.turns % 2 == seat,
        view.caller == seat,
        view.caller == 1 - seat,
        view.scores[seat] / _BEST_SCORE,
        view.scores[1 - seat] / _BEST_SCORE,
        across.count("red"),
        across.count("green") / GREENS,
    ]
    return [*map(_marking, marked), *([[float(number)] * SIZE] * SIZE for number in numbers)]


def _marking(squares: Iterable[str | None]) -> list[list[float]]:
    plane = [[0.0] * SIZE for _ in range(SIZE)]
    for square in filter(None, squares):
        rank, file = divmod(SQUARES[square], SIZE)
        plane[rank][file] = 1.0
    return plane
