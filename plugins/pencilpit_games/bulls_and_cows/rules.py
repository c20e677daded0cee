"""Bulls & Cows: code-breaking with digits that all differ."""

from collections.abc import Sequence
from importlib.resources import files
from string import digits as all_digits
from typing import Annotated, ClassVar, TypeAlias

from msgspec import Meta, Struct

from pencilpit import Board, Strategy
from pencilpit_games.code_breaking.book import Book
from pencilpit_games.code_breaking.bots import house_bots
from pencilpit_games.code_breaking.codes import Codes
from pencilpit_games.code_breaking.rules import CodeBreaking, Guesses, Phase, Secrets
from pencilpit_games.code_breaking.sheet import SEATS, code_field, sheets
from pencilpit_games.rules_pages import rules_page_of

_IN_WORDS = {3: "three", 4: "four", 5: "five", 6: "six"}
_CODES = {length: Codes(all_digits, length, repeats=False) for length in _IN_WORDS}
_BOOK = Book(_CODES[4], files(__package__) / "book.txt")

Code: TypeAlias = Annotated[
    str,
    Meta(
        pattern="^[0-9]+$",
        max_length=16,
        description="A code is a string of different digits from 0 to 9, four unless the "
        "`digits` option says otherwise.",
        examples=["8045", "0865"],
    ),
]


class Secret(Struct, frozen=True, gc=False, tag="secret"):
    """Choose the code that your opponent must find. It is each seat's first move."""

    code: Code


class Guess(Struct, frozen=True, gc=False, tag="guess"):
    """Guess your opponent's secret."""

    code: Code


class Answer(Struct, frozen=True, gc=False):
    """A guess, and how near it came."""

    code: str
    bulls: Annotated[int, Meta(description="Digits that stand where the secret has them.")]
    cows: Annotated[int, Meta(description="Digits that the secret has in another place.")]


class View(Struct, frozen=True, gc=False):
    """Every guess and answer, and the secrets that the viewer may know."""

    phase: Phase
    secrets: Secrets
    guesses: Guesses[Answer]


class BullsAndCows(CodeBreaking[Secret | Guess, View], frozen=True):
    """Find your opponent's secret number before they find yours."""

    name: ClassVar[str] = "bulls-and-cows"
    title: ClassVar[str] = "Bulls & Cows"
    secret_type = Secret
    guess_type = Guess
    answer_type = Answer
    view_type = View

    digits: Annotated[int, Meta(ge=3, le=6, description="The length of a code.")] = 4

    def codes(self) -> Codes:
        return _CODES[self.digits]

    def why_not_code(self, code: str) -> str | None:
        if len(code) != self.digits:
            fault = "short" if len(code) < self.digits else "long"
            return f"{code} is too {fault}; a code has {_IN_WORDS[self.digits]} digits"
        if len(set(code)) != self.digits:
            repeated = next(digit for digit in code if code.count(digit) > 1)
            return f"{code} repeats the digit {repeated}; all {_IN_WORDS[self.digits]} must differ"
        return None

    def name_move(self, view: View, seat: int, move: Secret | Guess) -> str:
        return f"{'hide' if isinstance(move, Secret) else 'guess'} {move.code}"

    def board(self, view: View, seat: int | None, names: Sequence[str] = SEATS) -> Board:
        hint = f"{_IN_WORDS[self.digits]} different digits"
        return [
            *sheets(view, seat, names, ("Bulls", "Cows"), draw=str),
            code_field(view, example=all_digits[1 : self.digits + 1], hint=hint),
        ]

    def bots(self) -> dict[str, Strategy[View, Secret | Guess]]:
        return house_bots(self, _BOOK)

    rules = rules_page_of(__package__)
