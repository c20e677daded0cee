"""The plugin interface: all that a game needs. `sim`, `envs` and `testing` are public too."""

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
from pencilpit.game.searcher import Budget, Searcher

__all__ = [
    "Board",
    "Budget",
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
    "Searcher",
    "Strategy",
    "Table",
    "Text",
    "Turn",
    "hookimpl",
]
