"""Alpha-beta over the likeliest moves. An answer to a threat costs little or no depth."""

from itertools import islice

from pencilpit_games.gomoku.master.geometry import only
from pencilpit_games.gomoku.master.judgement import candidates, evaluate
from pencilpit_games.gomoku.master.shapes import Goban, Node
from pencilpit_games.gomoku.master.threats import Prover

WIN = 1_000_000
_DELAY = 100
"""What a win loses for each stone until then."""
PLY = 2
"""The depth that a quiet move costs."""
_WIDTHS = (5, 5, 5, 6, 7, 8, 9, 10, 12)
"""How many moves are tried, by depth."""
_FULLY_SEARCHED = 3
"""Later moves must first show promise a ply shallower."""
_DEEPEST_ANSWER = -3
"""Open threes are still answered beyond the last ply, down to this depth."""
_BY_FOURS = 15
"""The stones that a win by fours is taken to need."""


class AlphaBeta:
    def __init__(self, goban: Goban, prover: Prover) -> None:
        self._goban = goban
        self._prover = prover
        self._table: dict[int, tuple[int, int, int, int]] = {}
        """By position: the depth, bounds on the value, and the set of the best move."""
        self._killers: dict[int, int] = {}

    def value(self, node: Node, depth: int, alpha: int, beta: int) -> int:
        own, other = node.own, node.other
        if own.five:
            return _win(node, 1)
        if other.five:
            if (block := only(other.five)) is None:
                return -_win(node, 2)
            return -self.value(self._goban.place(node, block), depth, -beta, -alpha)
        if own.open_four:
            return _win(node, 3)
        if own.four & own.two_builds and self._prover.win(node, threes=0) is not None:
            return _win(node, _BY_FOURS)
        if depth <= (_DEEPEST_ANSWER if other.open_four else 0):
            return evaluate(node)

        searched, low, high, hint = self._table.get(node.stones, (-WIN, -WIN, WIN, 0))
        if searched >= depth:
            if low >= beta or low == high:
                return low
            if high <= alpha:
                return high
        best, move = self._best(node, depth, alpha, beta, hint)
        low, high = best if best > alpha else -WIN, best if best < beta else WIN
        self._table[node.stones] = depth, low, high, move if best > alpha else hint
        return best

    def _best(self, node: Node, depth: int, alpha: int, beta: int, hint: int) -> tuple[int, int]:
        stones, is_answer = node.stones.bit_count(), bool(node.other.open_four)
        first = hint or self._killers.get(stones, 0) & (node.own.build | node.other.build)
        width = None if is_answer else _WIDTHS[min(depth, len(_WIDTHS) - 1)]
        deeper = depth - (1 if is_answer else PLY)
        best, best_move = -WIN, 0
        for tried, move in enumerate(islice(candidates(node, first), width)):
            after = self._goban.place(node, move)
            is_late = tried >= _FULLY_SEARCHED and not is_answer and deeper > PLY
            if not is_late or (value := -self.value(after, deeper - PLY, ~alpha, -alpha)) > alpha:
                value = -self.value(after, deeper, -beta, -alpha)
            if value > best:
                best, best_move = value, 1 << move
                if (alpha := max(alpha, value)) >= beta:
                    self._killers[stones] = best_move
                    break
        return (best if best_move else 0), best_move


def _win(node: Node, stones: int) -> int:
    return WIN - _DELAY * (node.stones.bit_count() + stones)
