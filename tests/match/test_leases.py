"""Hosted seats: their clocks, their leases, and trials."""

import pytest
from msgspec.structs import replace

from pencilpit.game.plugin import Plugin
from pencilpit.match import leases, seating, trial
from pencilpit.match.forfeits import expire
from pencilpit.match.hosting import RUNNER_WAIT_MS, HostedBot
from pencilpit.match.refusal import Refusal
from tests.ladder.contests import Fingers, Race
from tests.match.played import GHOST
from tests.match.tables import NAMES, attempt, invited, nobody_was_there

RACE, FINGERS = Plugin(Race), Plugin(Fingers)
BOT = HostedBot("1", "0" * 64, "python")
HOUR = 3_600_000


def hosted(plugin, *bots, **settings):
    seated = invited(plugin, NAMES[: len(bots)], (True,) * len(bots), **settings)
    return seating.start_if_ready(leases.with_hosted(seated, bots), plugin, 0)


def leased(match):
    return leases.take_up(match, "lease", ["python"], 0)


def throw(match, now, timed_ms=None):
    return replace(attempt(RACE, match, match.to_move[0], "throw"), timed_ms=timed_ms).apply(
        match, now
    )


def test_a_hosted_seat_is_charged_what_its_runner_says_and_a_caller_what_the_server_sees():
    match = hosted(RACE, BOT, None, bank_ms=500)
    assert expire(match, HOUR, nobody_was_there) is match
    assert match.timers[0].left(match.setup.clock, HOUR) == 1500
    match = throw(match, HOUR, timed_ms=1200)
    assert (match.timers[0].bank_ms, match.deadline) == (300, HOUR + 1500)
    assert expire(match, HOUR + 1500, lambda match, seat: True).outcome(1) == "loss"
    assert [each.ms for each in throw(match, HOUR + 40).log.read()] == [1200, 40]


def test_a_turn_that_no_runner_ever_plays_is_nobodys_loss():
    ended = expire(hosted(RACE, BOT, None), 2 * RUNNER_WAIT_MS, nobody_was_there)
    assert (ended.status, ended.forfeits) == ("aborted", ())


def test_a_seat_is_leased_to_one_runner_at_a_time():
    match = leased(hosted(RACE, BOT, None))
    with pytest.raises(Refusal):
        leases.take_up(match, "other", ["python"], 0)
    match = leases.take_up(leases.lapse(match, "lease", 0), "other", ["python"], 0)
    assert [leases.is_due(match, each, 0, 0) for each in ("lease", "other", "")] == [0, 1, 0]


def test_runners_that_are_lost_at_different_turns_are_held_against_nobody():
    match = hosted(RACE, BOT, BOT)
    while match.ending is None:
        for _ in range(3):
            match = leases.lapse(leased(match), "lease", 0)
        match = throw(match, 0, timed_ms=0)
    assert match.ending.reason == "rules"


def test_nor_are_those_that_are_lost_while_a_caller_is_to_move():
    match = hosted(RACE, None, BOT)
    for _ in range(10):
        match = leases.lapse(leased(match), "lease", 0)
    assert (match.ending, leases.is_suspect(match)) == (None, False)


def test_seats_that_are_late_together_draw():
    match = leases.report_late(leased(hosted(FINGERS, BOT, BOT)), "lease", [(0, 0), (1, 0)], 0)
    assert match.ending.payoffs == (0, 0)


def test_a_trials_other_seats_move_at_once():
    setup = replace(invited(GHOST, NAMES[:3], (True,) * 3).setup, creator="ada")
    match = seating.start_if_ready(trial.seat_trial(setup, 3, 2, BOT, 0), GHOST, 0)
    match = trial.play_random_seats(match, GHOST, 0)
    assert (match.to_move, match.players[2]) == ((2,), "ada")
    assert [each.seat for each in match.log.read()][:2] == [0, 1]
