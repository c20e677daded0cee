"""The rules of Hangman."""

from collections.abc import Mapping, Sequence
from random import Random
from string import ascii_lowercase
from typing import Annotated, ClassVar

from msgspec import Meta

from pencilpit import Board, Game, Over, Strategy, Turn
from pencilpit_games.ghost.words import SHORTEST, Downloads
from pencilpit_games.hangman.board import draw
from pencilpit_games.hangman.bots import novice, solver
from pencilpit_games.hangman.position import (
    BLANK,
    GUESSER,
    MOST_LIVES,
    SETTER,
    Guess,
    Move,
    State,
    View,
    Word,
    found,
)
from pencilpit_games.hangman.words import WordMoves, is_listed, words_of
from pencilpit_games.rules_pages import rules_page_of

_SETTING, _GUESSING = Turn(SETTER), Turn(GUESSER)
_GUESSES = tuple(map(Guess, ascii_lowercase))
_WORDS, _EVERY_MOVE = WordMoves(), WordMoves(_GUESSES)
_LONGEST = 24
"""No word of the list is longer."""


class Hangman(Game[State, Move, View], frozen=True):
    """One player sets a word. The other must find its letters before too many guesses miss."""

    name: ClassVar[str] = "hangman"

    lives: Annotated[int, Meta(ge=1, le=MOST_LIVES, description="Misses that lose the game.")] = 8

    def start(self, seats: int, rng: Random) -> State:
        return State("", "", "")

    def status(self, state: State) -> Turn | Over:
        if not state.word:
            return _SETTING
        if state.pattern == state.word:
            return Over(-1, 1)
        return _GUESSING if len(state.misses) < self.lives else Over(1, -1)

    def legal(self, state: State, seat: int) -> Sequence[Move]:
        if seat == SETTER:
            return _WORDS
        tried = state.pattern + state.misses
        return [guess for guess in _GUESSES if guess.letter not in tried]

    def why_not(self, state: State, seat: int, move: Move) -> str | None:
        if isinstance(move, Word):
            if seat != SETTER:
                return 'you guess one letter at a time; send a move of type "guess"'
            if len(move.word) < SHORTEST:
                return f"{move.word} is too short; a word has at least {SHORTEST} letters"
            if not is_listed(move.word):
                return f"{move.word} is not in the word list; choose another word"
        elif seat == SETTER:
            return 'you are the setter; send a move of type "word"'
        elif move.letter in state.pattern + state.misses:
            return f"{move.letter} has been guessed already; choose another letter"
        return None

    def play(self, state: State, seat: int, move: Move, rng: Random) -> State:
        if isinstance(move, Word):
            return State(move.word, BLANK * len(move.word), "")
        if move.letter in state.word:
            return State(state.word, found(state.word, state.pattern, move.letter), state.misses)
        return State(state.word, state.pattern, state.misses + move.letter)

    def view(self, state: State, seat: int | None) -> View:
        is_shown = seat == SETTER or isinstance(self.status(state), Over)
        word = state.word if state.word and is_shown else None
        return View(state.pattern, state.misses, self.lives - len(state.misses), word)

    def reveal(self, state: State) -> View:
        return self.view(state, SETTER)

    def is_secret(self, move: Move) -> bool:
        return isinstance(move, Word)

    def imagine(self, view: View, seat: int, rng: Random) -> State:
        word = view.word or _word_that_fits(view.pattern, view.misses, rng)
        return State(word, view.pattern, view.misses)

    def disguise(self, state: State, seat: int, rng: Random) -> State:
        if seat == SETTER:
            return state
        return State(_word_that_fits(state.pattern, state.misses, rng), state.pattern, state.misses)

    def seat_roles(self, seats: int) -> tuple[str, ...]:
        return "setter", "guesser"

    def payoff_range(self, seats: int) -> tuple[float, float]:
        return -1, 1

    def actions(self, seats: int) -> Sequence[Move]:
        return _EVERY_MOVE

    def observation(self, view: View, seat: int) -> list[list[float]]:
        """A column a letter and one for `_`; a row a place, one for misses and one for lives."""
        places = [*view.pattern, *[""] * (_LONGEST - len(view.pattern)), view.misses]
        rows = [[float(each in place) for each in ascii_lowercase + BLANK] for place in places]
        return [*rows, [view.lives / MOST_LIVES] * len(rows[0])]

    def name_move(self, view: View, seat: int, move: Move) -> str:
        return f"sets {move.word.upper()}" if isinstance(move, Word) else move.letter.upper()

    def board(self, view: View, seat: int | None, names: Sequence[str]) -> Board:
        return draw(view, seat, names)

    def bots(self) -> Mapping[str, Strategy[View, Move]]:
        return {"novice": novice, "solver": solver}

    rules = rules_page_of(__package__)

    @classmethod
    def files(cls) -> Mapping[str, str]:
        return Downloads()


def _word_that_fits(pattern: str, misses: str, rng: Random) -> str:
    if not pattern:
        return ""
    index = words_of(len(pattern))
    return index.choice(index.fitting(pattern, misses), rng)
