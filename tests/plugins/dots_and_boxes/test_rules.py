from inspect import cleandoc
from random import Random

import pytest

from pencilpit import Over, Turn
from pencilpit_games.dots_and_boxes import DotsAndBoxes
from pencilpit_games.dots_and_boxes.position import Join, Position, line_name, most_sides
from tests.plugins.matches import after, examples, states_of, wins, wire

SMALL = DotsAndBoxes(rows=2, columns=2)
ONE_BOX = [Join(0, 0, "across"), Join(1, 0, "across"), Join(0, 0, "down"), Join(0, 1, "down")]


def drawn(diagram, seats=2):
    """The game and position of a diagram, with seat 0 to move. A closed box holds its seat."""
    text = cleandoc(diagram).splitlines()
    text = [line.ljust(len(text[0])).translate(str.maketrans("-| ", "00.")) for line in text]
    across = tuple(line[1::2] for line in text[::2])
    down, boxes = (tuple(line[first::2] for line in text[1::2]) for first in (0, 1))
    scores = tuple("".join(boxes).count(str(seat)) for seat in range(seats))
    game = DotsAndBoxes(rows=len(boxes), columns=len(boxes[0]))
    return game, Position(across, down, boxes, scores, 0, (), None)


def chainer_plays(diagram):
    game, state = drawn(diagram)
    return {line_name(game.bots()["chainer"](state, 0, Random(seed))) for seed in range(5)}


def test_whoever_closes_a_box_scores_it_and_moves_again():
    state = after(SMALL, *ONE_BOX)
    assert (state.scores, SMALL.status(state)) == ((0, 1), Turn(1))
    assert examples(SMALL) == [wire(state)]


def test_one_line_may_close_two_boxes_and_the_payoffs_are_the_boxes():
    game, state = drawn(
        """
        +-+-+
        |   |
        +-+-+
        |1|2|
        +-+-+
        """,
        seats=3,
    )
    assert game.status(after(game, Join(0, 1, "down"), state=state)) == Over(2, 1, 1)


def test_the_others_play_on_after_a_forfeit_and_the_seat_comes_last():
    state = SMALL.forfeit(after(SMALL, *ONE_BOX, seats=3), 0)
    movers = set()
    while isinstance(status := SMALL.status(state), Turn):
        movers.update(status.seats)
        state = after(SMALL, SMALL.legal(state, *status.seats)[0], state=state)
    assert (movers, status.payoffs[0], sum(status.payoffs[1:])) == ({1, 2}, -1, 3)


def test_the_last_seat_left_gets_the_open_boxes():
    assert SMALL.forfeit(after(SMALL, *ONE_BOX), 1) == Over(3, -1)


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        (Join(0, 0, "down"), "already drawn"),
        (Join(2, 0, "down"), "leaves the grid, whose last dot is at row 2, column 2"),
        (Join(0, 2, "across"), "leaves the grid"),
        (Join(3, 0, "across"), "leaves the grid"),
    ],
)
def test_a_refusal_names_its_cause(move, reason):
    assert reason in SMALL.why_not(after(SMALL, *ONE_BOX), 1, move)


def test_an_opening_offers_no_box():
    game = DotsAndBoxes(rows=3, columns=3)
    for seed in range(100):
        rng, state = Random(seed), after(game)
        for _ in range(6):
            state = after(game, game.draw_opening_move(state, state.seat, rng), state=state)
        assert max(most_sides(state, line) for line in game.legal(state, state.seat)) < 3


def test_the_chainer_declines_two_boxes_to_get_a_long_chain():
    assert chainer_plays("""
        +-+-+-+-+-+
        |0|0|0|
        +-+-+-+-+-+

        +-+-+-+-+-+
    """) == {"f1-f2"}


def test_the_chainer_takes_the_last_chain_whole():
    assert chainer_plays("""
        +-+-+-+
        |0|
        +-+-+-+
        |1|1|1|
        +-+-+-+
    """) == {"c1-c2"}


def test_the_chainer_opens_two_boxes_so_that_they_cannot_be_declined():
    assert chainer_plays("""
        +-+-+-+ +-+
        |0|0|0|
        +-+-+-+-+-+

        +-+-+-+-+-+
    """) == {"e1-e2"}


@pytest.mark.parametrize("seats", [3, 4])
def test_the_chainer_gets_more_than_its_share_at_a_larger_table(seats):
    game, boxes = DotsAndBoxes(), 0
    for seed in range(60):
        bots = ["chainer" if seat == seed % seats else "grabber" for seat in range(seats)]
        *_, end = states_of(game, bots, seed)
        boxes += end.scores[seed % seats]
    assert boxes > 60 * 25 / seats


def test_each_house_bot_beats_the_level_below():
    assert wins(DotsAndBoxes(), "grabber", None, 10) == 10
    assert wins(DotsAndBoxes(), "chainer", "grabber", 10) >= 9
