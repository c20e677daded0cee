"""Mastermind: code-breaking with four pegs of six colours, which may repeat."""

from collections.abc import Sequence
from importlib.resources import files
from typing import Annotated, ClassVar

from msgspec import Meta, Struct
from msgspec.structs import force_setattr

from pencilpit import Board, Button, Buttons, Cell, Colour, Strategy
from pencilpit_games.code_breaking.book import Book
from pencilpit_games.code_breaking.bots import house_bots
from pencilpit_games.code_breaking.codes import Codes
from pencilpit_games.code_breaking.rules import CodeBreaking, Guesses, Phase, Secrets
from pencilpit_games.code_breaking.sheet import SEATS, code_field, sheets
from pencilpit_games.rules_pages import rules_page_of

_COLOURS: dict[str, Colour] = {
    "R": "red",
    "O": "orange",
    "Y": "yellow",
    "G": "green",
    "B": "blue",
    "P": "purple",
}
_CODES = Codes("".join(_COLOURS), 4, repeats=True)
_BOOK = Book(_CODES, files(__package__) / "book.txt")


class _Move(Struct, frozen=True, gc=False):
    code: Annotated[
        str,
        Meta(
            pattern="^[ROYGBProygbp]{4}$",
            description="A code is four letters, each one of R (red), O (orange), Y (yellow), "
            "G (green), B (blue) and P (purple), in either case.",
            examples=["RGGB", "GGGR"],
        ),
    ]

    def __post_init__(self) -> None:
        force_setattr(self, "code", self.code.upper())


class Secret(_Move, frozen=True, tag="secret"):
    """Choose the code that your opponent must break. It is each seat's first move."""


class Guess(_Move, frozen=True, tag="guess"):
    """Guess your opponent's secret."""


class Answer(Struct, frozen=True, gc=False):
    """A guess, and how near it came."""

    code: str
    black: Annotated[int, Meta(description="Pegs of the right colour in the right place.")]
    white: Annotated[int, Meta(description="Further pegs that would be right in another place.")]


class View(Struct, frozen=True, gc=False):
    """Every guess and answer, and the secrets that the viewer may know."""

    phase: Phase
    secrets: Secrets
    guesses: Guesses[Answer]


class Mastermind(CodeBreaking[Secret | Guess, View], frozen=True):
    """Break your opponent's code of coloured pegs before they break yours."""

    name: ClassVar[str] = "mastermind"
    secret_type = Secret
    guess_type = Guess
    answer_type = Answer
    view_type = View

    def codes(self) -> Codes:
        return _CODES

    def name_move(self, view: View, seat: int, move: Secret | Guess) -> str:
        return f"{'hide' if isinstance(move, Secret) else 'guess'} {move.code}"

    def board(self, view: View, seat: int | None, names: Sequence[str] = SEATS) -> Board:
        keys = [Button(letter, types=letter, colour=colour) for letter, colour in _COLOURS.items()]
        return [
            *sheets(view, seat, names, ("Black", "White"), draw=_pegs),
            Buttons(keys),
            code_field(view, example="RGGB", hint="four of R, O, Y, G, B and P"),
        ]

    def bots(self) -> dict[str, Strategy[View, Secret | Guess]]:
        return house_bots(self, _BOOK)

    rules = rules_page_of(__package__)


def _pegs(code: str) -> list[Cell]:
    return [Cell(peg, label=_COLOURS[peg], shape="disc", colour=_COLOURS[peg]) for peg in code]
