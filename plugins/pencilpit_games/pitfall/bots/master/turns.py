"""The turns that are worth trying: some sixty, of the several hundred that are legal."""

from collections.abc import Iterator
from itertools import product
from operator import attrgetter

from msgspec import Struct

from pencilpit import Budget
from pencilpit_games.pitfall.bots.master.evaluation import evaluate
from pencilpit_games.pitfall.bots.master.position import Position, Stride
from pencilpit_games.pitfall.squares import ACROSS, SIZE

_WIDTH = 8
"""The higher that a step ranks alone, the more of the lesser ones it is paired with."""
_FEWEST_STEPS = 3
"""With no more than these, idle steps are tried too: it may be best to wait."""
_WAYS = range(3)
_EVERY_STRIDE = list(product(range(SIZE), _WAYS))
_SECONDS_A_POSITION = 17e-6


class Plan(Struct):
    """A turn, or its first step."""

    strides: tuple[Stride, ...]
    after: Position
    value: float
    replies: "list[Plan] | None" = None
    """Best first, once they have been listed."""


def plan(strides: tuple[Stride, ...], after: Position, budget: Budget) -> Plan:
    budget.spend(_SECONDS_A_POSITION)
    return Plan(strides, after, evaluate(after))


def plans(position: Position, budget: Budget) -> Iterator[Plan]:
    """At least one, and roughly the best first."""
    firsts = _steps(position, _purposeful(position), budget)
    if len(firsts) < _FEWEST_STEPS:
        firsts = _steps(position, _EVERY_STRIDE, budget)
    if not firsts:
        yield plan((), position, budget)
    firsts.sort(key=attrgetter("value"), reverse=True)
    for rank, first in enumerate(firsts):
        if not first.after.moves_left:
            yield first
            continue
        is_stuck = not rank
        for stride, after in _seconds(position, firsts, rank):
            is_stuck = False
            yield plan((*first.strides, stride), after, budget)
        if is_stuck:
            for second in _steps(first.after, _EVERY_STRIDE, budget) or [first]:
                yield Plan(first.strides, second.after, second.value)


def _steps(position: Position, strides: list[Stride], budget: Budget) -> list[Plan]:
    return [plan((each,), after, budget) for each in strides if (after := position.after(*each))]


def _seconds(
    position: Position, firsts: list[Plan], rank: int
) -> Iterator[tuple[Stride, Position]]:
    """The same piece going on, if it pushes, flees or began well; then other pieces' good steps."""
    halfway, piece = firsts[rank].after, firsts[rank].strides[0][0]
    own, rivals, square = position.own, position.other.occupied, position.own.squares[piece]
    course = own.course
    if len(firsts) <= _FEWEST_STEPS or (square in own.marbles and course.alarms[square] & rivals):
        ways = [*_WAYS]
    elif rank < _WIDTH:
        ways = _ways(halfway, piece)
    else:
        ways = _pushing_ways(halfway, piece)
    others = [each.strides[0] for each in firsts[rank + 1 : _WIDTH // (rank + 1) + 1]]
    for stride in [(piece, way) for way in ways] + [each for each in others if each[0] != piece]:
        if after := halfway.after(*stride):
            yield stride, after


def _pushing_ways(position: Position, piece: int) -> list[int]:
    if (square := position.own.squares[piece]) == ACROSS:
        return []
    beside, rivals = position.own.course.next[square], position.other.occupied
    return [way for way, to in enumerate(beside) if to is not None and rivals >> to & 1]


def _purposeful(position: Position) -> list[Stride]:
    return [(piece, way) for piece in range(SIZE) for way in _ways(position, piece)]


def _ways(position: Position, piece: int) -> list[int]:
    """Ahead; and aside to get round something, to flee, or to close with an opposing piece."""
    own, rivals = position.own, position.other.occupied
    if (square := own.squares[piece]) == ACROSS:
        return []
    course, carries = own.course, square in own.marbles
    ahead = square + course.ways[0]
    if (own.occupied | rivals) >> ahead & 1 or (carries and course.alarms[square] & rivals):
        return [*_WAYS]
    around = course.terrain.around
    return [
        way
        for way, to in enumerate(course.next[square])
        if to is not None
        and (not way or course.near[to] & rivals or (carries and around[to] < around[square]))
    ]
