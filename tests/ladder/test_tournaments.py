"""The formats of tournament, on the pure core."""

import math
from collections import Counter
from itertools import combinations, permutations
from random import Random

import pytest

from pencilpit.ladder.tournament.terms import FORMATS, TournamentTerms, check_shape
from pencilpit.match.layout import SeatLayout
from pencilpit.match.refusal import Refusal
from pencilpit.service.ladders.subprocess_call import call_in_subprocess
from tests.ladder.tournaments import GRACE_MS, Tournament


def by_lot(seed):
    """The same seating always goes the same way."""
    return lambda players: Random(f"{seed}{players}").choices(range(3), k=len(players))


def drawn(players):
    return [0] * len(players)


def meetings(tournament):
    pairings = (pairing for each in tournament.rounds for pairing in each.pairings)
    return Counter(both for each in pairings for both in combinations(sorted(each.players), 2))


def column(tournament, name):
    return {player: getattr(row, name) for player, row in tournament.rows.items()}


@pytest.mark.parametrize("size, seats", [(2, 2), (7, 2), (12, 2), (6, 3), (5, 4), (3, 1)])
def test_a_round_robin_plays_every_seating_equally_often(size, seats):
    played = Tournament("round-robin", size, layout=SeatLayout(seats), groups=2).play()
    assert Counter(played.played) == dict.fromkeys(permutations(played.entries, seats), 2)
    assert (played.table.winner, played.table.progress) == ("p0", 1)


def test_in_a_round_robin_nobody_plays_twice_in_a_round_and_the_best_two_meet_last():
    rounds = Tournament("round-robin", 8).play().rounds
    assert [len({p for x in each.pairings for p in x.players}) for each in rounds] == [8] * 7
    assert rounds[-1].pairings[0].players == ["p0", "p1"]


def test_equal_points_in_a_round_robin_are_parted_by_the_result_between_them():
    beats = {("p1", "p0"), ("p0", "p2"), ("p0", "p3"), ("p1", "p2"), ("p3", "p1"), ("p2", "p3")}
    played = Tournament("round-robin", 4, lambda players: [players in beats, 0.5]).play()
    assert [(r.player, r.place, r.points, r.direct) for r in played.table.rows] == [
        ("p1", 1, 4, 2),
        ("p0", 2, 4, 0),
        ("p2", 3, 2, 2),
        ("p3", 4, 2, 0),
    ]


def test_those_whom_nothing_parts_share_a_place_and_none_of_them_wins():
    table = Tournament("round-robin", 3, drawn).play().table
    assert ([row.place for row in table.rows], table.winner) == ([1, 1, 1], None)


def test_alone_the_points_are_the_mean_payoff_and_a_forfeit_is_the_worst_of_them():
    paid = {"p0": iter([-1, -math.inf]), "p1": iter([-7, -1]), "p2": iter([-2, -3])}
    played = Tournament(
        "round-robin", 3, lambda seated: [next(paid[seated[0]])], layout=SeatLayout(1), groups=2
    ).play()
    assert list(column(played, "points").items()) == [("p2", -2.5), ("p1", -4), ("p0", -4)]


def test_a_gauntlet_plays_only_its_challenger_and_ranks_by_share():
    played = Tournament("gauntlet", 4, lambda seated: [int(p == "p2") for p in seated]).play()
    assert meetings(played) == {("p0", "p1"): 1, ("p0", "p2"): 1, ("p0", "p3"): 1}
    assert column(played, "place") == {"p2": 1, "p1": 2, "p3": 2, "p0": 4}


@pytest.mark.parametrize("size", [*range(2, 13), 31])
def test_a_swiss_has_no_repeats_and_no_second_bye_even_if_all_must_meet(size):
    for seed, rounds in enumerate((None, size, size) if size < 13 else (None,)):
        played = Tournament("swiss", size, by_lot(seed), rounds=rounds).play()
        assert set(meetings(played).values()) == {1}
        assert max(column(played, "byes").values()) == size % 2
        assert set(Counter(played.played).values()) == {1}
        assert Counter(first for first, _ in played.played) == Counter(s for _, s in played.played)
        if rounds:
            assert len(meetings(played)) == math.comb(size, 2)
        else:
            assert len(played.rounds) >= math.log2(size)


def test_a_swiss_pairs_the_top_half_with_the_bottom_half_of_those_on_equal_points():
    played = Tournament("swiss", 9, rounds=2).play()
    first, second = played.rounds
    assert [x.players for x in first.pairings] == [[f"p{n}", f"p{n + 4}"] for n in range(4)]
    assert [x.players for x in second.pairings[:2]] == [["p0", "p2"], ["p1", "p3"]]
    assert [each.byes[0].player for each in played.rounds] == ["p8", "p7"]


