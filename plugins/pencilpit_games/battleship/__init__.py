"""Battleship: hide a fleet, and sink the other one first."""

from pencilpit import hookimpl
from pencilpit_games.battleship.rules import Battleship

GIVES_WAY = True


@hookimpl
def register_games() -> list[type[Battleship]]:
    return [Battleship]
