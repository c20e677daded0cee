import itertools
from dataclasses import replace

import pytest

from pencilpit.ladder.schedules.contender import Contender
from tests.ladder.paced import Ladder


def bot(name, concurrency=8, pace_ms=50, **more):
    return Contender(name, name[0], concurrency, pace_ms=pace_ms, **{"half_width": 50, **more})


@pytest.mark.parametrize("concurrency", [1, 2, 3, 8])
def test_four_bots_all_meet_though_they_come_free_at_different_times(concurrency):
    ladder = Ladder([bot(name, concurrency, 500) for name in "abcd"]).run(300)
    counts = [ladder.between(a, b) for a, b in itertools.combinations("abcd", 2)]
    assert min(counts) > max(counts) / 3


def test_both_seats_are_played_equally_and_no_concurrency_is_exceeded():
    limits = {"a": 1, "b": 2, "c": 3, "d": 8, "e": 5}
    ladder = Ladder([bot(name, limit) for name, limit in limits.items()]).run(20)
    assert ladder.most_at_once == limits
    for a, b in itertools.combinations(limits, 2):
        assert ladder.started[a, b] > 0
        assert abs(ladder.started[a, b] - ladder.started[b, a]) <= 2


def test_two_bots_alone_use_their_whole_concurrency():
    ladder = Ladder([bot("a", 256), bot("b", 256)])
    assert len(ladder.step()) == 128
    assert ladder.started.total() == 256


@pytest.mark.parametrize("concurrency", [1, 8])
@pytest.mark.parametrize("slow", ["s", "stuvw"])
def test_slow_bots_leave_the_others_time_for_each_other(concurrency, slow):
    def quick():
        return [bot(name, concurrency, 250) for name in "ab"]

    alone = Ladder(quick()).run(600)
    ladder = Ladder(quick() + [bot(name, 4, 20_000) for name in slow]).run(600)
    assert ladder.between("a", "b") > alone.between("a", "b") / 10
    assert all(ladder.matches(name) for name in slow)


def test_a_newcomer_that_never_moves_gets_at_most_half_of_anyones_slots():
    bots = [bot("a"), bot("b"), bot("dead", 1024, 0, half_width=1000)]
    (ladder := Ladder(bots)).step()
    assert ladder.between("a", "dead") == 4
    assert ladder.between("a", "b") == 4


@pytest.mark.parametrize("concurrency", [1, 8])
def test_a_newcomer_and_an_outlier_are_paired_within_seconds(concurrency):
    ladder = Ladder([bot(name, concurrency, 200) for name in "abcd"]).run(10)
    ladder.contenders += [
        bot("new", concurrency, half_width=1000),
        bot("odd", concurrency, rating=-900),
    ]
    ladder.run(3)
    assert ladder.matches("new") and ladder.matches("odd")


def test_close_ratings_meet_more_often_than_distant_ones():
    ratings = {"a": 1000, "b": 1020, "c": 1600, "d": 1620}
    bots = [bot(name, 2, rating=rating) for name, rating in ratings.items()]
    met = [set(Ladder(map(replace, bots), seed).step()[0]) for seed in range(500)]
    close = sum(seats in ({"a", "b"}, {"c", "d"}) for seats in met)
    assert 400 < close < 500


def test_two_versions_of_one_player_never_meet():
    ladder = Ladder([bot("a1"), bot("a2"), bot("b")]).run(5)
    assert ladder.between("a1", "a2") == 0
    assert ladder.matches("a1") and ladder.matches("a2")


@pytest.mark.parametrize("concurrency", [1, 3, 8])
@pytest.mark.parametrize("cap", [1, 7, 40])
def test_caps_on_a_ladder_and_on_an_entry_are_met_exactly(concurrency, cap):
    ladder = Ladder([bot(name, concurrency) for name in "abc"], allowance=cap).run(30)
    assert ladder.started.total() == cap
    capped = bot("a", concurrency, allowance=cap)
    assert Ladder([capped, bot("b", 2), bot("c", 2)]).run(20).matches("a") == cap


def test_settled_house_bots_play_only_visitors():
    ladder = Ladder([bot(name, filler=True, settled=True) for name in "abc"]).run(5)
    assert not ladder.started
    ladder.contenders.append(bot("visitor"))
    ladder.run(5)
    assert ladder.matches("visitor") == ladder.started.total() > 0


def test_unsettled_house_bots_play_each_other_one_pair_at_a_time():
    ladder = Ladder([bot(name, filler=True) for name in "abcd"]).run(10)
    assert ladder.most_at_once == dict.fromkeys("abcd", 2)


@pytest.mark.parametrize("concurrency", [1, 2, 8])
def test_with_a_limit_on_leads_a_slow_bot_gets_its_share_of_the_matches(concurrency):
    field = [bot("a", 64, 1), bot("b", 64, 1), bot("c", 64, 1), bot("slow", concurrency, 2000)]
    ladder = Ladder(field, allowance=200, lead=5).run(1000)
    assert ladder.allowance == 0
    assert all(ladder.matches(each.entry) == pytest.approx(100, abs=15) for each in field)
