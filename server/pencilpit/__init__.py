"""The plugin interface: all that a game needs. Other modules are private, except `testing`."""

from pencilpit.game.board import (
    Board,
    Button,
    Buttons,
    Cell,
    Colour,
    Dot,
    Drawing,
    Field,
    Grid,
    Line,
    Polygon,
    Table,
    Text,
)
from pencilpit.game.hook import hookimpl
from pencilpit.game.interface import Game, OpenGame, Over, Strategy, Turn

__all__ = [
    "Board",
    "Button",
    "Buttons",
    "Cell",
    "Colour",
    "Dot",
    "Drawing",
    "Field",
    "Game",
    "Grid",
    "Line",
    "OpenGame",
    "Over",
    "Polygon",
    "Strategy",
    "Table",
    "Text",
    "Turn",
    "hookimpl",
]
