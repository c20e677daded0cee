"""Where the opposing marbles are likely to be."""

from collections.abc import Iterator
from itertools import combinations
from math import prod

from pencilpit_games.pitfall.squares import FILES, SIZE
from pencilpit_games.pitfall.state import NOTHING, POINTS
from pencilpit_games.pitfall.view import View, unseen

_ODDS = {
    # (emptied, off its own file): how much likelier than an unmoved piece to have had a marble.
    (False, False): 1.0,
    (False, True): 4.0,  # Players swerve with marbles,
    (True, False): 0.1,  # and run straight through holes without.
    (True, True): 1.0,  # It swerved, or it was pushed in.
}


def suspicion(view: View, seat: int) -> tuple[dict[int, float], float]:
    """The chance that each unknown piece of a seat holds a marble, and the points one adds."""
    marbles, pieces = unseen(view, seat)
    weights = dict.fromkeys(pieces, 0.0)
    total = 0.0
    for holders, weight in placings(view, pieces, len(marbles)):
        total += weight
        for piece in holders:
            weights[piece] += weight

    chances = {p: weight / total for p, weight in weights.items() if not view.pieces[p].emptied}
    bonus = sum(POINTS[marble] - POINTS[NOTHING] for marble in marbles) / max(len(marbles), 1)
    return chances, bonus


def placings(view: View, pieces: list[int], count: int) -> Iterator[tuple[tuple[int, ...], float]]:
    """Every way to have hidden so many marbles, weighed by how well it explains the paths."""
    odds = {}
    for piece in pieces:
        seen = view.pieces[piece]
        swerved = seen.square is not None and seen.square[0] != FILES[piece % SIZE]
        odds[piece] = _ODDS[seen.emptied, swerved]
    for holders in combinations(pieces, count):
        yield holders, prod(odds[piece] for piece in holders)
