from random import Random

import pytest

from pencilpit.game.plugin import Plugin
from pencilpit_games.pitfall import Pitfall
from pencilpit_games.pitfall.bots.belief import suspicion
from pencilpit_games.pitfall.moves import ACCEPT, CALL_GAME, CHALLENGE, PASS, Hide, Step
from pencilpit_games.pitfall.squares import piece_of
from pencilpit_games.pitfall.steps import legal_steps
from pencilpit_games.pitfall.view import known_state
from tests.plugins.pitfall.diagrams import Position, started
from tests.plugins.pitfall.playing import at_random, payoffs, play_match

GAME = Pitfall()
RACER, PLANNER = GAME.bots()["racer"], GAME.bots()["planner"]
FACE = Hide("F", ("A", "C", "E"))


def choice(position, bot):
    seat = position.status.seats[0]
    return position.game.bots()[bot](position.view(seat), seat, Random(0))


def take_turn(position, bot):
    """The bot makes seat 0's two moves."""
    return position.play(choice(position, bot)).play(choice(position, bot))


def test_the_racer_anchors_the_ratings():
    assert Plugin(Pitfall).anchor == "house-racer"


def test_the_planner_beats_the_racer():
    assert sum(payoff > 0 for payoff in payoffs(GAME, PLANNER, RACER, 20)) >= 16


def test_the_racer_beats_random_play():
    assert min(payoffs(GAME, RACER, at_random(GAME), 10)) > 0


@pytest.mark.parametrize("seed", range(5))
def test_racers_finish_and_drop_no_marble_unless_every_step_would(seed):
    def drops(view, seat, move):
        return (
            isinstance(move, Step)
            and move.to in GAME.holes
            and view.pieces[piece_of(seat, move.piece)].marble != "none"
        )

    def watched(view, seat, rng):
        move = RACER(view, seat, rng)
        if drops(view, seat, move):
            assert all(drops(view, seat, step) for step in legal_steps(known_state(view), seat))
        return move

    # No race is shorter than 71 turns; one that stalls lasts 300.
    assert play_match(GAME, (watched, watched), seed).turns < 130


def test_the_racer_takes_a_marble_round_a_hole_and_an_empty_piece_through_it():
    take_turn(Position("5 o . a \n 4 A* . ."), "racer").shows("5 o A* a")
    take_turn(Position("5 o . a \n 4 A_ . ."), "racer").shows("6 A_ \n 5 o . a")


@pytest.mark.parametrize(
    "game",
    [
        Pitfall(holes=(), max_turns=40),
        Pitfall(holes=tuple(file + "5" for file in "abcdefghi"), max_turns=120),
        Pitfall(holes=tuple(f + r for f in "abcdefghi" for r in "2345678"), max_turns=40),
        Pitfall(push_back=True, max_turns=60),
        Pitfall(max_turns=1),
        Pitfall(max_turns=2),
        Pitfall(max_turns=9),
    ],
)
def test_the_bots_play_legally_with_any_options(game):
    racer, planner = game.bots()["racer"], game.bots()["planner"]
    for seated in [(racer, planner), (planner, at_random(game)), (at_random(game), racer)]:
        assert play_match(game, seated, 0).phase == "over"


@pytest.mark.parametrize("bot", ["racer", "planner"])
def test_a_bot_with_no_step_passes(bot):
    assert choice(Position("9 a b . \n 8 A c d", caller=1), bot) == PASS


@pytest.mark.parametrize("bot", [RACER, PLANNER])
def test_a_bot_hides_its_marbles_in_many_ways(bot):
    view, rng = GAME.view(GAME.start(2, Random(0)), 0), Random(0)
    assert len({bot(view, 0, rng) for _ in range(100)}) > 50


@pytest.mark.parametrize("bot", [RACER, PLANNER])
def test_a_call_at_the_start_bluffs_neither_bot(bot):
    state = GAME.play(started(GAME, FACE, FACE), 0, CALL_GAME, Random(0))
    assert bot(GAME.view(state, 1), 1, Random(0)) == CHALLENGE


@pytest.mark.parametrize("bot", ["racer", "planner"])
def test_a_bot_that_cannot_catch_up_accepts(bot):
    assert choice(Position("5 A . a", scores=(30, 16)).play(CALL_GAME), bot) == ACCEPT


def test_the_planner_calls_when_it_is_winning_and_not_when_it_is_level():
    assert choice(Position("5 A . a", scores=(33, 16)), "planner") == CALL_GAME
    assert PLANNER(GAME.view(started(GAME, FACE, FACE), 0), 0, Random(0)) != CALL_GAME


def test_the_planner_suspects_a_piece_that_swerves_and_knows_how_many_marbles_there_are():
    position = Position("")
    position.game, position.state = GAME, started(GAME, FACE, FACE)
    position.play("A a2", "A b2")
    chances, bonus = suspicion(position.view(1), 0)
    assert chances[0] > 1.5 * chances[1]
    assert (sum(chances.values()), bonus) == (pytest.approx(4), (8 + 3 + 3 + 3) / 4)


def test_the_planner_pushes_a_likely_marble_into_a_hole():
    position = Position(
        """
        9 . b c d . . . h i
        5 . . a o . . . . .
        4 . A . . . . . . .
        """,
        caller=1,
    )
    assert take_turn(position, "planner").view(0).pieces[9].emptied


def test_the_planner_takes_its_red_marble_out_of_danger():
    position = Position(
        """
        6 . . . . . . . . .
        5 . a A* o . . . . .
        4 . . . . . . . . B
        """,
        caller=1,
    )
    take_turn(position, "planner")
    # Whatever the opponent now does with its turn, the marble stays.
    for first in position.legal:
        halfway = position.game.play(position.state, 1, first, Random(0))
        for second in position.game.legal(halfway, 1):
            assert not position.game.play(halfway, 1, second, Random(0)).emptied & 1


def test_the_planner_does_not_finish_while_it_is_behind():
    position = Position("8 A . . a", scores=(16, 25), caller=1)
    assert take_turn(position, "planner").view(0).phase == "moving"
