import subprocess
import sys
from random import Random

import pytest

from pencilpit import Budget, Over, Turn
from pencilpit.game.plugin import Plugin
from pencilpit_games.gomoku.master.geometry import Geometry, each
from pencilpit_games.gomoku.master.shapes import Goban
from pencilpit_games.gomoku.master.threats import Prover
from pencilpit_games.gomoku.position import Place, Position, places
from pencilpit_games.gomoku.rules import Gomoku

BY_FOURS = """
    ...........
    .OXXX......
    ...........
    .....X.....
    .....X.....
    .....X.X...
    .....O..X..
    .........O.
    ...........
    OO........O
    O........OO
"""
BY_THREES = """
    O.......O
    .........
    ..XX.....
    ....X....
    ....X....
    .........
    .........
    .........
    O.......O
"""


def drawn(diagram, seat=0):
    rows = diagram.split()
    rows += ["." * len(rows[0])] * (len(rows[0]) - len(rows))
    return Position(tuple(rows), seat, None, None)


def master(game, seconds=0.1):
    search = game.bots()["master"].search
    return lambda view, seat, rng: search(view, seat, rng, Budget(seconds))


def proof(state, seat, threes, exactly_five=False):
    goban = Goban(Geometry(len(state.rows), exactly_five), Budget(10))
    return Prover(goban).win(goban.read(state, seat), threes)


def finish(game, state, bots, seed=0):
    rng = Random(seed)
    while isinstance(status := game.status(state), Turn):
        move = bots[seat := status.seats[0]](state, seat, rng)
        assert game.why_not(state, seat, move) is None
        state = game.play(state, seat, move, rng)
    return state


def test_it_joins_the_house_without_moving_the_anchor():
    plugin = Plugin(Gomoku)
    assert "house-master" in plugin.bots
    assert plugin.anchor == "house-builder"


def test_no_search_is_imported_until_a_master_plays():
    script = (
        "import sys; from pencilpit.game.discovery import built_in_game;"
        "built_in_game('gomoku').default.bots(), built_in_game('pitfall').default.bots();"
        "print([name for name in sys.modules if '.master.' in name])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


@pytest.mark.parametrize(
    ("diagram", "exactly_five", "move"),
    [
        ("OXXXX.. ....... XOOOO..", False, Place(0, 5)),
        ("XOOOO.. ....... ..XXX..", False, Place(0, 5)),
        ("XXX.XX. ....... XOOOO..", False, Place(0, 3)),
        ("XXX.XX. ....... XOOOO..", True, Place(2, 5)),
        ("X.X.X.X ....... ..OOO..", False, Place(0, 3)),
    ],
    ids=["wins", "blocks", "makes six", "knows that six do not win", "two fours in one line"],
)
def test_it_sees_fives(diagram, exactly_five, move):
    assert master(Gomoku(7, exactly_five))(drawn(diagram), 0, Random(0)) == move


@pytest.mark.parametrize(("size", "exactly_five"), [(5, False), (8, False), (8, True)])
def test_its_fives_and_fours_are_those_of_the_rules(size, exactly_five):
    game, rng, seen = Gomoku(size, exactly_five), Random(size), 0

    def fives(state, seat):
        return {m for m in game.legal(state, seat) if game.play(state, seat, m, rng).winner == seat}

    goban = Goban(Geometry(size, exactly_five), Budget(10))
    for _ in range(4):
        state = game.start(2, rng)
        node = goban.read(state, 0)
        while isinstance(game.status(state), Turn):
            seat = node.seat
            assert {places(size)[s] for s in each(node.own.five)} == fives(state, seat)
            if not node.own.five:
                for square in each(node.own.four):
                    after = game.play(state, seat, places(size)[square], rng)
                    assert len(fives(after, seat)) > (node.own.open_four >> square & 1)
                    seen += 1
            move = game.sample(state, seat, rng)
            state = game.play(state, seat, move, rng)
            node = goban.place(node, move.row * size + move.column)
            assert node == goban.read(state, 1 - seat)
    assert seen


def test_it_wins_by_fours_although_the_other_has_an_open_three():
    state = drawn(BY_FOURS.replace("...........\n    OO", "...OOO.....\n    OO"))
    game = Gomoku(11)
    assert proof(state, 0, threes=0) is not None
    assert finish(game, state, [master(game)] * 2).winner == 0


def test_it_wins_by_threes_against_every_answer():
    game, state = Gomoku(9), drawn(BY_THREES)
    assert proof(state, 0, threes=0) is None
    state = game.play(state, 0, master(game)(state, 0, Random(0)), None)
    for answer in game.legal(state, 1):
        assert proof(game.play(state, 1, answer, None), 0, threes=3) is not None


def test_a_win_by_threes_is_no_win_where_the_other_answers_with_fours():
    assert proof(drawn(BY_THREES), 0, threes=1) is not None
    rows = BY_THREES.split()
    rows[5:] = [".......O.", ".......O.", ".......O.", "...XOOO.."]
    assert proof(drawn(" ".join(rows)), 0, threes=1) is None


@pytest.mark.parametrize(
    ("diagram", "threes"), [(BY_FOURS, 0), (BY_THREES, 2)], ids=["fours", "threes"]
)
def test_it_defends_before_a_forced_win_begins(diagram, threes):
    state = drawn(diagram, seat=1)
    game = Gomoku(len(state.rows))
    assert proof(state, 0, threes) is not None
    after = game.play(state, 1, master(game)(state, 1, Random(0)), None)
    assert proof(after, 0, threes) is None


@pytest.mark.parametrize("exactly_five", [False, True])
@pytest.mark.parametrize("size", [5, 6, 20])
def test_it_plays_any_board_to_the_end_with_little_budget_or_none(size, exactly_five):
    game = Gomoku(size, exactly_five)
    end = finish(game, game.start(2, None), [master(game, 0), master(game, 0.002)])
    assert isinstance(game.status(end), Over)


def test_it_beats_the_builder_from_both_seats():
    game = Gomoku()
    bots = [master(game, 0.03), game.bots()["builder"]]
    assert finish(game, game.start(2, None), bots).winner == 0
    assert finish(game, game.start(2, None), bots[::-1]).winner == 1
