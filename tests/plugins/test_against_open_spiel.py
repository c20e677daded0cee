"""Random matches, in which OpenSpiel must agree on every mover, legal move, position and result."""

import re
from random import Random

import pyspiel
import pytest

from pencilpit import Turn
from pencilpit_games.dots_and_boxes import DotsAndBoxes
from pencilpit_games.hex import Hex
from pencilpit_games.hex.position import Swap
from pencilpit_games.ultimate_tic_tac_toe import UltimateTicTacToe


def in_step(game, reference, matches, their_moves, choose=Random.choice):
    """Each position in both. `their_moves` maps each of their legal moves to its actions."""
    for seed in range(matches):
        rng = Random(seed)
        ours, theirs = game.start(2, rng), reference.new_initial_state()
        while not theirs.is_terminal():
            seat, moves = theirs.current_player(), their_moves(theirs)
            assert game.status(ours) == Turn(seat)
            assert game.legal(ours, seat) == list(moves)
            allowed = [m for m in game.actions(2) if game.why_not(ours, seat, m) is None]
            assert allowed == list(moves)
            move = choose(rng, allowed)
            ours = game.play(ours, seat, move, rng)
            for action in moves[move]:
                theirs.apply_action(action)
            yield ours, theirs


def numbered_alike(game):
    actions = game.actions(2)
    return lambda theirs: {actions[number]: [number] for number in theirs.legal_actions()}


def marks(text):
    return "".join(re.findall("[XO.]", text.upper()))


@pytest.mark.parametrize("swap", [False, True])
@pytest.mark.parametrize(("size", "matches"), [(3, 100), (4, 60), (7, 20), (11, 10), (19, 1)])
def test_hex(size, matches, swap):
    def often_swapping(rng, moves):
        return Swap() if moves[-1] == Swap() and rng.random() < 0.9 else rng.choice(moves)

    game = Hex(size=size, swap=swap)
    reference = pyspiel.load_game("hex", {"num_rows": size, "num_cols": size, "swap": swap})
    for ours, theirs in in_step(game, reference, matches, numbered_alike(game), often_swapping):
        assert "".join(ours.rows) == marks(str(theirs))
        if theirs.is_terminal():
            assert list(game.status(ours).payoffs) == theirs.returns()


@pytest.mark.parametrize(
    ("rows", "columns", "matches"), [(2, 2, 100), (2, 5, 30), (4, 3, 30), (5, 5, 20), (10, 10, 1)]
)
def test_dots_and_boxes(rows, columns, matches):
    game = DotsAndBoxes(rows=rows, columns=columns)
    terms = {"num_rows": rows, "num_cols": columns, "utility_margin": True}
    reference = pyspiel.load_game("dots_and_boxes", terms)
    for ours, theirs in in_step(game, reference, matches, numbered_alike(game)):
        owners = [str(int(player) - 1) for player in re.findall("[12]", str(theirs))]
        assert owners == re.findall("[01]", "".join(ours.boxes))
        if theirs.is_terminal():
            first, second = game.status(ours).payoffs
            assert [first - second, second - first] == theirs.returns()


def test_ultimate_tic_tac_toe():
    game, results = UltimateTicTacToe(), set()
    actions = game.actions(2)

    def their_moves(theirs):
        """Where any board will do, OpenSpiel takes an action for the board, then the square."""
        first = theirs.action_to_string(theirs.legal_actions()[0])
        if sent := re.match(r"Local board (\d)", first):
            return {actions[9 * int(sent[1]) + n]: [n] for n in theirs.legal_actions()}
        return {
            actions[9 * board + square]: [board, square]
            for board in theirs.legal_actions()
            for square in theirs.child(board).legal_actions()
        }

    for ours, theirs in in_step(game, pyspiel.load_game("ultimate_tic_tac_toe"), 100, their_moves):
        thirds = [
            ours.boards[row // 3 * 3 + n][row % 3 * 3 :][:3] for row in range(9) for n in range(3)
        ]
        assert "".join(thirds) == marks(str(theirs))[:81]
        if theirs.is_terminal():
            assert list(game.status(ours).payoffs) == theirs.returns()
            results.add(theirs.returns()[0])
    assert results == {-1, 0, 1}
