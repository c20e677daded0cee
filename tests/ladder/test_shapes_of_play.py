"""Pairing for more than two seats alike, and for a crowd."""

import itertools
from collections import Counter

import pytest

from pencilpit.ladder.schedules import pairing
from pencilpit.ladder.schedules.contender import Contender
from pencilpit.ladder.schedules.seatings import duel_lineup
from pencilpit.match.layout import SeatLayout
from tests.ladder.paced import Ladder

FOUR = SeatLayout(4)
TEAMS = SeatLayout(4, teams=(0, 1, 0, 1))
ROLES = SeatLayout(3, roles=("setter", "guesser", "guesser"))


def bot(name, concurrency=4, pace_ms=200, **more):
    return Contender(name, name, concurrency, pace_ms=pace_ms, half_width=50, **more)


def house(name):
    return bot(f"house-{name}", 64, 1, filler=True, settled=True)


@pytest.mark.parametrize("concurrency", [1, 3, 4, 8])
@pytest.mark.parametrize("lost", [0, 0.3])
def test_groups_rotate_the_seats_within_each_concurrency_and_meet_the_cap(concurrency, lost):
    bots = [bot(name, concurrency) for name in "abcdef"]
    ladder = Ladder(bots, allowance=120, layout=FOUR, budget=3, lost=lost).run(200)
    assert ladder.started.total() == 120
    assert ladder.most_at_once == dict.fromkeys("abcdef", concurrency)
    for name in "abcdef":
        seats = Counter(each.index(name) for each in ladder.started.elements() if name in each)
        assert len(seats) == 4
        assert len(set(seats.values())) == 1


@pytest.mark.parametrize("names", ["abcd", "abcdefgh"])
def test_everyone_is_everyones_partner(names):
    ladder = Ladder([bot(name) for name in names], layout=TEAMS).run(360)
    partners = Counter(frozenset(s[t::2]) for s in ladder.started.elements() for t in (0, 1))
    counts = [partners[frozenset(both)] for both in itertools.combinations(names, 2)]
    assert min(counts) > max(counts) / 3


def test_entries_play_only_their_roles_and_one_that_plays_all_gets_each():
    guessers = [bot(name, roles=("guesser",)) for name in "ab"]
    ladder = Ladder([*guessers, bot("s", roles=("setter",)), bot("any")], layout=ROLES).run(60)
    assert {each[0] for each in ladder.started} == {"s", "any"}
    assert {name for each in ladder.started for name in each[1:]} == {"a", "b", "any"}


def test_a_lone_setter_is_not_rationed_for_lack_of_another():
    def matches(guessers):
        bots = [bot(name, roles=("guesser",)) for name in guessers]
        layout = SeatLayout(2, roles=("setter", "guesser"))
        return Ladder([*bots, bot("s", 64, roles=("setter",))], layout=layout).run(30).matches("a")

    assert matches("abc") > 0.9 * matches("a")


def test_the_house_fills_the_seats_around_a_lone_visitor_at_its_full_concurrency():
    ladder = Ladder([bot("a", 8), house("x"), house("y")], layout=FOUR).run(10)
    assert ladder.most_at_once["a"] == 8
    assert all(each.count("a") == 1 for each in ladder.started)


@pytest.mark.parametrize("concurrency", [1, 4, 8])
def test_two_visitors_meet_though_the_house_is_always_free(concurrency):
    ladder = Ladder([bot("a", concurrency), house("x"), house("y")], layout=FOUR).run(1)
    ladder.contenders.append(bot("b", concurrency, 170))
    assert ladder.run(30).between("a", "b") > ladder.matches("a") / 4


def test_a_house_bot_that_is_being_rated_takes_only_the_seats_that_are_over():
    bots = [bot("a"), bot("b", 1), bot("house-x", 64)]
    ladder = Ladder(bots, allowance=40, layout=FOUR).run(100)
    assert [each.count("house-x") for each in ladder.started.elements()] == [2] * 40


def test_alone_each_plays_at_its_own_concurrency_and_a_settled_house_bot_rests():
    ladder = Ladder([bot("a", 3), bot("b", 1), house("x")], layout=SeatLayout(1)).run(5)
    assert ladder.most_at_once == {"a": 3, "b": 1}


@pytest.mark.parametrize("layout", [FOUR, TEAMS, ROLES, SeatLayout(5, teams=(0, 0, 0, 1, 1))])
def test_a_duels_players_oppose_each_other_and_swap_seats(layout):
    seatings = duel_lineup(layout, "a", "b", "house-x").seatings
    taken = Counter((each.index(0), each.index(1)) for each in seatings)
    sides = layout.teams or range(layout.seats)
    assert all(sides[a] != sides[b] and taken[a, b] == taken[b, a] for a, b in taken)
    assert {a for a, _ in taken} == set(range(layout.seats))


def test_a_crowd_is_all_paired_and_a_refill_weighs_only_a_few(monkeypatch):
    weighed, gain = [], pairing._information_gain
    monkeypatch.setattr(pairing, "_information_gain", lambda *two: weighed.append(1) or gain(*two))
    bots = [bot(f"b{n}", 2, rating=1000 + n) for n in range(500)]
    ladder = Ladder(bots, budget=64)
    assert len(ladder.step()) == 250
    assert len(weighed) < 250 * 30
    weighed.clear()
    groups = sum(len(ladder.step()) for _ in range(300))
    assert groups > 30
    assert len(weighed) < groups * 30
