from collections import Counter
from random import Random

import pytest
from msgspec.structs import replace

from pencilpit import Over, Turn
from pencilpit_games.celebrities import Celebrities
from pencilpit_games.celebrities.hat import in_the_hat
from pencilpit_games.celebrities.position import Clue, Guess, Pass, Write
from tests.plugins.matches import after, examples, states_of, wins, wire

GAME = Celebrities(names=1, clues=2)
NAMES = ["Marie Curie", "Zeus", "Molière", "Plato", "Thor", "Nero"]
HINT, WRONG = Clue("somebody"), Guess("nobody")


def begun(*moves, game=GAME, names=NAMES[:4]):
    return after(game, *map(Write, names), *moves, seats=len(names))


def solved(state, times=1, game=GAME):
    for _ in range(times):
        state = after(game, HINT, Guess(state.slips[-1].name), state=state)
    return state


def test_everyone_writes_at_once_until_they_have_written_enough():
    game = Celebrities(names=2)
    assert game.status(after(game, Write("Zeus"), seats=4)) == Turn(0, 1, 2, 3)
    assert game.status(after(game, Write("Zeus"), Write("Thor"), seats=4)) == Turn(1, 2, 3)


def test_only_the_giver_sees_the_name_and_each_seat_only_what_it_wrote():
    state = begun()
    views = [GAME.view(state, seat) for seat in (0, 1, 2, 3, None)]
    assert [view.slips[0].name for view in views] == [state.slips[0].name, *[None] * 4]
    assert (views[1].written, views[4].written) == ((None, ("Zeus",), None, None), (None,) * 4)


def test_a_right_guess_scores_shows_the_name_and_draws_another():
    state = solved(begun())
    view, (first, second) = GAME.view(state, None), state.slips
    assert (view.scores, view.hat, view.clues_left, view.to_move) == ((1, 0), 3, 1, (0,))
    assert view.slips[0].name == first.name != second.name


def test_when_the_clues_are_spent_the_name_goes_back_unseen_and_the_other_team_plays():
    view = GAME.view(begun(HINT, WRONG, HINT, WRONG), 2)
    assert (view.to_move, view.hat, view.clues_left) == ((1,), 4, 2)
    assert (view.slips[0].outcome, view.slips[0].name) == ("missed", None)


def test_a_pass_costs_a_clue_and_draws_a_different_name():
    for seed in range(20):
        state = after(GAME, Pass(), state=begun(), seed=seed)
        assert state.clues_left == 1
        assert state.slips[0].name != state.slips[1].name


def test_round_two_has_the_same_names_and_one_word_clues_and_the_odd_team_opens_it():
    state = solved(begun(), 4)
    view = GAME.view(state, None)
    assert (view.round, view.hat, view.scores, view.to_move) == (2, 4, (2, 2), (3,))
    assert "one word" in GAME.why_not(state, 3, Clue("two words"))
    end = solved(state, 4)
    assert Counter(slip.name for slip in end.slips) == Counter(NAMES[:4] * 2)
    assert GAME.status(end) == Over(0, 0, 0, 0)


def test_a_round_ends_after_two_turns_each_and_the_team_with_more_points_wins():
    state = after(GAME, *[Pass()] * 15, state=solved(begun()))
    assert GAME.view(state, None).round == 2
    assert GAME.status(after(GAME, *[Pass()] * 16, state=state)) == Over(1, -1, 1, -1)


def test_two_teammates_guess_at_once_and_score_only_one_point():
    state = begun(HINT, names=NAMES)
    right = Guess(state.slips[0].name)
    assert GAME.status(state) == Turn(2, 4)
    half = GAME.play(state, 4, right, Random(0))
    assert GAME.view(half, 2).slips[0].exchanges[0].guesses == ()
    assert not GAME.is_revealed(half, 4, right, 2)
    both = after(GAME, right, state=half)
    assert GAME.view(both, None).scores == (1, 0)
    assert GAME.is_revealed(both, 4, right, None)
    assert not GAME.is_revealed(both, 4, Write("Thor"), 2)


