from random import Random

import pytest

from pencilpit import Over, Turn
from pencilpit_games.hex import Hex
from pencilpit_games.hex.position import Place, Position, Swap
from tests.plugins.matches import after, wins

GAME = Hex()


def drawn(diagram):
    """The position in a diagram, and the cell that is marked `*`."""
    rows = ["".join(line.split()) for line in diagram.strip().splitlines()]
    [star] = [Place(r, row.index("*")) for r, row in enumerate(rows) if "*" in row]
    return Position(tuple(row.replace("*", ".") for row in rows), 4, None, None), star


def status_after(diagram, seat):
    state, star = drawn(diagram)
    game = Hex(size=len(state.rows))
    return game.status(game.play(state, seat, star, None))


def test_a_chain_may_double_back():
    diagram = """
        X . . . .
         X . X X .
          X * . X .
           . . . X .
            . . X . .
    """
    assert status_after(diagram, 0) == Over(1, -1)


def test_only_the_short_diagonal_is_a_chain():
    assert status_after(". . O \n . * . \n O . .", 1) == Over(-1, 1)
    assert isinstance(status_after("O . . \n . * . \n . . O", 1), Turn)


def test_joining_the_other_seats_sides_does_not_win():
    assert isinstance(status_after(". . . \n X * X \n . . .", 0), Turn)


def test_a_swap_mirrors_the_first_stone_and_gives_seat_0_the_move():
    game = Hex(size=3)
    state = after(game, Place(1, 2), Swap())
    assert (state.rows, game.status(state)) == (("...", "...", ".O."), Turn(0))
    assert game.why_not(state, 0, Place(1, 2)) is None


@pytest.mark.parametrize(
    ("game", "moves", "move", "reason"),
    [
        (GAME, [], Swap(), "only the second move"),
        (GAME, [Place(0, 0), Swap()], Swap(), "only the second move"),
        (Hex(swap=False), [Place(0, 0)], Swap(), "without the swap rule"),
        (GAME, [Place(1, 2)], Place(1, 2), "c2 (row 1, column 2) already holds a stone"),
        (GAME, [], Place(11, 0), "both run from 0 to 10"),
    ],
)
def test_a_refusal_names_its_cause(game, moves, move, reason):
    assert reason in game.why_not(after(game, *moves), len(moves) % 2, move)


def test_openings_vary_and_begin_with_a_stone_near_its_own_side():
    seen = set()
    for seed in range(500):
        rng, state = Random(seed), after(GAME)
        for step in range(GAME.default_opening_moves):
            state = after(GAME, GAME.draw_opening_move(state, step % 2, rng), state=state)
            assert step or state.last.row in (1, 9)
        seen.add(state.rows)
    assert len(seen) > 490


@pytest.mark.parametrize("bot", GAME.bots())
def test_a_house_bot_swaps_a_strong_first_stone_only(bot):
    def reply(first):
        return GAME.bots()[bot](after(GAME, first), 1, Random(0))

    assert reply(Place(5, 5)) == Swap() != reply(Place(0, 0))


def test_the_bridger_saves_a_bridge_on_which_its_win_depends():
    state, star = drawn("""
        . . O X O
         O O X O .
          O * O . .
           O X O O O
            . X . . .
    """)
    assert Hex(size=5).bots()["bridger"](state, 0, Random(0)) == star


def test_each_house_bot_beats_the_level_below():
    assert wins(Hex(size=7), "runner", None, 10) == 10
    assert wins(Hex(size=7), "bridger", "runner", 10) >= 9
