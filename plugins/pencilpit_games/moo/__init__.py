"""Moo: Bulls & Cows for one."""

from pencilpit import hookimpl
from pencilpit_games.moo.rules import Moo

GIVES_WAY = True


@hookimpl
def register_games() -> list[type[Moo]]:
    return [Moo]
