"""Alpha-beta over whole turns, deepened until the budget is spent."""

from collections.abc import Iterator
from contextlib import suppress
from math import inf
from operator import attrgetter

from pencilpit import Budget
from pencilpit_games.pitfall.bots.master.position import Position, Stride
from pencilpit_games.pitfall.bots.master.turns import Plan, plan, plans

_BEAM, _ROOT_BEAM, _FIRST_ROOT_BEAM = 4, 8, 20
"""How many turns are followed further: in the tree, at its root, and there in the first pass."""
_DEEPEST = 8


class _OutOfBudget(Exception):
    pass


class AlphaBeta:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._killers: dict[int, tuple[Stride, ...]] = {}
        """By the turns that are left, the last turn that was best at the edge of the tree."""

    def best(self, position: Position) -> Plan:
        """Its first reply, and that one's, and so on, are the play that is expected."""
        choices = self._ranked(position)
        with suppress(_OutOfBudget):
            for depth in range(2, _DEEPEST + 1):
                self._choose(
                    choices, _ROOT_BEAM if depth > 2 else _FIRST_ROOT_BEAM, depth, -inf, inf
                )
        return choices[0]

    def _ranked(self, position: Position) -> list[Plan]:
        return sorted(plans(position, self._budget), key=attrgetter("value"), reverse=True)

    def _choose(
        self, choices: list[Plan], beam: int, depth: int, alpha: float, beta: float
    ) -> float:
        """The value of the best, which is moved to the front."""
        best = -inf
        for place, choice in enumerate(choices[:beam]):
            if (value := self._value(choice, depth - 1, max(alpha, best), beta)) > best:
                best = value
                choices.insert(0, choices.pop(place))
                if best >= beta:
                    break
        return best

    def _value(self, choice: Plan, depth: int, alpha: float, beta: float) -> float:
        """For the seat that makes this turn, with `depth` more to come."""
        if choice.after.ends_the_game:
            return choice.value
        if self._budget.left <= 0:
            raise _OutOfBudget
        if depth == 1:
            return -self._last_turn(choice.after.handed_over(), -beta, -alpha)
        if choice.replies is None:
            choice.replies = self._ranked(choice.after.handed_over())
        return -self._choose(choice.replies, _BEAM, depth, -beta, -alpha)

    def _last_turn(self, position: Position, alpha: float, beta: float) -> float:
        best = -inf
        for each in self._killer_first(position):
            if each.value > best:
                best = each.value
                if best > alpha:
                    self._killers[position.turns_left] = each.strides
                if best >= beta:
                    break
        return best

    def _killer_first(self, position: Position) -> Iterator[Plan]:
        after: Position | None = position
        for stride in (strides := self._killers.get(position.turns_left, ())):
            after = after.after(*stride) if after and after.moves_left else None
        if after and not after.moves_left:
            yield plan(strides, after, self._budget)
        yield from plans(position, self._budget)