def test_a_large_swiss_is_paired_within_its_scores():
    played = Tournament("swiss", 256, rounds=2)
    while played.refill():
        while played.running:
            played.end_a_match()
    assert Counter(column(played, "points").values()) == {4: 64, 2: 128, 0: 64}


def test_the_tie_breaks_of_a_swiss_are_those_of_chess():
    played = Tournament("swiss", 5, rounds=2).play()
    draws = [[x.players for x in each.pairings] for each in played.rounds]
    assert draws == [[["p0", "p2"], ["p1", "p3"]], [["p0", "p1"], ["p4", "p2"]]]
    assert [(r.player, r.points, r.buchholz, r.sonneborn_berger) for r in played.table.rows] == [
        ("p0", 4, 2 + 2, 2 * 2 + 2 * 2),
        ("p1", 2, 2 + 4, 2 * 2),
        ("p2", 2, 4 + 2, 2 * 2),
        ("p3", 2, 2 + 2, 2 * 2),
        ("p4", 2, 2 + 2, 2 * 2),
    ]


def test_a_swiss_of_larger_tables_shares_out_byes_and_avoids_second_meetings():
    played = Tournament("swiss", 20, by_lot(1), layout=SeatLayout(3), rounds=4).play()
    assert set(meetings(played).values()) == {1}
    assert Counter(column(played, "byes").values()) == {0: 12, 1: 8}
    assert sum(column(played, "points").values()) == 20 * 4 * 3 / 2


def test_in_a_swiss_of_teams_each_partners_all_the_others_at_its_table():
    def pay(players):
        return [int("p0" in players[seat % 2 :: 2]) for seat in range(4)]

    played = Tournament("swiss", 4, pay, layout=SeatLayout(4, (0, 1, 0, 1)), rounds=1).play()
    assert column(played, "points") == {"p0": 12, "p1": 4, "p2": 4, "p3": 4}


def test_in_a_knockout_the_best_seeds_get_the_byes_and_meet_last():
    played = Tournament("knockout", 6).play()
    assert [[x.players for x in each.pairings] for each in played.rounds] == [
        [["p3", "p4"], ["p2", "p5"]],
        [["p0", "p3"], ["p1", "p2"]],
        [["p0", "p1"]],
    ]
    assert [(bye.position, bye.player) for bye in played.rounds[0].byes] == [(0, "p0"), (2, "p1")]
    assert column(played, "place") == {"p0": 1, "p1": 2, "p2": 3, "p3": 3, "p4": 5, "p5": 5}


def test_a_tie_in_a_knockout_is_settled_by_further_groups_or_at_last_by_seed():
    results = iter([(0, 0)] * 4 + [(0, 1), (0, 0)])
    played = Tournament("knockout", 2, lambda _: next(results)).play()
    assert (len(played.played), played.table.winner) == (6, "p1")
    played = Tournament("knockout", 2, drawn).play()
    assert (len(played.played), played.table.winner) == (12, "p0")


@pytest.mark.parametrize("format", FORMATS)
def test_lost_plans_restarts_and_timing_change_nothing(format):
    calm = Tournament(format, 7, by_lot(2), groups=2).play()
    for slots in (1, 3):
        rough = Tournament(format, 7, by_lot(2), groups=2, slots=slots, chaos=Random(slots)).play()
        assert rough.table == calm.table
        assert sorted(rough.played) == sorted(calm.played)


@pytest.mark.parametrize("format", FORMATS)
def test_the_absent_are_waited_for_once_and_then_lose_by_walkover(format):
    played = Tournament(format, 8)
    played.away.add("p1")
    assert played.play().refill().wait_ms == GRACE_MS
    assert played.wait(GRACE_MS - 1).table.status == "open"
    assert played.wait(1).table.winner == "p0"
    absentee = played.rows["p1"]
    assert (absentee.points, absentee.matches) == (0, 0)
    assert absentee.missed == (14 if format == "round-robin" else 2)


def test_one_that_is_back_within_the_grace_loses_nothing():
    played = Tournament("round-robin", 4)
    played.away.add("p0")
    assert len(played.play().wait(GRACE_MS - 1).played) == 6
    played.away.clear()
    assert played.wait().rows["p0"].points == 6


def test_one_that_is_back_for_a_later_round_of_a_swiss_is_paired_again():
    played = Tournament("swiss", 6, rounds=3)
    played.away.add("p0")
    played.play().now += GRACE_MS
    played.play(until=lambda: len(played.rounds) == 2)
    played.away.clear()
    played.play()
    paired = [any("p0" in x.players for x in each.pairings) for each in played.rounds]
    assert (paired, played.rows["p0"].points) == ([True, False, True], 2)


