"""Ultimate tic-tac-toe: nine small boards, and each move chooses the next."""

from pencilpit import hookimpl
from pencilpit_games.ultimate_tic_tac_toe.rules import UltimateTicTacToe

GIVES_WAY = True


@hookimpl
def register_games() -> list[type[UltimateTicTacToe]]:
    return [UltimateTicTacToe]
