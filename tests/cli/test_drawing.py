import io
from inspect import cleandoc
from random import Random

import msgspec
import pytest
from rich.console import Console

from pencilpit import Buttons, Cell, Dot, Drawing, Grid, Line, Table, Text, Turn
from pencilpit.cli.output.drawing import draw
from pencilpit.game.discovery import discover


def drawn(*parts):
    console = Console(file=io.StringIO(), width=100)
    console.print(draw(msgspec.json.decode(msgspec.json.encode(parts))))
    return "\n".join(line.rstrip() for line in console.file.getvalue().splitlines())


def test_a_grid_tells_seats_holes_and_badges_apart_without_colour():
    top = [Cell("A", seat=1, shape="disc"), Cell(ground="hole"), Cell(seat=1, shape="disc")]
    bottom = [Cell(), Cell("B", seat=0, shape="disc", badge="R"), Cell(seat=0, shape="disc")]
    assert drawn(Grid([top, bottom], ["a", "b", "c"], ["2", "1"])) == cleandoc("""
        2 (A)   o    O
        1  .   [B]R  X
           a    b    c
    """)


def test_a_drawing_shows_the_lines_that_have_been_drawn():
    lines = [Line(0, 0, 1, 0), Line(0, 0, 0, 1), Line(0, 1, 1, 1, move="not yet")]
    assert drawn(Drawing(1, 1, lines, [Dot(x, y) for x in (0, 1) for y in (0, 1)])) == cleandoc("""
        +---+
        |
        +   +
    """)


def test_text_stays_text():
    text = "[bold]\x1b[2J:smile:"
    parts = [Text(text), Table([text], [[text]], text), Grid([[Cell(text)]], [text], [text])]
    assert drawn(*parts).count("[bold]\ufffd[2J:smile:") == 7


def test_parts_that_cannot_be_shown_are_left_out():
    assert drawn(Buttons([]), {"type": "hologram"}, Text("left")) == "left"


@pytest.mark.parametrize("plugin", discover().games.values(), ids=lambda plugin: plugin.name)
def test_each_move_of_a_game_changes_its_drawing(plugin):
    game, rng = plugin.default, Random(1)
    state, pictures = game.start(2, rng), set()
    for _ in range(3):
        status = game.status(state)
        assert isinstance(status, Turn)
        seat = status.seats[0]
        state = game.play(state, seat, game.sample(state, seat, rng), rng)
        pictures.add(drawn(*game.board(game.view(state, seat), seat)))
    assert len(pictures) == 3
