"""Hangman's moves, state and view."""

from typing import Annotated, TypeAlias

from msgspec import Meta, Struct
from msgspec.structs import force_setattr

SETTER, GUESSER = 0, 1
BLANK = "_"
MOST_LIVES = 10


class Word(Struct, frozen=True, gc=False, tag="word"):
    """The setter's one move: choose a word from the list."""

    word: Annotated[
        str,
        Meta(
            pattern="^ *[A-Za-z]+ *$",
            max_length=40,
            description="A word is letters from a to z, in either case.",
            examples=["pencil"],
        ),
    ]

    def __post_init__(self) -> None:
        force_setattr(self, "word", self.word.strip().lower())


class Guess(Struct, frozen=True, gc=False, tag="guess"):
    """Guess a letter that you have not tried."""

    letter: Annotated[
        str,
        Meta(
            pattern="^[A-Za-z]$",
            max_length=1,
            description="A guess is one letter from a to z, in either case.",
            examples=["e"],
        ),
    ]

    def __post_init__(self) -> None:
        force_setattr(self, "letter", self.letter.lower())


Move: TypeAlias = Word | Guess


class State(Struct, frozen=True, array_like=True, gc=False):
    word: str
    """Empty until it is set."""
    pattern: str
    misses: str


class View(Struct, frozen=True, gc=False):
    """The word as far as it is found, and the letters that missed."""

    pattern: Annotated[
        str, Meta(description="With `_` for each letter not yet found. Empty until a word is set.")
    ]
    misses: Annotated[str, Meta(description="The letters that are not in it, oldest first.")]
    lives: Annotated[int, Meta(description="How many more misses lose the game.")]
    word: Annotated[str | None, Meta(description="Only the setter sees it before the end.")]


def found(word: str, pattern: str, letter: str) -> str:
    """The pattern once a letter is filled in."""
    return "".join(own if own == letter else old for own, old in zip(word, pattern, strict=True))
