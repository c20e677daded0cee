import msgspec
import pytest
from msgspec.structs import replace

from pencilpit.api.shapes import rendering
from pencilpit.api.shapes.restoring import restore
from pencilpit.match.forfeits import expire, resign
from pencilpit.match.position import GameError
from pencilpit.match.replay import at_step, replay
from pencilpit_client.shapes import Forfeit, Record
from tests.match.played import GHOST, GOMOKU, ghost_with_forfeits, gomoku_with_an_opening
from tests.match.random_play import play_at_random
from tests.match.tables import nobody_was_there, started
from tests.match.test_clocks import RACE, after


def test_a_step_shows_the_turn_that_follows_its_forfeits():
    assert [each.to_move for each in replay(ghost_with_forfeits(), GHOST)] == [(1,), (2,)]


@pytest.mark.parametrize(("seat", "to_move"), [(0, (0,)), (1, (1,)), (2, (1,)), (None, (1,))])
def test_a_seat_can_have_back_the_turn_that_it_forfeited(seat, to_move):
    assert at_step(ghost_with_forfeits(), GHOST, 0, seat).to_move == to_move


def test_a_seat_can_have_back_the_turn_that_another_seats_forfeit_took_away():
    match = started(GHOST, seats=4)
    for player in ("dee", "ada", "bob"):
        match = resign(match, player, 0)
    assert at_step(match, GHOST, 0).to_move == (2,)
    assert at_step(match, GHOST, 0, 0).to_move == (0,)


def test_opening_moves_count_in_step_but_not_in_turn():
    steps = replay(gomoku_with_an_opening(), GOMOKU)
    counts = [(each.step, [timer.moves for timer in each.timers]) for each in steps]
    assert counts == [*((step, [0, 0]) for step in range(4)), (4, [0, 1]), (5, [1, 1])]


def record_of(plugin, ended):
    return msgspec.json.decode(msgspec.json.encode(rendering.record(plugin, ended)), type=Record)


def timed_out_together():
    match = started(RACE, seats=3, options={"play_on": True})
    return expire(after(RACE, match, (0, 5), (1, 5), (2, 5)), 9000, nobody_was_there)


@pytest.mark.parametrize(
    ("plugin", "play"),
    [
        (GHOST, ghost_with_forfeits),
        (GOMOKU, gomoku_with_an_opening),
        (GOMOKU, lambda: play_at_random(GOMOKU, 0)[-1]),
        (GOMOKU, lambda: resign(started(GOMOKU), "bob", 0, fault=True)),
        (GOMOKU, lambda: expire(started(GOMOKU), 9000, nobody_was_there)),
        (RACE, timed_out_together),
    ],
    ids=["forfeits", "opening", "rules", "default payoffs", "no-show", "shared timeout"],
)
def test_a_record_restores_the_match_that_it_was_made_from(plugin, play):
    ended = play()
    restored = restore(record_of(plugin, ended), plugin)
    for name in ("setup", "status", "players", "timers", "step", "forfeits", "position"):
        assert getattr(restored, name) == getattr(ended, name), name
    assert replace(restored.ending, views=()) == replace(ended.ending, views=())
    assert bytes(restored.log) == bytes(ended.log)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda r: setattr(r, "seed", "xyz"), "seed is not in hex"),
        (lambda r: setattr(r, "players", ["ada"]), "ghost is not played by 1"),
        (lambda r: setattr(r.moves[0], "seat", 7), "move 1 is out of turn"),
        (lambda r: setattr(r.moves[0], "move", {"type": "challenge"}), "move 1 is illegal"),
        (lambda r: setattr(r.moves[0], "move", 7), r"moves\[0\]"),
        (lambda r: r.result.forfeits.append(Forfeit(-1, 0, "resigned")), "of seat -1"),
        (lambda r: setattr(r.result, "payoffs", [9, 0, 0]), "do not lead to its result"),
    ],
)
def test_a_spoilt_record_is_refused_with_the_cause(spoil, message):
    record = record_of(GHOST, ghost_with_forfeits())
    spoil(record)
    with pytest.raises(GameError, match=message):
        restore(record, GHOST)
