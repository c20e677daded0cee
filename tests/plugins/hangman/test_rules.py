import re
from random import Random

import pytest

from pencilpit import Over, Turn
from pencilpit.game.plugin import Plugin
from pencilpit_games.ghost.words import words
from pencilpit_games.hangman import Hangman
from pencilpit_games.hangman.position import Guess, Word
from pencilpit_games.hangman.words import words_of
from tests.plugins.matches import after, examples, wins, wire

GAME = Hangman()


def guessing(word, letters, game=GAME):
    return after(game, Word(word), *map(Guess, letters))


def test_a_letter_is_shown_wherever_it_occurs_and_costs_nothing():
    view = GAME.view(guessing("banana", "a"), 1)
    assert (view.pattern, view.misses, view.lives) == ("_a_a_a", "", 8)


def test_the_guesser_may_win_on_the_last_life_and_loses_with_it():
    game = Hangman(lives=2)
    assert game.status(guessing("banana", "axn", game)) == Turn(1)
    assert game.status(guessing("banana", "axnb", game)) == Over(-1, 1)
    assert game.status(guessing("banana", "axnz", game)) == Over(1, -1)


def test_only_the_setter_sees_the_word_before_the_end():
    state = guessing("pencil", "es")
    assert [GAME.view(state, seat).word for seat in (0, 1, None)] == ["pencil", None, None]
    assert examples(GAME) == [wire(GAME.view(state, 1))]
    assert GAME.view(guessing("pencil", "abdfghjk"), 1).word == "pencil"


def test_case_and_stray_spaces_do_not_matter():
    read = Plugin(Hangman).moves.read
    assert read({"type": "word", "word": " Pencil "}) == Word("pencil")
    assert read({"type": "guess", "letter": "E"}) == Guess("e")


@pytest.mark.parametrize(
    ("moves", "move", "reason"),
    [
        ([], Word("cat"), "at least 4 letters"),
        ([], Word("penci"), "penci is not in the word list"),
        ([], Guess("e"), "you are the setter"),
        ([Word("pencil")], Word("pencil"), "one letter at a time"),
        ([Word("pencil"), Guess("e")], Guess("e"), "guessed already"),
        ([Word("pencil"), Guess("x")], Guess("x"), "guessed already"),
    ],
)
def test_a_refusal_names_its_cause(moves, move, reason):
    assert reason in GAME.why_not(after(GAME, *moves), min(len(moves), 1), move)


@pytest.mark.parametrize(("pattern", "misses"), [("_a__", "es"), ("__e_e_", "t"), ("_____", "")])
def test_the_words_that_fit_are_those_that_would_have_given_the_answers(pattern, misses):
    fits = re.compile(pattern.replace("_", f"[^{pattern}{misses}]")).fullmatch
    index = words_of(len(pattern))
    assert list(index.members(index.fitting(pattern, misses))) == list(filter(fits, words()))


def test_the_longest_word_fits_the_observation():
    views = [GAME.view(guessing(word, ""), 1) for word in ("pencil", max(words(), key=len))]
    assert len({len(GAME.observation(view, 1)) for view in views}) == 1


def test_the_solver_guesses_a_letter_that_every_fitting_word_has():
    view = GAME.view(guessing("quiz", "qi"), 1)
    assert GAME.bots()["solver"](view, 1, Random(0)) == Guess("u")


def test_each_house_bot_beats_the_level_below():
    assert wins(GAME, "novice", None, 100) >= 55
    assert wins(GAME, "solver", "novice", 40) >= 36
