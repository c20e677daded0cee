"""Hex: join your two sides of the board."""

from pencilpit import hookimpl
from pencilpit_games.hex.rules import Hex

GIVES_WAY = True


@hookimpl
def register_games() -> list[type[Hex]]:
    return [Hex]
