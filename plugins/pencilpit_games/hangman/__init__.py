"""Hangman: one seat sets a word, and the other guesses its letters."""

from pencilpit import hookimpl
from pencilpit_games.hangman.rules import Hangman

GIVES_WAY = True


@hookimpl
def register_games() -> list[type[Hangman]]:
    return [Hangman]
