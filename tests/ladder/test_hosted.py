"""Whom a hosted bot plays, before and after it has had its matches."""

import pytest
from msgspec.structs import replace

from pencilpit.ladder.model import MAIN_CLOCK, Counts, Entry, EntryState
from pencilpit.ladder.model import Ladder as Terms
from pencilpit.ladder.schedules.activity import HostedTerms, active_entries, house_is_unrated
from pencilpit.match.layout import SeatLayout
from tests.ladder.contests import THEN
from tests.ladder.paced import Ladder
from tests.match.test_leases import BOT

MAIN = Terms("main", None, b"{}", MAIN_CLOCK, None)
HOSTING = HostedTerms(200, {"python"})


def contenders(terms=MAIN, hosting=HOSTING, **started):
    """The visitor and the house call in, and the others are hosted."""
    states = [
        EntryState(
            Entry(name.replace("_", "-"), "1", 0, THEN, 4, hosted=None if calls else BOT),
            Counts(started=count, ended=max(count, 1), move_ms=100 * max(count, 1)),
        )
        for name, count in started.items()
        for calls in [name.startswith(("visitor", "house"))]
    ]
    return list(active_entries(terms, states, 0, 0, 100, hosting).contenders.values())


def tables(ladder):
    return {frozenset(entry.partition("|")[0] for entry in seats) for seats in ladder.started}


def test_veterans_play_neither_each_other_nor_the_house():
    assert not Ladder(contenders(a=200, b=500, c=200, house_x=0)).run(10).started


@pytest.mark.parametrize("new", [{"newcomer": 199}, {"visitor": 5000}])
def test_they_all_play_a_newcomer_or_a_visitor(new):
    ladder = Ladder(contenders(a=200, b=500, house_x=100, **new)).run(30)
    assert tables(ladder) == {frozenset({*new, other}) for other in ("a", "b", "house-x")}


def test_a_veteran_never_fills_two_seats_as_the_house_may():
    everyone = contenders(a=200, house_x=100, newcomer=0)
    ladder = Ladder(everyone, layout=SeatLayout(4)).run(30)
    assert ladder.matches("a|1")
    assert all(seats.count("a|1") <= 1 and "newcomer|1" in seats for seats in ladder.started)


def test_a_veteran_is_no_house_bot_that_needs_rating():
    assert not house_is_unrated(contenders(a=200, house_x=0), seats=2)


def test_with_no_runner_it_rests_unless_its_ladder_has_an_end_to_reach():
    no_runner, capped = HostedTerms(200, {"rust"}), replace(MAIN, max_matches=1000)
    assert contenders(MAIN, no_runner, a=0, b=300) == []
    assert Ladder(contenders(capped, no_runner, a=300, b=300)).run(1).started
