"""A match in a lane, with replies made by hand."""

import json

import pytest

from pencilpit.api.shapes.rendering import seen_from
from pencilpit.game.plugin import Plugin
from pencilpit.ladder.fixture import Fixture
from pencilpit.ladder.model import Ladder
from pencilpit.local.live_match import LaneBot, LiveMatch, _encode
from pencilpit.match.clock import Clock
from pencilpit_client.protocol import Reply
from tests.local.dealt import Dealt
from tests.match.test_clocks import RACE
from tests.outside.nim import Nim

TAKE = b'{"type": "take", "count": 1}'
BID = b'{"type": "bid", "amount": 1}'


class Silent(LaneBot):
    wants_legal = True

    def ask(self, live):
        pass


def begin(plugin, seats=2, options=b"{}"):
    fixture = Fixture("m", tuple(f"{name}|1" for name in "abc"[:seats]), 0, (), bytes(16))
    ladder = Ladder("test", None, options, Clock(1000, 500), None)
    live = LiveMatch(fixture, ladder, plugin, [Silent() for _ in range(seats)])
    assert live.go_on()
    return live


def answer(live, *replies):
    """The seats that were asked."""
    seats = []
    for reply in replies:
        seats.append(live.question.seat)
        live.reply = reply
        live.go_on()
    return seats


def test_each_line_is_what_a_server_would_show_and_only_thinking_runs_the_clock():
    live = begin(plugin := Plugin(Nim))
    for seconds in (1.2, 0.3, 1.1, 0.9, 0.2):
        answer(live, Reply(TAKE, seconds))
        since = live.match.timers[live.question.seat].since
        assert live.question.line == _encode(
            seen_from(plugin, live.match, live.question.seat, since, True)
        )
    assert json.loads(live.question.line)["clock"]["left_ms"] == [1200, 1500]
    assert [each.ms for each in live.match.log.read()] == [1200, 300, 1100, 900, 200]


def test_a_move_that_comes_too_late_loses_on_time():
    answer(live := begin(Plugin(Nim)), Reply(TAKE, 1.5))
    assert (live.match.ending.reason, live.match.ending.payoffs) == ("timeout", (-1, 1))


@pytest.mark.parametrize("move", [b'{"type": "take", "count": 9}', b'{"count": 1}', b"[1"])
def test_a_refused_move_is_a_fault(move):
    answer(live := begin(Plugin(Nim)), Reply(move))
    assert [(each.seat, each.reason, each.fault) for each in live.match.forfeits] == [
        (0, "resigned", True)
    ]
    assert len(live.faults) == 1


def test_seats_that_move_at_once_take_turns_and_are_each_charged_their_own_time():
    live = begin(RACE, seats=3)
    replies = [Reply(b"1", seconds) for seconds in (0.9, 0.1, 0.8) * 3]
    assert answer(live, *replies) == [0, 1, 2] * 3
    assert [timer.spent_ms for timer in live.match.timers] == [2700, 300, 2400]
    assert live.match.ending.reason == "rules"


def test_the_others_play_on_after_a_forfeit_where_the_rules_let_them():
    live = begin(RACE, seats=3, options=b'{"play_on": true}')
    assert answer(live, Reply(fault="no"), *[Reply(b"1")] * 6) == [0, *[1, 2] * 3]
    assert live.match.ending.payoffs == (-1, 3, 3)


def test_seats_that_run_out_of_time_together_forfeit_together():
    assert answer(live := begin(Plugin(Dealt)), Reply(None, 1.5), Reply(None, 1.5)) == [0, 1]
    assert live.match.ending.payoffs == (0, 0)


def test_a_rule_that_fails_aborts_its_match():
    answer(live := begin(Plugin(Dealt), options=b'{"fails_on": 1}'), Reply(BID))
    assert (live.match.status, live.error) == ("aborted", "ValueError: the rules are broken")
