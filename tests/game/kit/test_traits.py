"""Games that declare a trait wrongly, and released ones that only share a trait's name."""

from itertools import count
from typing import ClassVar

import pytest

from pencilpit import Over
from pencilpit.game.kit.run import run_kit
from pencilpit.game.plugin import Plugin
from pencilpit.game.traits import TRAITS
from tests.game.games import Race
from tests.game.kit.verdicts import Broken, assert_reported

broken = Broken()
calls = count()


class Ranged(Race):
    """It declares its payoffs."""

    def payoff_range(self, _seats):
        return -9, 9


@broken.fails("payoffs", "but payoff_range() is 0 to 1")
class TooNarrow(Race):
    """A loser gets less than it declares."""

    def payoff_range(self, seats):
        return 0, 1


@broken.fails("payoffs", "forfeit() of seat 0 gave Over(-10, -10")
class ForfeitOutOfRange(Ranged):
    """A forfeit costs more than it declares."""

    def forfeit(self, state, seat):
        return Over(*[-10] * self.seats[0])


@broken.fails("payoffs", "payoff_range() gave (1, -1)")
class Backwards(Race):
    """Its range has the most first."""

    def payoff_range(self, seats):
        return 1, -1


@broken.fails("openings", "draw_opening_move() offers seat 0 99")
class IllegalOpening(Race):
    """It opens with a move that it refuses."""

    def draw_opening_move(self, state, seat, rng):
        return 99


@broken.fails("openings", "The game is over within its opening")
class LongOpening(Race):
    """Its opening outlasts it."""

    default_opening_moves: ClassVar[int] = 500

    def draw_opening_move(self, state, seat, rng):
        return self.sample(state, seat, rng)


@broken.fails("openings", "which is_secret() calls a secret")
class SecretOpening(LongOpening):
    """Its moves are secret."""

    def is_secret(self, move):
        return True


@broken.fails("determinism", "draw_opening_move() gave")
class UnseededOpening(Race):
    """It ignores its rng."""

    def draw_opening_move(self, state, seat, rng):
        return 1 + next(calls) % 2


@pytest.mark.parametrize(("game", "verdict", "words"), broken)
def test_a_wrong_trait_is_reported(game, verdict, words):
    assert_reported(game, verdict, words)


class AsOptions(Race, frozen=True):
    """The names are its options."""

    payoff_range: int = 3
    default_opening_moves: int = 2
    draw_opening_move: bool = False


class AsConstants(Race):
    """The names are its constants."""

    payoff_range: ClassVar[tuple[int, int]] = (0, 5)
    default_opening_moves: ClassVar[int] = 2
    draw_opening_move: ClassVar[str] = "e4"


class AsOtherMethods(Race):
    """The names are its helpers."""

    @property
    def default_opening_moves(self):
        return [1, 2]

    def payoff_range(self, seat):
        return 0, seat

    @staticmethod
    def draw_opening_move(state, seat, rng):
        raise NotImplementedError


@pytest.mark.parametrize("game", [AsOptions, AsConstants, AsOtherMethods])
def test_a_namesake_of_a_trait_loads_declares_nothing_and_is_pointed_out(game):
    plugin = Plugin(game)
    assert ([*filter(plugin.defines, TRAITS)], plugin.default_opening_moves) == ([], 0)
    report = run_kit(plugin, matches=1)
    assert report.failure is None, str(report)
    assert all(f"Its {name} is not taken as the trait" in str(report) for name in TRAITS)


def test_a_trait_in_the_interfaces_form_is_declared_and_inherited():
    assert [*filter(Plugin(ForfeitOutOfRange).defines, TRAITS)] == ["payoff_range"]
    assert Plugin(SecretOpening).default_opening_moves == 500
