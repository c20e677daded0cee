"""The rules of Moo."""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from importlib.resources import files
from itertools import starmap
from random import Random
from string import digits as all_digits
from typing import Annotated, ClassVar

from msgspec import Meta, Struct
from msgspec.structs import astuple

from pencilpit import Board, Field, Game, Over, Strategy, Table, Text, Turn
from pencilpit_games.bulls_and_cows.rules import Answer, BullsAndCows, Code
from pencilpit_games.code_breaking.book import Book
from pencilpit_games.code_breaking.bots import Guesser, any_that_fits, by_the_book
from pencilpit_games.code_breaking.codes import Clue, Codes, score
from pencilpit_games.code_breaking.rules import clue_rows, code_moves
from pencilpit_games.rules_pages import rules_page_of

_TO_MOVE = Turn(0)
_BOOK = Book(BullsAndCows().codes(), files("pencilpit_games.bulls_and_cows") / "book.txt")


class Guess(Struct, frozen=True, gc=False, tag="guess"):
    """Guess the secret."""

    code: Code


class State(Struct, frozen=True, array_like=True, gc=False):
    secret: str
    clues: tuple[Clue, ...]


class View(Struct, frozen=True, gc=False):
    """Every guess and its answer."""

    guesses: Annotated[tuple[Answer, ...], Meta(description="Oldest first.")]
    secret: Annotated[str | None, Meta(description="Null until the game is over.")]


class Moo(Game[State, Guess, View], frozen=True):
    """Find a random secret number in as few guesses as you can."""

    name: ClassVar[str] = "moo"
    seats: ClassVar[tuple[int, ...]] = (1,)

    digits: Annotated[int, Meta(ge=3, le=6, description="The length of a code.")] = 4
    max_guesses: Annotated[int, Meta(ge=1, le=100, description="The guesses that you get.")] = 20

    def codes(self) -> Codes:
        return _for_two(self.digits).codes()

    def start(self, seats: int, rng: Random) -> State:
        return State("".join(rng.sample(all_digits, self.digits)), ())

    def status(self, state: State) -> Turn | Over:
        if state.clues and state.clues[-1][0] == state.secret:
            return Over(-len(state.clues))
        return _TO_MOVE if len(state.clues) < self.max_guesses else self.forfeit(state, 0)

    def legal(self, state: State, seat: int) -> Sequence[Guess]:
        return code_moves(self.codes(), Guess)

    def why_not(self, state: State, seat: int, move: Guess) -> str | None:
        return _for_two(self.digits).why_not_code(move.code)

    def play(self, state: State, seat: int, move: Guess, rng: Random) -> State:
        return State(state.secret, (*state.clues, score(state.secret, move.code)))

    def view(self, state: State, seat: int | None) -> View:
        secret = None if self.status(state) is _TO_MOVE else state.secret
        return View(tuple(starmap(Answer, state.clues)), secret)

    def reveal(self, state: State) -> View:
        return View(tuple(starmap(Answer, state.clues)), state.secret)

    def is_secret(self, move: Guess) -> bool:
        return False

    def imagine(self, view: View, seat: int, rng: Random) -> State:
        clues = _clues(view)
        return State(any_that_fits(self.codes(), clues, rng), clues)

    def disguise(self, state: State, seat: int, rng: Random) -> State:
        return State(any_that_fits(self.codes(), state.clues, rng), state.clues)

    def forfeit(self, state: State, seat: int) -> Over:
        return Over(-self.max_guesses - 1)

    def payoff_range(self, seats: int) -> tuple[float, float]:
        return -self.max_guesses - 1, -1

    def actions(self, seats: int) -> Sequence[Guess]:
        return code_moves(self.codes(), Guess)

    def observation(self, view: View, seat: int) -> list[list[float]]:
        return clue_rows(self.codes(), _clues(view), self.max_guesses)

    def name_move(self, view: View, seat: int, move: Guess) -> str:
        return move.code

    def board(self, view: View, seat: int | None) -> Board:
        rows = [[str(each) for each in (n, *clue)] for n, clue in enumerate(_clues(view), 1)]
        return [
            Text(view.secret or "?" * self.digits, "large", monospaced=True),
            *([Table(("#", "Guess", "Bulls", "Cows"), rows, seat=0)] if rows else []),
            Text(f"Guesses used: {len(rows)} of {self.max_guesses}.", "small"),
            Field(
                f"Your guess: {self.digits} different digits",
                {"type": "guess", "code": "$0"},
                length=self.digits,
                example=all_digits[1 : self.digits + 1],
                button="Guess",
            ),
        ]

    def bots(self) -> Mapping[str, Strategy[View, Guess]]:
        return {
            "consistent": partial(self._guess, any_that_fits),
            "solver": partial(self._guess, partial(by_the_book, _BOOK)),
        }

    def _guess(self, guesser: Guesser, view: View, seat: int, rng: Random) -> Guess:
        return Guess(guesser(self.codes(), _clues(view), rng))

    rules = rules_page_of(__package__)


@cache
def _for_two(digits: int) -> BullsAndCows:
    return BullsAndCows(digits=digits)


def _clues(view: View) -> tuple[Clue, ...]:
    return tuple(map(astuple, view.guesses))
