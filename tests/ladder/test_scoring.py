import pytest

from pencilpit import Over
from pencilpit.game.plugin import Plugin
from pencilpit.ladder.scoring import Scale, is_tiny, scale_of
from pencilpit_games.bulls_and_cows import BullsAndCows
from pencilpit_games.gomoku import Gomoku
from pencilpit_games.pitfall import Pitfall
from pencilpit_games.tic_tac_toe import TicTacToe
from tests.ladder.contests import Contest, Fingers, Race, first


class RangedRace(Race, frozen=True):
    def payoff_range(self, seats):
        return (-15, 15)


class HalfRuledRace(Race, frozen=True):
    def forfeit(self, state, seat):
        return Over(0, 0) if state.made == 0 else None


class RuledRace(Race, frozen=True):
    def forfeit(self, state, seat):
        return Over(*(-20 if each == seat else 20 for each in (0, 1)))


def quitter(game, state, seat, rng):
    """It resigns when far behind at its last throw."""
    is_behind = state.points[1 - seat] - state.points[seat] > (6 if seat else 2)
    return None if state.made >= 4 and is_behind else "throw"


@pytest.mark.parametrize("game", [Race(), RangedRace(), HalfRuledRace(), RuledRace()])
def test_a_bot_that_resigns_when_behind_never_rates_above_its_twin_on_the_same_throws(game):
    quits, stays = (Contest(game, 400, a=bot, b=first).run() for bot in (quitter, first))
    assert quits.rows["a"].counts.resignations > 40
    assert quits.rows["a"].rating <= stays.rows["a"].rating


def test_recorded_payoffs_stay_whatever_is_rated():
    contest = Contest(RangedRace(), 2, a=lambda *_: None, b=first).run()
    assert sorted(contest.played[0].ending.payoffs) == [-1, 1]
    assert contest.rows["a"].outcomes.mean_payoff == -1
    assert contest.duel.tally.lost == 2 * 15


@pytest.mark.parametrize(
    ("game", "scale"),
    [
        (Race, Scale(by_order=True)),
        (HalfRuledRace, Scale(by_order=True)),
        (RangedRace, Scale(bounds=(-15, 15))),
        (RuledRace, Scale()),
        (Pitfall, Scale()),
    ],
)
def test_payoffs_are_weighed_only_where_a_forfeit_cannot_dodge_them(game, scale):
    assert scale_of(Plugin(game), b"{}", 2) == scale


def test_a_game_is_tiny_if_random_bots_soon_meet_the_same_games():
    games = (Fingers, TicTacToe, Gomoku, BullsAndCows, Pitfall)
    assert [game for game in games if is_tiny(Plugin(game), b"{}", 2)] == [Fingers, TicTacToe]