def test_a_name_that_two_players_write_is_in_the_hat_twice():
    assert GAME.view(solved(begun(names=["Zeus"] * 4), 3), None).hat == 1


def test_any_name_can_be_written_with_the_option_and_is_guessed_however_it_is_spelled():
    game = replace(GAME, any_names=True)
    state = begun(HINT, Guess("<B>ZOEs  cat</b>"), game=game, names=["<b>Zoë's cat</b>"] * 4)
    assert game.view(state, None).slips[0].name == "<b>Zoë's cat</b>"


@pytest.mark.parametrize(
    ("moves", "move", "reason"),
    [
        ([], Write("Einstein"), "did you mean Albert Einstein?"),
        ([], Write("My cat"), "not in the list"),
        ([], Write(" ?! "), "at least one letter"),
        ([], Write("\x1b[2J"), "control characters"),
        ([], HINT, 'type "write"'),
        (["Zeus"], Write("ZEUS"), "already written Zeus"),
        (["Zeus", "Thor"] * 4, Clue("  "), "may not be empty"),
        (["Zeus", "Thor"] * 4, Clue("Thor or Zeus"), "part of the name"),
        (["Zeus", "Thor"] * 4, WRONG, "you are the giver"),
    ],
)
def test_a_refusal_names_its_cause(moves, move, reason):
    game = Celebrities(names=2)
    refusal = game.why_not(after(game, *map(Write, moves), seats=4), 0, move)
    assert reason in refusal


def test_the_rules_page_shows_a_real_slip():
    game = Celebrities(names=1)
    moves = Clue("A scientist"), Guess("isaac newton"), Clue("She discovered radium")
    state = begun(*moves, game=game, names=["Marie Curie"] * 4)
    assert examples(game) == wire(game.view(state, 2).slips)


@pytest.mark.parametrize("bots", [["novice"] * 6, ["scholar", None] * 2])
def test_an_imagined_hat_holds_the_name_in_play_and_as_many_as_the_real_one(bots):
    game, rng = Celebrities(), Random(0)
    for state in states_of(game, bots, seed=0):
        if state.phase in ("clueing", "guessing"):
            view = game.view(state, seat := rng.randrange(len(bots)))
            imagined = game.imagine(view, seat, rng)
            hat = in_the_hat(imagined.written, imagined.slips, view.round)
            assert imagined.slips[-1].name in hat
            assert hat.total() == view.hat


@pytest.mark.parametrize("bot", GAME.bots())
@pytest.mark.parametrize(
    ("name", "clue"),
    [
        ("Marie Curie", "A Polish woman who worked with radium"),
        ("Napoleon Bonaparte", "short French guy, lost at Waterloo"),
        ("Pinocchio", "puppet with a growing nose"),
    ],
)
def test_a_house_bot_understands_a_clue_in_other_words(bot, name, clue):
    view = GAME.view(begun(Clue(clue), names=[name, name, "Zeus", name]), 2)
    assert GAME.bots()[bot](view, 2, Random(0)) == Guess(name)


def test_the_scholar_learns_an_unlisted_name_from_round_one():
    game = Celebrities(names=1, any_names=True)
    state = begun(game=game, names=["My cat", "Your dog", "Our cow", "His hen"])
    clues = {"My cat": "purrs", "Your dog": "barks", "Our cow": "moos", "His hen": "clucks"}
    for _ in clues:
        name = state.slips[-1].name
        state = after(game, Clue(f"it {clues[name]}"), Guess(name), state=state)
    for _ in range(8):
        [seat] = game.status(state).seats
        state = after(
            game, game.bots()["scholar"](game.view(state, seat), seat, Random(0)), state=state
        )
    assert game.view(state, None).scores == (4, 4)


def test_each_house_bot_beats_the_level_below():
    assert wins(Celebrities(), "novice", None, 4, seats=4) == 4
    assert wins(Celebrities(), "scholar", "novice", 10, seats=6) >= 9
