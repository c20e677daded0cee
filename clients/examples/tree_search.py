"""Monte Carlo tree search for any game: pencilpit arena tree_search.py house-random -g GAME"""

import math
import random
import time
from collections import defaultdict
from typing import Any

from pencilpit.sim import Simulation
from pencilpit_client import Match

WIDEST = 60  # Of a longer list of moves, a random few are weighed.


class Node:
    """A line of play. With secrets, the moves that can follow it vary from playout to playout."""

    def __init__(self) -> None:
        self.children: defaultdict[str, Node] = defaultdict(Node)
        self.visits, self.total = 0, 0.0

    def choose(self, moves: list[Any]) -> Any:
        def promise(move: Any) -> float:
            if not (child := self.children[repr(move)]).visits:
                return math.inf
            return child.total / child.visits + math.sqrt(2 * math.log(self.visits) / child.visits)

        return max(moves, key=promise)


def some(moves: Any) -> list[Any]:
    return [moves[at] for at in random.sample(range(len(moves)), min(len(moves), WIDEST))]


def play(match: Match, playouts: int = 300) -> Any:
    root, choices = Node(), some(Simulation.imagine(match).legal_moves(match.seat))
    deadline = time.monotonic() + min(1, match.seconds_left / 4)
    while root.visits < playouts and time.monotonic() < deadline:
        position = Simulation.imagine(match)  # Any secrets are drawn afresh for each playout.
        node, path, seat = root, [], match.seat or 0
        while position.payoffs is None:
            seat = seat if seat in position.to_move else position.to_move[0]
            if node is root or node.visits:
                move = node.choose(choices if node is root else some(position.legal_moves(seat)))
                path.append((node := node.children[repr(move)], seat))
            else:
                move = random.choice(position.legal_moves(seat))
            position = position.play(move, seat)
        root.visits += 1
        for node, seat in path:
            node.visits, node.total = node.visits + 1, node.total + position.payoffs[seat]
    tried = [(root.children[repr(move)], move) for move in choices]
    return max(tried, key=lambda each: (each[0].visits, each[0].total))[1]
