"""Dots and Boxes: draw lines, and close more boxes than anyone else."""

from pencilpit import hookimpl
from pencilpit_games.dots_and_boxes.rules import DotsAndBoxes

GIVES_WAY = True


@hookimpl
def register_games() -> list[type[DotsAndBoxes]]:
    return [DotsAndBoxes]
