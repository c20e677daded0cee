from random import Random

import pytest
from msgspec.structs import replace

from pencilpit import Budget
from pencilpit.game.plugin import Plugin
from pencilpit_games.pitfall import Pitfall
from pencilpit_games.pitfall.bots.master.bot import believed
from pencilpit_games.pitfall.bots.master.course import Course
from pencilpit_games.pitfall.bots.planner import Options
from pencilpit_games.pitfall.moves import ACCEPT, CALL_GAME, CHALLENGE, PASS, Hide, Step
from pencilpit_games.pitfall.squares import LETTERS, NAMES
from pencilpit_games.pitfall.steps import legal_steps, take_step
from tests.plugins.pitfall.diagrams import Position, scattered, started
from tests.plugins.pitfall.playing import at_random, payoffs, play_match

GAME = Pitfall()
FACE = Hide("F", ("A", "C", "E"))


def master(game, seconds=0.05):
    search = game.bots()["master"].search
    return lambda view, seat, rng: search(view, seat, rng, Budget(seconds))


def choice(position):
    seat = position.status.seats[0]
    return master(position.game)(position.view(seat), seat, Random(0))


def take_turn(position):
    turns = position.state.turns
    while position.state.turns == turns:
        position.play(choice(position))
    return position


def test_it_joins_the_house_without_moving_the_anchor():
    plugin = Plugin(Pitfall)
    assert "house-master" in plugin.bots
    assert plugin.anchor == "house-racer"


@pytest.mark.parametrize("push_back", [False, True])
def test_its_own_steps_agree_with_the_rules(push_back):
    rng, options = Random(0), Options(GAME.holes, GAME.max_turns, push_back)
    courses, doubles = (Course(GAME.holes, 0), Course(GAME.holes, 1)), 0

    def read(state):
        return believed(options, courses, GAME.view(state, 0), 0, Budget(1))

    def facts(position):
        on_board = position.own.occupied | position.other.occupied
        own, other = position.own.key, position.other.key
        return own, other, position.off_balance & on_board, position.moves_left

    for _ in range(60):
        state = replace(scattered(rng), hidden=(False, False))
        if push_back:
            state = replace(state, off_balance=0)
        position, seat, found = read(state), state.mover, {}
        for piece, square in enumerate(position.own.squares):
            for way, offset in enumerate(courses[seat].ways):
                if after := position.after(piece, way):
                    found[Step(LETTERS[piece], NAMES[square + offset])] = after
        assert set(found) == set(legal_steps(state, seat))
        for step, after in found.items():
            truth = take_step(state, seat, step, GAME.holes, push_back=push_back)
            assert facts(after) == facts(read(truth))
            assert (after.own.scored > 0) == (truth.scores[seat] > 0)
            doubles += state.moves_left - truth.moves_left == 2
    assert doubles


def test_it_beats_the_planner_on_a_tenth_of_its_time():
    assert min(payoffs(GAME, master(GAME, 0.01), GAME.bots()["planner"], 2)) > 0


@pytest.mark.parametrize(
    "game",
    [
        Pitfall(holes=(), max_turns=20),
        Pitfall(holes=tuple(file + "5" for file in "abcdefghi"), max_turns=30),
        Pitfall(holes=tuple(f + r for f in "abcdefghi" for r in "2345678"), max_turns=20),
        Pitfall(push_back=True, max_turns=30),
        Pitfall(max_turns=1),
        Pitfall(max_turns=2),
    ],
)
def test_it_plays_legally_with_any_options_and_no_budget(game):
    for seated in [(master(game, 0), master(game, 0.005)), (at_random(game), master(game, 0))]:
        assert play_match(game, seated, 0).phase == "over"


def test_with_no_step_it_passes():
    assert choice(Position("9 a b . \n 8 A c d", caller=1)) == PASS


def test_it_pushes_a_likely_marble_into_a_hole():
    position = Position("3 . . a o \n 2 . A_", scores=(26, 23), caller=1)
    assert take_turn(position).view(0).pieces[9].emptied


def test_it_takes_its_red_marble_out_of_danger():
    position = take_turn(Position("5 . a A* o . . . . . \n 4 . . . . . . . . B", caller=1))
    for first in position.legal:
        halfway = position.game.play(position.state, 1, first, Random(0))
        for second in position.game.legal(halfway, 1):
            assert not position.game.play(halfway, 1, second, Random(0)).emptied & 1


def test_it_finishes_when_that_wins_and_waits_when_that_loses():
    assert take_turn(Position("7 A . . a_", scores=(24, 25), caller=1)).state.phase == "over"
    assert take_turn(Position("8 A . . a_", scores=(16, 25), caller=1)).state.phase == "moving"


def test_it_banks_what_it_can_in_the_last_turn():
    position = Position("8 B \n 7 . . A+ \n 6 . . . . C* \n 5 a_", max_turns=1, caller=1)
    assert take_turn(position).state.scores == (5, 0)


def test_it_calls_when_it_is_winning_and_not_when_it_is_level():
    assert choice(Position("5 A . a", scores=(33, 16))) == CALL_GAME
    assert master(GAME)(GAME.view(started(GAME, FACE, FACE), 0), 0, Random(0)) != CALL_GAME


def test_it_does_not_call_on_a_lead_that_an_unseen_marble_may_overturn():
    def calls(last):
        position = Position(f"5 . . A_ \n 2 {last}", scores=(28, 25))
        return choice(position) == CALL_GAME

    assert calls("a_")
    assert not calls(". a")


def test_it_challenges_a_sure_bluff_and_a_call_at_the_start():
    assert choice(Position("5 A . a*", scores=(16, 23)).play(CALL_GAME)) == CHALLENGE
    state = GAME.play(started(GAME, FACE, FACE), 0, CALL_GAME, Random(0))
    assert master(GAME)(GAME.view(state, 1), 1, Random(0)) == CHALLENGE


def test_it_accepts_when_it_cannot_catch_up_or_will_be_a_step_too_late():
    assert choice(Position("5 A . a", scores=(30, 16)).play(CALL_GAME)) == ACCEPT
    late = Position("5 A_ \n 4 . . . . . . . . a*", scores=(24, 23))
    assert choice(late.play(CALL_GAME)) == ACCEPT
