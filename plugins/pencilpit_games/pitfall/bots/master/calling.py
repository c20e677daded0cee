"""When to call "Game", and how to answer a call."""

from collections import defaultdict
from math import exp, sqrt

from pencilpit_games.pitfall.bots.belief import placings
from pencilpit_games.pitfall.bots.master.evaluation import expected_lead
from pencilpit_games.pitfall.bots.master.turns import Plan
from pencilpit_games.pitfall.state import DOUBLE, GREEN, NOTHING, POINTS, RED, SINGLE, TRIPLE
from pencilpit_games.pitfall.view import View, unseen

_LEAST_DOUBT, _DOUBT_A_STEP = 0.2, 0.2
"""From an expected lead to a chance of winning: a logistic curve, fitted to masters' matches."""
_OPTIMISM_A_STEP, _MOST_OPTIMISM = 0.05, 1
"""By how many points the search overrates its own seat, while there is play left."""
_WORTH_OF_WAITING = 0.25
"""A call can still be made later, on better knowledge; so one made now must promise more."""
_HONESTY = 0.7
"""The share of calls that are taken to come from a seat that is ahead. The rest are bluffs."""


def should_call(view: View, seat: int, best: Plan) -> bool:
    chance = sum(weight * chance for weight, chance in _chances(view, seat, best))
    return DOUBLE * chance - TRIPLE * (1 - chance) > SINGLE + _WORTH_OF_WAITING


def should_challenge(view: View, seat: int, callers_best: Plan) -> bool:
    """The caller knows its marbles, so a call is evidence that it still has them."""
    cases = [
        (weight * (1 - _HONESTY * chance), chance)
        for weight, chance in _chances(view, seat, callers_best)
    ]
    chance = sum(weight * chance for weight, chance in cases) / sum(weight for weight, _ in cases)
    return TRIPLE * chance - DOUBLE * (1 - chance) > -SINGLE


def _chances(view: View, seat: int, line: Plan) -> list[tuple[float, float]]:
    """For each worth that the opposing marbles may have: how likely it is, and a win then."""
    while line.replies:
        line = line.replies[0]
    end = line.after
    lead = expected_lead(end) * (1 if end.own.is_own else -1)
    steps = 0 if end.ends_the_game else end.own.steps + end.other.steps
    lead -= min(_MOST_OPTIMISM, _OPTIMISM_A_STEP * steps)
    doubt = sqrt(_LEAST_DOUBT + _DOUBT_A_STEP * steps)
    worths = _worths(view, 1 - seat)
    mean = sum(worth * weight for worth, weight in worths.items())
    return [
        (weight, 1 / (1 + exp((worth - mean - lead) / doubt))) for worth, weight in worths.items()
    ]


def _worths(view: View, seat: int) -> dict[int, float]:
    """The chance of each number of points that the marbles a seat still holds could add."""
    marbles, pieces = unseen(view, seat)
    green, red = (POINTS[marble] - POINTS[NOTHING] for marble in (GREEN, RED))
    weights: defaultdict[int, float] = defaultdict(float)
    for holders, weight in placings(view, pieces, len(marbles)):
        held = sum(not view.pieces[piece].emptied for piece in holders)
        has_red = held / len(marbles) if RED in marbles else 0
        weights[held * green + red - green] += weight * has_red
        weights[held * green] += weight * (1 - has_red)
    total = sum(weights.values())
    return {worth: weight / total for worth, weight in weights.items()}