def test_one_that_has_had_a_walkover_gets_no_bye():
    played = Tournament("swiss", 6, rounds=3)
    played.away.add("p2")
    first, *later = played.play().wait().rounds
    assert first.pairings[2].players == ["p2", "p5"]
    assert [each.byes[0].player for each in later] == ["p4", "p3"]


def test_one_that_leaves_halfway_through_a_group_has_retired_and_holds_up_nobody_for_ever():
    played = Tournament("knockout", 2, slots=1)
    played.refill()
    played.away.add("p0")
    (final,) = played.play().wait().rounds[0].pairings
    assert (final.points, final.absent, played.table.winner) == ([1, 1], ["p0"], "p1")


def test_one_that_never_shows_up_for_a_match_loses_it():
    played = Tournament("round-robin", 2)
    played.refill()
    played.end_a_match(absent="p0")
    assert column(played.play(), "points") == {"p0": 1, "p1": 1}
    assert column(played, "missed") == {"p0": 1, "p1": 0}


@pytest.mark.parametrize("format", FORMATS)
def test_it_ends_with_no_winner_if_everybody_has_gone(format):
    played = Tournament(format, 4)
    played.away.update(played.entries)
    table = played.play().wait().wait().table
    assert (table.status, table.winner) == ("finished", None)


def test_a_disqualified_entry_leaves_everyones_table_until_that_is_undone():
    played = Tournament("round-robin", 4).play()
    before = played.table
    played.disqualify("p0")
    assert column(played, "place") == {"p1": 1, "p2": 2, "p3": 3, "p0": None}
    assert (played.rows["p1"].matches, played.rows["p1"].losses) == (4, 0)
    assert played.table.winner == "p1"
    played.disqualify("p0", False)
    assert played.table == before


def test_reinstated_before_the_end_of_a_round_robin_it_plays_what_it_had_left():
    played = Tournament("round-robin", 4, slots=2)
    played.disqualify("p0")
    played.play(until=lambda: len(played.played) == 5)
    played.disqualify("p0", False)
    assert played.play().rows["p0"].points == 6


def test_in_a_swiss_the_disqualified_is_paired_no_more_and_its_opponents_had_byes():
    played = Tournament("swiss", 6, rounds=3)
    played.play(until=lambda: len(played.played) == 5)
    played.disqualify("p0")
    first, *later = played.play().rounds
    assert first.pairings[0].players == ["p0", "p3"]
    assert all("p0" not in x.players for each in later for x in each.pairings)
    assert played.rows["p3"].byes and played.rows["p3"].possible == 6


def test_in_a_knockout_those_whom_the_disqualified_beat_stay_out():
    played = Tournament("knockout", 4)
    played.play(until=lambda: len(played.played) == 3)
    played.disqualify("p0")
    assert played.play().table.winner == "p1"
    assert played.rounds[1].pairings[0].absent == ["p0"]


@pytest.mark.parametrize("aborted, winner", [(False, "p0"), (True, None)])
def test_closed_early_its_leader_wins_but_aborted_nobody_does(aborted, winner):
    played = Tournament("round-robin", 3, lambda seated: [p == "p0" for p in seated], slots=2)
    played.play(until=lambda: any("p0" in each for each in played.played))
    played.close(aborted_by_owner=aborted)
    statuses = {x.status for each in played.rounds for x in each.pairings}
    assert (played.table.winner, statuses) == (winner, {"finished", "cancelled"})


@pytest.mark.parametrize(
    "format, seats, named, cap, words",
    [
        ("knockout", 3, 8, None, "takes two seats; for 3, use round-robin or swiss"),
        ("swiss", 1, 8, None, "needs opponents"),
        ("swiss", 4, 3, None, "needs 4 different players, not 3"),
        ("gauntlet", 2, None, None, "needs its players named"),
        ("swiss", 2, 8, 100, "takes no cap on matches"),
        ("round-robin", 4, 30, None, r"too long for 30 players \(22 at most\); use swiss"),
    ],
)
def test_a_shape_that_a_format_cannot_take_is_refused(format, seats, named, cap, words):
    with pytest.raises(Refusal, match=words):
        check_shape(TournamentTerms(format), seats, named, cap)


@pytest.mark.parametrize(("size", "calls"), [(128, 0), (131, 2)])
def test_a_large_swiss_is_matched_in_another_process_and_to_the_same_effect(size, calls):
    asked = []

    def offload(work):
        asked.append(work)
        return call_in_subprocess(work)

    apart = Tournament("swiss", size, rounds=2, offload=offload).play()
    assert apart.rounds == Tournament("swiss", size, rounds=2).play().rounds
    assert len(asked) == calls
