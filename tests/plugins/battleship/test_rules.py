from random import Random

import msgspec
import pytest

from pencilpit import Buttons, Grid, Over, Turn
from pencilpit_games.battleship import Battleship
from pencilpit_games.battleship.position import Fire, Place, Ship
from tests.plugins.matches import after, examples, states_of, wins

GAME = Battleship()
FLEET = msgspec.convert(examples(GAME)[0], Place)
CARRIER, *_, DESTROYER = FLEET.ships


def firing(*squares):
    """Both seats have the fleet of the rules page, and both fire at these squares."""
    return after(GAME, FLEET, FLEET, *(Fire(*square) for square in squares for _ in range(2)))


def test_a_fleet_may_be_placed_at_once_or_ship_by_ship():
    singly = [Place((ship,)) for ship in reversed(FLEET.ships)]
    assert GAME.status(after(GAME, *singly[:4])) == Turn(0, 1)
    assert GAME.status(after(GAME, *singly)) == Turn(1)
    assert after(GAME, *singly, FLEET) == firing()


def test_the_grid_shows_misses_hits_and_sunk_ships():
    view = GAME.view(firing((0, 0), (1, 0), (2, 8), (2, 9)), 0)
    assert view.waters[1][:4] == (
        "x.........",
        "o.........",
        "........##",
        "..........",
    )
    assert view.fleets == (FLEET.ships, (DESTROYER,))


def test_a_spectator_sees_no_ship_that_is_afloat():
    assert GAME.view(firing((2, 8)), None).fleets == ((), ())


def test_the_first_to_sink_every_ship_wins_and_both_fleets_are_shown():
    *squares, last = (square for ship in FLEET.ships for square in ship.squares())
    end = after(GAME, Fire(*last), state=firing(*squares))
    assert (GAME.status(end), GAME.view(end, None).fleets) == (Over(1, -1), (FLEET.ships,) * 2)


def test_ships_may_touch():
    assert GAME.why_not(after(GAME), 0, Place((CARRIER, Ship("cruiser", 1, 0, "across")))) is None


@pytest.mark.parametrize(
    ("moves", "move", "reason"),
    [
        ([], Place((Ship("carrier", 0, 6, "across"),)), "off the grid going across from g1"),
        ([], Place((Ship("destroyer", 9, 0, "down"),)), "off the grid going down from a10"),
        ([], Place((CARRIER, Ship("cruiser", 0, 4, "down"))), "overlaps the carrier at e1"),
        ([Place((CARRIER,))], Place((Ship("cruiser", 0, 4, "down"),)), "overlaps the carrier"),
        ([Place((CARRIER,))], Place((Ship("carrier", 5, 0, "down"),)), "placed twice"),
        ([Place((CARRIER,))], Fire(0, 0), "place all five ships before you fire"),
        ([FLEET, FLEET], FLEET, "already placed"),
        ([FLEET, FLEET, Fire(3, 6), Fire(0, 0)], Fire(3, 6), "already fired at g4"),
    ],
)
def test_a_refusal_names_its_cause(moves, move, reason):
    assert reason in GAME.why_not(after(GAME, *moves), 0, move)


@pytest.mark.parametrize("bot", [None, "hunter"])
def test_an_imagined_fleet_is_legal_and_gives_the_same_answers(bot):
    for state in list(states_of(GAME, [bot, bot], seed=1))[2:-1:5]:
        fleet = GAME.imagine(GAME.view(state, 0), 0, Random(0)).fleets[1]
        replayed = after(GAME, FLEET, Place(fleet))
        for shot in GAME.actions(2)[:100]:
            if state.waters[1][shot.row][shot.column] != ".":
                replayed = GAME.play(replayed, 0, shot, None)
        assert replayed.waters[1] == state.waters[1]


def placing(*picks):
    """The squares that can be clicked, the preview, and the buttons."""
    parts = GAME.board(GAME.view(after(GAME), 0), 0, ["ada", "bob"], picks, Random(0))
    [rows] = [part.rows for part in parts if isinstance(part, Grid)]
    [buttons] = [part.buttons for part in parts if isinstance(part, Buttons)]
    offered = {cell.pick for row in rows for cell in row} - {""}
    return offered, ["".join(cell.text or "." for cell in row) for row in rows], buttons


def test_a_ship_takes_a_click_for_one_end_and_one_for_its_way():
    assert placing("a1")[0] == {"b1", "c1", "d1", "e1", "a2", "a3", "a4", "a5"}
    assert placing("a1", "b1", "b2")[0] == {"c2", "d2", "e2", "b3", "b4", "b5"}
    assert placing("e1", "d1", "b2", "b5")[1][:3] == ["55555.....", ".4........", ".4........"]


def test_ten_clicks_build_a_whole_fleet():
    picks = ["a1", "e1", "b3", "b4", "j10", "h10", "f5", "f6", "i3", "j3"]
    assert placing(*picks)[2][0].move == FLEET


def test_placing_the_rest_at_random_keeps_the_ships_that_were_chosen():
    first, again = (placing("a1", "b1", *["random"] * times)[2][0].move for times in (1, 2))
    assert first != again
    assert first.ships[0] == again.ships[0] == CARRIER


def test_each_house_bot_beats_the_level_below():
    assert wins(GAME, "hunter", None, 10) == 10
    assert wins(GAME, "admiral", "hunter", 20) >= 15
