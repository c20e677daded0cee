"""How the master spends a move: on a win of its own, then on a good move that allows none."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from random import Random

from pencilpit import Budget
from pencilpit_games.gomoku.master.geometry import Geometry, each
from pencilpit_games.gomoku.master.judgement import candidates
from pencilpit_games.gomoku.master.search import PLY, WIN, AlphaBeta
from pencilpit_games.gomoku.master.shapes import Goban, Node, OutOfBudget
from pencilpit_games.gomoku.master.threats import Prover
from pencilpit_games.gomoku.position import Place, Position, places

_MOST_THREES = 6
_ATTACK_SHARE, _DEFENCE_SHARE = 0.25, 0.15
"""Of what is left, for proving a win, and for each attempt to refute a move."""
_WIDTH = 20
_TASTE = 10
"""The most that chance adds to a move's value, so that a win cannot simply be replayed."""
_DEEPEST = 12 * PLY
_DECIDED = WIN // 2


def master(geometry: Geometry, view: Position, seat: int, rng: Random, budget: Budget) -> Place:
    size, goban = geometry.size, Goban(geometry, budget)
    node = goban.read(view, seat)
    own, other = node.own, node.other
    if forced := own.five or other.five or own.open_four:
        square = next(each(forced))
    elif moves := list(islice(candidates(node), _WIDTH)):
        square = _Choice(goban, node, rng).among(moves)
    else:
        square = _central(size, goban.empty(node), rng)
    return places(size)[square]


class _Choice:
    def __init__(self, goban: Goban, node: Node, rng: Random) -> None:
        self._goban = goban
        self._node = node
        self._prover = Prover(goban)
        self._search = AlphaBeta(goban, self._prover)
        self._rng = rng

    def among(self, moves: list[int]) -> int:
        if (win := self._forced_win(self._node, _ATTACK_SHARE)) is not None:
            return win
        taste = {move: self._rng.randrange(_TASTE) for move in moves}
        with suppress(OutOfBudget):
            depth, examined = PLY, set()
            while len(moves) > 1 and depth <= _DEEPEST:
                if abs(self._rank(moves, depth, taste)) > _DECIDED:
                    break
                if len(moves) > 1 and moves[0] not in examined and depth > PLY:
                    examined.add(moves[0])
                    after = self._goban.place(self._node, moves[0])
                    if self._forced_win(after, _DEFENCE_SHARE) is not None:
                        del moves[0]
                        continue
                depth += PLY
        return moves[0]

    def _rank(self, moves: list[int], depth: int, taste: dict[int, int]) -> int:
        """Sort the moves, and return the best one's value. That is first even if cut short."""
        best, values = -WIN, {}
        for move in list(moves):
            after = self._goban.place(self._node, move)
            alpha = best - taste[move]
            value = -self._search.value(after, depth - PLY, -WIN, -alpha) + taste[move]
            values[move] = value
            if value > best:
                best = value
                moves.remove(move)
                moves.insert(0, move)
        moves[1:] = sorted(
            (move for move in moves[1:] if values[move] > -_DECIDED), key=lambda move: -values[move]
        )
        return best

    def _forced_win(self, node: Node, share: float) -> int | None:
        with _part_of(self._goban.budget, share):
            for threes in range(_MOST_THREES + 1):
                if (move := self._prover.win(node, threes)) is not None:
                    return move
        return None


@contextmanager
def _part_of(budget: Budget, share: float) -> Iterator[None]:
    kept = budget.left * (1 - share)
    budget.left -= kept
    with suppress(OutOfBudget):
        yield
    budget.left += kept


def _central(size: int, empty: int, rng: Random) -> int:
    def distance(square: int) -> float:
        return sum((at - (size - 1) / 2) ** 2 for at in divmod(square, size)) + rng.random()

    return min(each(empty), key=distance)
