"""The house bots of a code-breaking game. Each hides a random secret."""

from collections.abc import Callable, Sequence
from functools import partial
from math import log
from random import Random
from typing import Any, TypeAlias

from pencilpit import Strategy
from pencilpit_games.code_breaking.book import Book
from pencilpit_games.code_breaking.codes import Clue, Codes
from pencilpit_games.code_breaking.rules import CodeBreaking, Move, View, clues_of

Guesser: TypeAlias = Callable[[Codes, Sequence[Clue], Random], str]

_GUESSES_COMPARED = 30


def house_bots(game: CodeBreaking[Move, View], book: Book) -> dict[str, Strategy[View, Move]]:
    return {
        "consistent": partial(_play, game, any_that_fits),
        "solver": partial(_play, game, partial(by_the_book, book)),
    }


def _play(game: CodeBreaking[Any, Any], guesser: Guesser, view: Any, seat: int, rng: Random) -> Any:
    codes = game.codes()
    if view.phase == "hiding":
        return game.secret_type(codes.code(rng.randrange(codes.count)))
    return game.guess_type(guesser(codes, clues_of(view, seat), rng))


def any_that_fits(codes: Codes, clues: Sequence[Clue], rng: Random) -> str:
    return codes.choice(codes.fitting(clues), rng)


def by_the_book(book: Book, codes: Codes, clues: Sequence[Clue], rng: Random) -> str:
    guess = book.guess(clues, rng) if book.codes is codes else None
    return guess or _most_telling(codes, clues, rng)


def _most_telling(codes: Codes, clues: Sequence[Clue], rng: Random) -> str:
    """Of some codes that could be the secret, the one whose answer leaves the least doubt."""
    secrets = codes.fitting(clues)

    def doubt(guess: str) -> float:
        sizes = sorted(group.bit_count() for group in codes.split(secrets, guess).values())
        return sum(size * log(size) for size in sizes)

    if secrets.bit_count() > _GUESSES_COMPARED:
        guesses = [codes.choice(secrets, rng) for _ in range(_GUESSES_COMPARED)]
    else:
        guesses = list(codes.members(secrets))
        rng.shuffle(guesses)
    return min(guesses, key=doubt)
