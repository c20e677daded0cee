from random import Random

import pytest

from pencilpit import Over, Turn
from pencilpit_games.gomoku.position import Place, Position
from pencilpit_games.gomoku.rules import Gomoku

X_WINS, O_WINS = Over(1, -1), Over(-1, 1)


def drawn(diagram):
    """The position in a diagram, and the square that is marked `*`."""
    rows = diagram.split()
    rows += ["." * len(rows[0])] * (len(rows[0]) - len(rows))
    [star] = [Place(r, row.index("*")) for r, row in enumerate(rows) if "*" in row]
    stones = sum(map(str.isalpha, "".join(rows)))
    return Position(tuple(row.replace("*", ".") for row in rows), stones, None, None), star


def result(diagram, seat=0, **options):
    state, star = drawn(diagram)
    game = Gomoku(size=len(state.rows), **options)
    status = game.status(game.play(state, seat, star, None))
    return status if isinstance(status, Over) else None


def test_the_board_is_15_by_15_and_seat_0_begins():
    game = Gomoku()
    start = game.start(2, None)
    assert (game.status(start), len(game.legal(start, 0))) == (Turn(0), 225)


@pytest.mark.parametrize(
    "diagram",
    [
        ".XX*XX",
        ".....X .....X .....X .....X .....*",
        "...... *..... .X.... ..X... ...X.. ....X.",
        "...... .....X ....X. ...*.. ..X... .X....",
    ],
)
@pytest.mark.parametrize("exactly_five", [False, True])
def test_five_in_a_row_win_in_any_direction(diagram, exactly_five):
    assert result(diagram, exactly_five=exactly_five) == X_WINS
    assert result(diagram.replace("X", "O"), 1, exactly_five=exactly_five) == O_WINS


@pytest.mark.parametrize("diagram", ["XXX*.X", "XXO*XX", "...XX* XX...."])
def test_a_line_does_not_cross_a_gap_a_stone_or_the_edge(diagram):
    assert result(diagram) is None


def test_six_in_a_row_win_unless_it_must_be_exactly_five():
    assert result("XXX*XX") == X_WINS
    assert result("XXX*XX", exactly_five=True) is None


def test_exactly_five_one_way_win_though_the_stone_makes_six_the_other():
    assert result("XXX*XX ...X.. ...X.. ...X.. ...X..", exactly_five=True) == X_WINS


def test_a_full_board_is_a_draw_unless_its_last_stone_wins():
    assert result("XXOOX OOXXO XXOOX OOXXO XXOO*") == Over(0, 0)
    assert result("OOXOX OOXXO XXOOO OOXOO XXXX*") == X_WINS


def fives_through(rows, place):
    """The lengths of the stone's runs, counted square by square."""
    stone = rows[place.row][place.column]
    for down, right in ((0, 1), (1, 0), (1, 1), (1, -1)):
        length = 1
        for sign in (1, -1):
            row, column = place.row + sign * down, place.column + sign * right
            while 0 <= row < len(rows) and 0 <= column < len(rows) and rows[row][column] == stone:
                length, row, column = length + 1, row + sign * down, column + sign * right
        yield length


@pytest.mark.parametrize("exactly_five", [False, True])
@pytest.mark.parametrize("size", [5, 8, 15, 19, 20])
def test_wins_agree_with_a_count_square_by_square(size, exactly_five):
    game, rng = Gomoku(size, exactly_five), Random(size)
    for _ in range(15):
        state = game.start(2, rng)
        while isinstance(status := game.status(state), Turn):
            move = game.sample(state, status.seats[0], rng)
            state = game.play(state, status.seats[0], move, rng)
            runs = list(fives_through(state.rows, move))
            assert (state.winner is not None) == (5 in runs if exactly_five else max(runs) >= 5)


def test_a_refusal_says_what_is_wrong_with_the_square():
    game, (state, _) = Gomoku(size=5), drawn("X*...")
    assert "row 0, column 0 already holds a stone" in game.why_not(state, 1, Place(0, 0))
    assert "off the board; both run from 0 to 4" in game.why_not(state, 1, Place(5, 0))


@pytest.mark.parametrize(
    ("diagram", "exactly_five"),
    [
        ("OXXXX*. ....... XOOOO..", False),
        ("XOOOO*. ....... ..XXX..", False),
        ("XXX.XX. ....... XOOOO*.", True),
    ],
    ids=["wins before it blocks", "blocks before it builds", "knows that six do not win"],
)
def test_the_builder(diagram, exactly_five):
    state, star = drawn(diagram)
    assert Gomoku(7, exactly_five).bots()["builder"](state, 0, Random(0)) == star


def test_the_board_numbers_its_rows_and_columns_as_moves_do():
    game = Gomoku(size=5)
    (grid,) = game.board(game.start(2, Random(0)), 0)
    assert (grid.row_labels[1], grid.column_labels[3]) == ("1", "3")
    assert grid.rows[1][3].move == Place(1, 3)
