"""`house-search`: Monte Carlo tree search for any game that defines `imagine`.

Each playout starts from a freshly imagined state. The tree has a node for each view that a seat
meets, not for each state, so no seat plans on what it could not know; secrets, chance and
simultaneous moves need no further care. A move also gets credit whenever its seat plays it later
in a playout (RAVE), which is what lets a hundred playouts rank two hundred moves.
"""

from itertools import count
from math import log, sqrt
from random import Random
from time import monotonic
from typing import Any

from msgspec.json import encode

from pencilpit.game.interface import AnyGame, Over, Turn
from pencilpit.game.sides import opponents
from pencilpit.game.tactics import first_safe, winning_move

_WIDEST = 400
"""The most moves weighed in one position. A longer list is sampled."""
_SAMPLES = 32
"""The moves drawn where `legal` is None."""
_LONGEST_PLAYOUT = 2000
_EXPLORATION = 0.4
_RAVE_VISITS = 30
"""The visits after which a move's own results weigh as much as those it got credit for."""
_DISCOUNT = 0.98
"""A result counts for this much less with each move before it: win soon, lose late."""


def search(
    game: AnyGame,
    view: Any,
    seat: int,
    rng: Random,
    *,
    seconds: float = 0.05,
    iterations: int | None = None,
) -> Any:
    """A move for a seat that is to move, found in about `seconds`.

    Given `iterations`, it makes that many playouts and never reads the clock, so that the move
    depends on `rng` alone.
    """
    deadline = monotonic() + seconds if iterations is None else None
    tree = _Tree(game, rng, deadline)
    root = tree.add(game.imagine(view, seat, rng), seat, encode(view))
    if len(root.edges) == 1:
        return root.ranked()[0]
    if (win := winning_move(game, view, seat, root.ranked())) is not None:
        return win
    for _ in count() if iterations is None else range(iterations):
        if not tree.playout(game.imagine(view, seat, rng), root):
            break
    return first_safe(game, view, seat, root.ranked())


class _Edge:
    __slots__ = ("credit", "credits", "gain", "key", "move", "visits")

    def __init__(self, key: bytes, move: Any) -> None:
        self.key, self.move = key, move
        self.visits = self.credits = 0
        self.gain = self.credit = 0.0

    def value(self) -> float:
        # One even result is assumed, so that a single lucky playout proves little.
        credited = self.credit / (self.credits + 1)
        return (self.gain + _RAVE_VISITS * credited) / (self.visits + _RAVE_VISITS)


class _Node:
    __slots__ = ("edges", "seat", "visits")

    def __init__(self, seat: int, moves: list[Any]) -> None:
        self.seat = seat
        self.visits = 0
        self.edges = {key: _Edge(key, move) for move in moves for key in [encode(move)]}

    def choose(self, scale: float) -> _Edge:
        doubt = _EXPLORATION * scale * sqrt(log(self.visits + 1))
        return max(self.edges.values(), key=lambda e: e.value() + doubt / sqrt(e.visits + 1))

    def learn(self, chosen: _Edge, later: set[bytes], gain: float) -> None:
        self.visits += 1
        chosen.visits += 1
        chosen.gain += gain
        for key in later & self.edges.keys():
            edge = self.edges[key]
            edge.credits += 1
            edge.credit += gain

    def ranked(self) -> list[Any]:
        return [edge.move for edge in sorted(self.edges.values(), key=_Edge.value, reverse=True)]


class _Tree:
    def __init__(self, game: AnyGame, rng: Random, deadline: float | None) -> None:
        self._game, self._rng, self._deadline = game, rng, deadline
        self._nodes: dict[tuple[int, bytes], _Node] = {}
        self._met: set[tuple[int, bytes]] = set()
        self._scale = 0.0
        """The largest gain or loss seen, since payoffs come in any size."""

    def add(self, state: Any, seat: int, view: bytes) -> _Node:
        legal = self._game.legal(state, seat)
        if legal is None:
            moves = [self._game.sample(state, seat, self._rng) for _ in range(_SAMPLES)]
        elif len(legal) <= _WIDEST:
            moves = self._rng.sample(list(legal), len(legal))
        else:
            moves = [legal[self._rng.randrange(len(legal))] for _ in range(_WIDEST)]
        node = self._nodes[seat, view] = _Node(seat, moves)
        return node

    def playout(self, state: Any, root: _Node) -> bool:
        """Play one game out and learn from it. False if time ran out first."""
        game, rng = self._game, self._rng
        path: dict[_Node, _Edge] = {}
        played: list[tuple[int, Any]] = []
        node: _Node | None = root
        status: Turn | Over = Turn(root.seat)
        while isinstance(status, Turn) and len(played) < _LONGEST_PLAYOUT:
            if self._deadline is not None and monotonic() > self._deadline:
                return False
            seat = status.seats[0]
            if node is not None and played:
                node = self._visit(state, seat)
            if node is None or node in path:
                node, move = None, game.sample(state, seat, rng)
            else:
                path[node] = node.choose(self._scale)
                move = path[node].move
            played.append((seat, move))
            state = game.play(state, seat, move, rng)
            status = game.status(state)
        self._learn(path, played, status)
        return True

    def _visit(self, state: Any, seat: int) -> _Node | None:
        """A position gets its node when it is met a second time. Most never are."""
        view = encode(self._game.view(state, seat))
        if (node := self._nodes.get((seat, view))) is not None:
            return node
        if (seat, view) in self._met:
            return self.add(state, seat, view)
        self._met.add((seat, view))
        return None

    def _learn(
        self, path: dict[_Node, _Edge], played: list[tuple[int, Any]], status: Turn | Over
    ) -> None:
        for depth, (node, edge) in enumerate(path.items()):
            gain = _lead(self._game, status, node.seat) * _DISCOUNT ** (len(played) - depth)
            self._scale = max(self._scale, abs(gain))
            later = {encode(move) for seat, move in played[depth:] if seat == node.seat}
            node.learn(edge, later, gain)


def _lead(game: AnyGame, status: Turn | Over, seat: int) -> float:
    """How far a seat's payoff is above the mean of its opponents'."""
    if isinstance(status, Turn):
        return 0.0
    payoffs = status.payoffs
    theirs = [payoffs[each] for each in opponents(game, len(payoffs), seat)]
    return payoffs[seat] - sum(theirs) / len(theirs) if theirs else payoffs[seat]
