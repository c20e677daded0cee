from random import Random
from typing import ClassVar

import pytest

from pencilpit import OpenGame, Over, Turn
from pencilpit.game.plugin import Plugin
from pencilpit.match import seating
from pencilpit.match.forfeits import expire, resign
from pencilpit.match.model import Forfeit
from pencilpit.match.refusal import Refusal
from pencilpit.match.replay import replay
from tests.match.tables import attempt, invited, nobody_was_there, started
from tests.outside.nim import Nim

NIM = Plugin(Nim)
TAKE = {"type": "take", "count": 1}


class Race(OpenGame[tuple[int, ...], int], frozen=True):
    """All move at once, three times each. The state is each seat's count, or -1 once it is out."""

    name: ClassVar[str] = "race"
    seats: ClassVar[tuple[int, ...]] = (2, 3)

    play_on: bool = False

    def start(self, seats: int, rng: Random):
        return (0,) * seats

    def status(self, state):
        running = [seat for seat, count in enumerate(state) if 0 <= count < 3]
        return Turn(*running) if running else Over(*state)

    def legal(self, state, seat):
        return [1]

    def play(self, state, seat, move, rng):
        return tuple(count + (each == seat) for each, count in enumerate(state))

    def forfeit(self, state, seat):
        if self.play_on:
            return tuple(-1 if each == seat else count for each, count in enumerate(state))
        return None


RACE = Plugin(Race)


def after(plugin, match, *moves):
    """Each move is a seat and the time at which it is made."""
    for seat, now in moves:
        match = attempt(plugin, match, seat, TAKE if plugin is NIM else 1).apply(match, now)
    return match


def left(match, now):
    return [timer.left(match.setup.clock, now) for timer in match.timers]


def test_a_quick_move_leaves_the_bank_alone_and_saves_nothing_up():
    match = after(NIM, started(NIM, move_ms=1000, bank_ms=500), (0, 300))
    assert left(match, 400) == [1500, 1400]


def test_time_beyond_the_move_comes_out_of_the_bank():
    match = after(NIM, started(NIM, move_ms=1000, bank_ms=500), (0, 1200), (1, 1200))
    assert left(match, 1200) == [1300, 1500]
    assert match.deadline == 2500
    assert [each.ms for each in match.log.read()] == [1200, 0]


def test_a_seat_forfeits_at_its_deadline_and_not_before():
    match = after(NIM, started(NIM), (0, 0), (1, 100))
    assert expire(match, 1099, nobody_was_there) is match
    ended = expire(match, 1100, nobody_was_there)
    assert (ended.status, ended.ending.reason, ended.ending.payoffs) == (
        "finished",
        "timeout",
        (-1, 1),
    )
    assert ended.forfeits == (Forfeit(0, 2, "timeout"),)


def test_a_seat_that_never_moved_is_a_no_show():
    ended = expire(after(NIM, started(NIM), (0, 0)), 1000, nobody_was_there)
    assert (ended.status, ended.ending.reason, ended.ending.payoffs) == ("aborted", "no_show", None)


def test_a_seat_that_a_person_attends_is_late_and_not_absent():
    match = started(NIM)
    own, other = (seating.attend(match, player) for player in match.players)
    assert seating.attend(own, match.players[0]) is own
    reasons = [expire(each, 1000, nobody_was_there).ending.reason for each in (own, other)]
    assert reasons == ["timeout", "no_show"]


def test_a_seat_that_saw_the_match_cannot_dodge_it_by_never_moving():
    ended = expire(started(NIM), 1000, lambda match, seat: True)
    assert (ended.ending.reason, ended.ending.payoffs) == ("timeout", (-1, 1))


def test_one_seats_move_does_not_restart_the_clock_of_another_that_is_thinking():
    match = after(RACE, started(RACE), (0, 600))
    assert left(match, 700) == [900, 300]


def test_seats_that_expire_together_forfeit_together():
    match = after(RACE, started(RACE), (0, 10), (1, 10))
    ended = expire(match, 2000, nobody_was_there)
    assert ended.ending.payoffs == (0, 0)
    assert [each.seat for each in ended.forfeits] == [0, 1]


def test_two_of_three_that_expire_together_both_lose():
    match = after(RACE, started(RACE, seats=3), (0, 10), (1, 10), (2, 20))
    assert expire(match, 1015, nobody_was_there).ending.payoffs == (-1, -1, 1)


def test_a_late_sweep_forfeits_only_the_seat_that_ran_out_first():
    match = after(RACE, started(RACE), (0, 10), (1, 20))
    assert expire(match, 9000, nobody_was_there).ending.payoffs == (-1, 1)


def test_the_others_play_on_if_the_game_says_so_and_the_record_replays():
    match = after(RACE, started(RACE, seats=3, options={"play_on": True}), (1, 0))
    match = resign(match, "bob", 5)
    assert (match.status, match.to_move) == ("playing", (0, 2))
    assert resign(match, "bob", 6) is match
    with pytest.raises(Refusal, match="You have forfeited"):
        after(RACE, match, (1, 7))
    match = after(RACE, match, *[(0, 10), (2, 10)] * 3)
    assert (match.ending.reason, match.ending.payoffs) == ("rules", (3, -1, 3))
    assert list(replay(match, RACE))[-1].ending == match.ending


def test_an_invitation_lapses_and_names_who_never_came():
    match = invited(RACE, ("ada", "bob", None), (True, False, False))
    ended = expire(match, 5000, nobody_was_there)
    assert (ended.ending.reason, ended.forfeits) == ("no_show", (Forfeit(1, 0, "no_show"),))


def test_the_clock_starts_when_the_last_player_joins():
    match = seating.join(invited(NIM, ("ada", None), (True, False)), "bob")
    assert seating.start_if_ready(match, NIM, 4000).deadline == 5000
