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
from tests.outside.auction import Auction
from tests.outside.hilo import Hilo
from tests.outside.safe import Safe
from tests.outside.tug import Tug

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


@broken.fails("teams", "seat_teams(4) gave (0, 1), not a whole number for each seat")
class TooFewTeams(Tug):
    """It lists its teams, and not each seat's."""

    def seat_teams(self, seats):
        return 0, 1


@broken.fails("teams", "not two or more teams from 0 up")
class TeamsFromOne(Tug):
    """It counts its teams from 1."""

    def seat_teams(self, seats):
        return (1, 2) * (seats // 2)


@broken.fails("teams", "are partners")
class WrongPartners(Tug):
    """It pays by other teams than it declares."""

    def seat_teams(self, seats):
        return tuple(seat * 2 // seats for seat in range(seats))


@broken.fails("teams", "by which its own team wins")
class PartnerIsPaid(Tug):
    """The partner of a seat that forfeits gets the most."""

    def forfeit(self, state, seat):
        paid = [2 if each % 2 == seat % 2 else 1 for each in range(state.seats)]
        return Over(*paid[:seat], -1, *paid[seat + 1 :])


@broken.fails("roles", "not a name for each seat, of at most 32 lower-case")
class RolesInCapitals(Race):
    """Its roles could not go in an address."""

    def seat_roles(self, seats):
        return ("The Fox",) * seats


@broken.fails("determinism", "seat_roles(2) gave ('r")
class ShiftingRoles(Race):
    """Its roles change."""

    def seat_roles(self, seats):
        return (f"r{next(calls)}",) * seats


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

    actions: int = 2
    observation: bool = False
    payoff_range: int = 3
    default_opening_moves: int = 2
    draw_opening_move: bool = False
    seat_teams: bool = True
    seat_roles: str = "any"
    name_move: bool = False
    is_revealed: bool = True


class AsConstants(Race):
    """The names are its constants."""

    actions: ClassVar[tuple[str, ...]] = ("left", "right")
    observation: ClassVar[str] = "none"
    payoff_range: ClassVar[tuple[int, int]] = (0, 5)
    default_opening_moves: ClassVar[int] = 2
    draw_opening_move: ClassVar[str] = "e4"
    seat_teams: ClassVar[tuple[int, ...]] = (0, 0)
    seat_roles: ClassVar[tuple[str, ...]] = ("x", "o")
    name_move: ClassVar[str] = "step"
    is_revealed: ClassVar[bool] = True


class AsOtherMethods(Race):
    """The names are its helpers."""

    @property
    def default_opening_moves(self):
        return [1, 2]

    def actions(self, state, seat):
        raise NotImplementedError

    def observation(self, state):
        raise NotImplementedError

    def payoff_range(self, seat):
        return 0, seat

    def seat_teams(self, state):
        raise NotImplementedError

    def seat_roles(self):
        raise NotImplementedError

    def name_move(self, move):
        raise NotImplementedError

    def is_revealed(self, state, card):
        raise NotImplementedError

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


@pytest.mark.parametrize("game", [Auction, Tug, Hilo, Safe])
def test_a_sound_game_of_each_shape_passes(game):
    report = run_kit(Plugin(game), matches=8)
    assert report.failure is None, str(report)
