"""The moves, state and view of Celebrities."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct
from msgspec.structs import force_setattr

from pencilpit_games.celebrities.figures import figure_called
from pencilpit_games.celebrities.text import tidy

TURNS_EACH = 2
"""A round ends after every seat has been the giver this often, if the hat is not empty before."""
LONGEST_NAME = 60
LONGEST_CLUE = 200
LONGEST_WORD = 30

_Name: TypeAlias = Annotated[
    str,
    Meta(
        max_length=LONGEST_NAME,
        description="Case, accents, spacing and punctuation do not matter in a name.",
        examples=["Marie Curie"],
    ),
]


def _usual_spelling(name: str) -> str:
    return figure.name if (figure := figure_called(name)) else tidy(name)


class Write(Struct, frozen=True, gc=False, tag="write"):
    """Put one name in the hat."""

    name: _Name

    def __post_init__(self) -> None:
        force_setattr(self, "name", _usual_spelling(self.name))


class Clue(Struct, frozen=True, gc=False, tag="clue"):
    """Describe the name that you drew, without any part of it. In round two, use one word."""

    text: Annotated[str, Meta(max_length=LONGEST_CLUE, examples=["She discovered radium"])]

    def __post_init__(self) -> None:
        force_setattr(self, "text", tidy(self.text))


class Pass(Struct, frozen=True, gc=False, tag="pass"):
    """Put the name back and draw another. It costs a clue."""


class Guess(Struct, frozen=True, gc=False, tag="guess"):
    """Answer your teammate's clue."""

    name: _Name

    def __post_init__(self) -> None:
        force_setattr(self, "name", _usual_spelling(self.name))


Move: TypeAlias = Write | Clue | Pass | Guess
Phase: TypeAlias = Literal["writing", "clueing", "guessing", "over"]
Outcome: TypeAlias = Literal["open", "guessed", "passed", "missed"]


class Reply(Struct, frozen=True, gc=False):
    """One seat's guess."""

    seat: int
    name: str


class Exchange(Struct, frozen=True, gc=False):
    """A clue, and what was guessed from it."""

    clue: str
    guesses: Annotated[
        tuple[Reply, ...], Meta(description="Empty until all the giver's teammates have guessed.")
    ]


class Slip(Struct, frozen=True, gc=False):
    """A name that was drawn from the hat, and all that was said of it."""

    round: int
    giver: int
    name: Annotated[str | None, Meta(description="Only its giver sees it, unless it is guessed.")]
    exchanges: tuple[Exchange, ...]
    outcome: Annotated[
        Outcome, Meta(description="`open` while in hand, and `missed` if the clues ran out.")
    ]


class State(Struct, frozen=True, gc=False):
    phase: Phase
    written: tuple[tuple[str, ...], ...]
    slips: tuple[Slip, ...]
    pending: tuple[Reply, ...]
    """Guesses that wait for another teammate's."""
    turn: int
    clues_left: int


class View(Struct, frozen=True, gc=False):
    """All that has been said, and the names that the viewer may know."""

    phase: Annotated[Phase, Meta(description="What kind of move is awaited.")]
    round: Annotated[int, Meta(description="1 or 2.")]
    turn: Annotated[int, Meta(description="Which giver's turn of the round it is, from 1.")]
    clues_left: Annotated[int, Meta(description="In this turn.")]
    to_move: Annotated[tuple[int, ...], Meta(description="The seats whose moves are awaited.")]
    scores: Annotated[
        tuple[int, int], Meta(description="Team 0 has the even seats, and team 1 the odd.")
    ]
    hat: Annotated[int, Meta(description="Names yet to be guessed in this round.")]
    written: Annotated[
        tuple[tuple[str, ...] | None, ...],
        Meta(description="By seat. Until the game is over, you see your own and no other."),
    ]
    slips: Annotated[
        tuple[Slip, ...], Meta(description="Every draw, oldest first. The last is in play.")
    ]
