from inspect import cleandoc
from random import Random

import msgspec
import pytest

from pencilpit import Buttons, Cell, Dot, Drawing, Grid, Line, Polygon, Table, Text, Turn
from pencilpit.game.discovery import discover
from pencilpit.game.extras import board_of, seat_names
from pencilpit_client.board_text import board_text


def drawn(*parts, width=100):
    return board_text(msgspec.json.decode(msgspec.json.encode(parts)), width)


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


def test_boxes_keep_their_places_whatever_the_drawings_units():
    dots = [Dot(x, y) for x in (10, 30, 50, 70, 90) for y in (5, 25)]
    box = Polygon([(30, 5), (50, 5), (50, 25), (30, 25)], "B", seat=1)
    lines = [Line(30, 5, 50, 5), Line(50, 5, 50, 25)]
    top, middle, bottom = drawn(Drawing(200, 100, lines, dots, [box])).splitlines()
    assert (top, middle) == ("+     +-----+     +     +", "         B  |")
    assert bottom == top.replace("-", " ")


def test_hexagons_lie_on_their_lattice_beside_their_coordinates():
    def centre(row, column):
        return 1.732 * (column + row / 2 + 2), 1.5 * (row + 2)

    def hexagon(row, column):
        (x, y), seat = centre(row, column), {(0, 1): 0, (2, 0): 1}.get((row, column))
        around = [(0, -1), (0.866, -0.5), (0.866, 0.5), (0, 1), (-0.866, 0.5), (-0.866, -0.5)]
        return Polygon([(x + a, y + b) for a, b in around], seat=seat)

    labels = [Dot(*centre(-1, n), "abc"[n]) for n in range(3)]
    labels += [Dot(*centre(n, -1), str(n + 1)) for n in range(3)]
    hexagons = [hexagon(row, column) for row in range(3) for column in range(3)]
    assert drawn(Drawing(11, 7, [Line(2, 2, 8, 2, seat=0)], labels, hexagons)).splitlines() == [
        " a b c",
        "1 . X .",
        " 2 . . .",
        "  3 O . .",
    ]


def test_a_curve_passes_through_its_points_and_a_long_line_tells_its_seat():
    curve = Line(0, 0, 2, 0, seat=1, through=[(0, 1), (2, 1)])
    assert drawn(Drawing(4, 1, [curve])) == cleandoc("""
        |       |
        |       |
        ----o---|
    """)


def test_titled_grids_stand_side_by_side_where_they_fit():
    grids = [Grid([[Cell(), Cell("x")]], title=title) for title in ("Theirs", "Yours")]
    assert drawn(*grids) == "Theirs    Yours\n. x       . x"
    assert drawn(*grids, width=10) == "Theirs\n. x\n\nYours\n. x"


def test_blocks_are_ruled_off_and_a_wash_tells_its_seat():
    rows = [[Cell(wash=1), Cell(), Cell(), Cell()]] * 3
    assert drawn(Grid(rows, list("abcd"), list("123"), block=2)) == cleandoc("""
        1 o . | . .
        2 o . | . .
          ----+----
        3 o . | . .
          a b   c d
    """)


def test_monospaced_text_keeps_its_spaces_and_lines():
    assert drawn(Text(" o\n/|\\", monospaced=True)) == " o\n/|\\"


def test_text_stays_text():
    text = "[bold]\x1b[2J:smile:"
    parts = [Text(text), Table([text], [[text]], text), Grid([[Cell(text)]], [text], [text])]
    assert drawn(*parts).count("[bold]\ufffd[2J:smile:") == 7


def test_parts_that_cannot_be_shown_are_left_out():
    assert drawn(Buttons([]), {"type": "hologram"}, Text("left")) == "left"


@pytest.mark.parametrize("plugin", discover().games.values(), ids=lambda plugin: plugin.name)
def test_each_move_of_a_game_changes_its_drawing(plugin):
    game, rng = plugin.default, Random(1)
    names = seat_names([None] * plugin.main_seats)
    state, pictures = game.start(len(names), rng), set()
    for _ in range(3):
        status = game.status(state)
        assert isinstance(status, Turn)
        seat = status.seats[0]
        state = game.play(state, seat, game.sample(state, seat, rng), rng)
        pictures.add(drawn(*board_of(game, game.view(state, seat), seat, names, (), rng)))
    assert len(pictures) == 3


def test_a_seats_text_is_told_from_anothers_and_from_nobodys_without_colour():
    cells = [Cell("5", seat=0), Cell("5", seat=1), Cell("5"), Cell("X", seat=0)]
    assert drawn(Grid([cells])) == "[5] (5)  5   X"
