"""Hangman's house bots. Each plays both roles."""

from random import Random

from pencilpit_games.ghost.words import words
from pencilpit_games.hangman.position import BLANK, SETTER, Guess, Move, View, Word, found
from pencilpit_games.hangman.words import words_of

_COMMONEST_FIRST = "esiarntolcdugpmhbyfvkwzxqj"
_LENGTHS_SET = (4, 5, 6, 7)
_WORDS_COMPARED = 20


def novice(view: View, seat: int, rng: Random) -> Move:
    """Sets any word, and guesses letters in one fixed order."""
    if seat == SETTER:
        return Word(rng.choice(words()))
    return Guess(_untried(view.pattern, view.misses)[0])


def solver(view: View, seat: int, rng: Random) -> Move:
    """Guesses the likeliest letter, and sets a word on which that way of guessing does badly."""
    if seat != SETTER:
        return Guess(_likeliest(view.pattern, view.misses, rng))
    index = words_of(rng.choice(_LENGTHS_SET))
    choices = [index.code(rng.randrange(index.count)) for _ in range(_WORDS_COMPARED)]
    return Word(max(choices, key=lambda word: _misses_to_find(word, rng)))


def _untried(pattern: str, misses: str) -> list[str]:
    return [letter for letter in _COMMONEST_FIRST if letter not in pattern + misses]


def _likeliest(pattern: str, misses: str, rng: Random) -> str:
    index, letters = words_of(len(pattern)), _untried(pattern, misses)
    fitting = index.fitting(pattern, misses)
    rng.shuffle(letters)
    return max(letters, key=lambda letter: (fitting & index.holding[letter]).bit_count())


def _misses_to_find(word: str, rng: Random) -> int:
    pattern, misses = BLANK * len(word), ""
    while pattern != word:
        if (letter := _likeliest(pattern, misses, rng)) in word:
            pattern = found(word, pattern, letter)
        else:
            misses += letter
    return len(misses)
