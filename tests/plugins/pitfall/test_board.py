from random import Random

import pytest

from pencilpit import Buttons, Field, Grid, Table
from pencilpit_games.pitfall import Pitfall
from pencilpit_games.pitfall.moves import ACCEPT, CALL_GAME, CHALLENGE, PASS, Hide, Step
from tests.plugins.pitfall.diagrams import Position

GAME = Pitfall()
START = GAME.start(2, Random(0))


def board(position, seat):
    return position.game.board(position.view(seat), seat)


def part(parts, kind):
    return next((each for each in parts if isinstance(each, kind)), None)


def cells(parts):
    return {cell.name: cell for row in part(parts, Grid).rows for cell in row}


def buttons(parts):
    row = part(parts, Buttons)
    return {button.text: button.move for button in row.buttons} if row else {}


@pytest.mark.parametrize(("seat", "bottom_left"), [(0, "a1"), (None, "a1"), (1, "i9")])
def test_each_seat_sees_the_board_from_its_own_side(seat, bottom_left):
    grid = part(GAME.board(GAME.view(START, seat), seat), Grid)
    assert grid.rows[-1][0].name == bottom_left
    for rank, row in zip(grid.row_labels, grid.rows, strict=True):
        assert [cell.name for cell in row] == [file + rank for file in grid.column_labels]


def test_every_cell_has_a_label_and_holes_are_drawn():
    drawn = cells(GAME.board(GAME.view(START, None), None))
    assert len(drawn) == 81
    assert all(cell.label for cell in drawn.values())
    assert {name for name, cell in drawn.items() if cell.ground == "hole"} == set(GAME.holes)


def test_marbles_are_hidden_by_clicking_own_pieces_or_typing_a_word():
    parts = GAME.board(GAME.view(START, 1), 1)
    typed = {name: cell.types for name, cell in cells(parts).items() if cell.types}
    assert typed == {f"{letter.lower()}9": letter for letter in "ABCDEFGHI"}
    field = part(parts, Field)
    assert field.move == {"type": "hide", "red": "$1", "green": ["$2", "$3", "$4"]}
    assert GAME.why_not(START, 1, Hide(field.example[0], tuple(field.example[1:]))) is None


def test_a_seat_that_has_hidden_is_not_asked_again():
    state = GAME.play(START, 0, Hide("F", ("A", "C", "E")), Random(0))
    assert part(GAME.board(GAME.view(state, 0), 0), Field) is None


def test_nothing_is_told_by_colour_alone():
    drawn = cells(board(Position("5 A* B+ C~ d* o E").play("E e5"), 0))
    assert [
        (c.text, c.shape, c.badge, c.marks, c.label)
        for c in map(drawn.get, ["a5", "b5", "c5", "d5", "e5"])
    ] == [
        ("A", "disc", "R", (), "your A, red marble"),
        ("B", "disc", "G", (), "your B, green marble"),
        ("C", "disc", "", ("tilted",), "your C, off balance"),
        ("D", "square", "", (), "Seat 1's D"),
        ("E", "disc", "", ("recent", "faded"), "your E, emptied, on a hole"),
    ]


def test_two_clicks_make_each_legal_step_and_only_for_the_seat_to_move():
    position = Position("5 A b .")
    assert {name: c.moves_to for name, c in cells(board(position, 0)).items() if c.moves_to} == {
        "a5": {"a6": Step("A", "a6"), "b5": Step("A", "b5")}
    }
    for seat in (1, None):
        assert not any(cell.moves_to for cell in cells(board(position, seat)).values())


def test_the_buttons_are_the_legal_moves_that_are_not_steps():
    position = Position("9 a b . \n 8 A c d")
    assert buttons(board(position, 0)) == {"Pass": PASS, "Game": CALL_GAME}
    position.play(CALL_GAME)
    assert buttons(board(position, 0)) == {}
    assert buttons(board(position, 1)) == {"Accept": ACCEPT, "Challenge": CHALLENGE}


def test_the_first_line_tells_the_moves_left_the_stakes_and_the_result():
    position = Position("7 A . a")
    assert board(position, 0)[0].text == "You have 2 moves left."
    position.play(CALL_GAME, CHALLENGE, "A a8")
    assert board(position, 1)[0].text.startswith('Seat 0 has 1 move left. Seat 0 called "Game"')
    assert board(position.play("A a9"), None)[0].text == "Seat 0 won a double game."


def test_the_score_sheet_shows_points_and_what_came_across():
    sheet = part(board(Position("8 A* B a").play("A a9"), 1), Table)
    who, points, across = sheet.rows[0]
    assert (who, points, across[0].text, across[0].badge) == ("Seat 0", "10", "A", "R")


@pytest.mark.parametrize(
    ("diagram", "move", "name"),
    [
        ("5 A* . c", Step("A", "b5"), "A to b5"),
        ("5 A* b+ . d", Step("A", "b5"), "A to b5, pushing B"),
        ("5 A B c d .", Step("B", "c5"), "B to c5, pushing C and D"),
        ("8 A* B a", Step("A", "a9"), "A across at a9"),
        ("5 A . c", CALL_GAME, 'call "Game"'),
        ("5 A . c", Hide("F", ("E", "A", "C")), "red under F, green under A, C, E"),
    ],
)
def test_a_move_is_named_by_what_everyone_can_see_it_do(diagram, move, name):
    assert GAME.name_move(Position(diagram).view(None), 0, move) == name


def test_players_go_by_their_names():
    parts = GAME.board(GAME.view(START, 0), 0, ("ada", "Bob"))
    assert [row[0] for row in part(parts, Table).rows] == ["You", "Bob"]
    assert cells(parts)["a9"].label == "Bob's A"
