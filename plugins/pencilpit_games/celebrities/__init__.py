"""Celebrities: get your team to say the name that you drew from the hat."""

from pencilpit import hookimpl
from pencilpit_games.celebrities.rules import Celebrities

GIVES_WAY = True


@hookimpl
def register_games() -> list[type[Celebrities]]:
    return [Celebrities]
