"""Games that declare their actions or their observation wrongly."""

from itertools import count

import pytest

from pencilpit.testing import check_game
from tests.game.kit.verdicts import Broken, assert_reported
from tests.outside.nim import Nim, Take

broken = Broken()
calls = count()


class Declared(Nim):
    """It declares both rightly."""

    def actions(self, seats):
        return [Take(1), Take(2), Take(3)]

    def observation(self, view, seat):
        return [[view.left / self.size], [view.seat == seat]]


@broken.fails("actions", 'offers {"type":"take","count":3}, which actions() leaves out')
class OneMissing(Declared):
    """It forgets a move."""

    def actions(self, seats):
        return [Take(1), Take(2)]


@broken.fails("actions", 'lists {"type":"take","count":1} twice')
class Repeated(Declared):
    """It gives a move two numbers."""

    def actions(self, seats):
        return [Take(1), Take(2), Take(3), Take(1)]


@broken.fails("actions", "which is not a Move")
class Numbers(Declared):
    """It lists numbers in place of moves."""

    def actions(self, seats):
        return range(3)


@broken.fails("determinism", "actions() gave two different lists")
class Shifting(Declared):
    """Its moves do not keep their numbers."""

    def actions(self, seats):
        first = next(calls)
        return [Take(1 + (first + each) % 3) for each in range(3)]


@broken.fails("actions", "why_not() refuses every one of actions()")
class Stranded(Declared):
    """Its selection runs out at the last match."""

    def legal(self, state, seat):
        return None

    def why_not(self, state, seat, move):
        return None if 1 <= move.count <= min(3, state.left) else "take one to three"

    def sample(self, state, seat, rng):
        return Take(1)

    def actions(self, seats):
        return [Take(2), Take(3)]


@broken.fails("observation", "at the start")
class Shrinking(Declared):
    """Its array has a number for each match that is left."""

    def observation(self, view, seat):
        return [1] * (view.left + 1)


@broken.fails("observation", "rows of the lengths [1, 2]")
class Ragged(Declared):
    """Its rows differ in length."""

    def observation(self, view, seat):
        return [[0, 1], [0]]


@broken.fails("observation", "Scale every number")
class Unscaled(Declared):
    """Its numbers go above 1."""

    def observation(self, view, seat):
        return [view.left]


@broken.fails("observation", "gave str in place of numbers")
class Textual(Declared):
    """Its array holds text."""

    def observation(self, view, seat):
        return [str(view.left)]


@pytest.mark.parametrize(("game", "verdict", "words"), broken)
def test_a_wrong_declaration_is_reported(game, verdict, words):
    assert_reported(game, verdict, words)


def test_right_declarations_pass():
    check_game(Declared, matches=4)
