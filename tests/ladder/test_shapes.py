from random import Random
from statistics import fmean

import numpy as np
import pytest
from msgspec.structs import replace

from pencilpit.ladder.model import Entry
from pencilpit.ladder.ratings import bradley_terry
from pencilpit.ladder.ratings.standings import Standings
from tests.ladder.shapes import SHAPES, Field, many_versions

KINDS = [
    "four seats",
    "four seats, a house bot in two",
    "two teams of two",
    "two roles",
    "one seat",
]


def field_of(shape, bots=9, matches=200, seed=0):
    return Field(Random(seed), SHAPES[shape], bots).play(matches)


@pytest.mark.parametrize("shape", KINDS)
def test_intervals_hold_the_truth_about_95_times_in_100(shape):
    fields = (field_of(shape, bots=12, seed=seed) for seed in range(40))
    assert 0.92 <= fmean(each for field in fields for each in field.held(field.rows())) <= 0.98


def test_an_entry_that_plays_only_the_favoured_role_is_not_credited_with_its_advantage():
    field = Field(Random(0), SHAPES["two roles"], 6)
    field.strengths = [dict.fromkeys(each, 0) for each in field.strengths]
    setter, guesser, *_ = rows = field.play(2000).rows()
    assert setter.outcomes.wins > 2 * setter.outcomes.losses
    assert guesser.outcomes.losses > 2 * guesser.outcomes.wins
    assert [row.rating for row in rows] == pytest.approx([1500] * 6, abs=35)
    assert [each.rated for each in setter.by_role.values()] == [True, False]
    standings = field.standings()
    assert sorted(standings.table("guesser").order) == [1, 2, 4, 5]


def test_the_only_player_of_a_role_is_as_doubtful_as_before_it_played():
    field = Field(Random(0), SHAPES["two roles"], 6)
    for seatings in [[[0, 1]], [[0, 4]]] * 50:
        field.count(seatings, [field.payoffs(each) for each in seatings])
    setter, guesser, *_ = field.rows()
    assert (setter.half_width, setter.by_role["setter"].half_width) == pytest.approx(
        (980, 980), 1e-3
    )
    assert 20 < guesser.half_width < 300


def test_a_bot_is_rated_for_what_it_adds_and_not_for_its_usual_partner():
    field = Field(Random(0), SHAPES["two teams of two"], 6)
    field.strengths = [{"": each} for each in (500, -100, 0, 0, 0, 100)]
    carried = [[0, 2, 1, 3], [2, 0, 3, 1]]
    for _ in range(300):
        field.count(carried, [field.payoffs(each) for each in carried])
    _, passenger, *_, honest = field.play(1800).rows()
    assert passenger.outcomes.mean_payoff > honest.outcomes.mean_payoff
    assert honest.rating - passenger.rating == pytest.approx(200, abs=90)


@pytest.mark.parametrize("shape", SHAPES)
def test_an_excluded_entry_leaves_the_standings_as_if_it_had_never_played(shape):
    field, without = (Field(Random(0), SHAPES[shape], 9) for _ in range(2))
    for _ in range(40):
        seatings = field.draw_seatings()
        payoffs = [field.payoffs(each) for each in seatings]
        field.count(seatings, payoffs)
        if 2 not in seatings[0]:
            without.count(seatings, payoffs)
    assert len(without.played) < len(field.played)
    tables = field.standings(["bot2|1"]), without.standings()
    for row, due in zip(*(each.rows for each in tables), strict=True):
        assert (row.entry, row.by_seat, row.distinct) == (due.entry, due.by_seat, due.distinct)
        assert (row.rating, row.half_width) == pytest.approx((due.rating, due.half_width))
        assert row.rated == due.rated
    everyone = tables[0].matching(None)
    assert tables[0].meetings(everyone, everyone, 0, 99) == tables[1].meetings(
        everyone, everyone, 0, 99
    )


@pytest.mark.parametrize("shape", ["two seats", "three seats", "two teams of two", "two roles"])
def test_the_splits_and_the_meetings_count_the_matches_played(shape):
    field = field_of(shape, matches=60)
    standings, teams = field.standings(), field.shape.teams
    for row in standings.rows:
        own = [(s.index(n), p) for s, p in field.played if (n := row.entry.number) in s]
        for seat, outcomes in row.by_seat.items():
            paid = [payoffs for at, payoffs in own if at == seat]
            assert outcomes.matches == len(paid)
            assert outcomes.wins == sum(each[seat] == max(each) for each in paid)
            assert outcomes.payoff == sum(each[seat] for each in paid)
        assert row.outcomes.matches == len(own) == sum(e.matches for e in row.by_seat.values())
    for meeting in standings.meetings(*[standings.matching(None)] * 2, 0, 99):
        both = meeting.entry.number, meeting.opponent.number
        met = [(*map(s.index, both), p) for s, p in field.played if set(both) <= set(s)]
        leads = [payoffs[a] - payoffs[b] for a, b, payoffs in met if teams[a] != teams[b]]
        assert meeting.outcomes.matches == len(leads)
        assert meeting.outcomes.wins == sum(each > 0 for each in leads)


@pytest.mark.parametrize("shape", ["two seats", "three seats", "one seat"])
@pytest.mark.parametrize("matches", [0, 100])
def test_an_entry_that_has_never_played_comes_last_with_finite_numbers(shape, matches):
    field = field_of(shape, bots=4, matches=matches)
    field.entries.append(replace(field.entries[0], player="idle", number=4))
    *others, last = field.standings().rows
    assert (last.entry.player, last.rated, last.rank) == ("idle", False, 5)
    assert np.isfinite([last.rating, last.half_width]).all()
    assert [row.rated for row in others] == [bool(matches)] * 4
    assert others[-1].stronger_than_next is None


def test_a_table_may_keep_each_players_newest_or_best_version():
    field = Field(Random(0), SHAPES["two seats"], 4)
    field.strengths = [{"": each} for each in (400, 0, -400, 200)]
    field.play(400)
    names = [("ada", "1"), ("Bob", "1"), ("ada", "2"), ("Bob", "2")]
    field.entries = [
        replace(e, player=p, version=v) for e, (p, v) in zip(field.entries, names, strict=True)
    ]
    standings = field.standings()
    assert standings.table(per_player="best").order.tolist() == [0, 3]
    assert standings.table(per_player="newest").order.tolist() == [3, 2]
    assert standings.row(standings.table(per_player="newest"), 1).rank == 2


@pytest.mark.parametrize("shape", ["three seats", "one seat"])
def test_a_row_is_stronger_than_the_next_about_as_often_as_it_says(shape):
    said, so = [], []
    for seed in range(40):
        field = field_of(shape, matches=250, seed=seed)
        rows, truth = field.standings().rows, field.truth()
        said += [row.stronger_than_next for row in rows[:-1]]
        so += list(np.diff(truth[[row.entry.number for row in rows]]) < 0)
    assert 0.6 < fmean(said) < 0.9
    assert fmean(so) == pytest.approx(fmean(said), abs=0.06)


@pytest.mark.parametrize("shape", ["two seats", "four seats", "two teams of two", "two roles"])
def test_a_large_field_gets_by_iteration_what_the_exact_method_gives(shape, monkeypatch):
    field = Field(Random(0), SHAPES[shape], 20)
    field.strengths = [field.strengths[2 + bot % 6 // 3 * 3] for bot in range(20)]
    sums = many_versions(field.play(600), versions=300, matches=100, reach=60)
    entries = [Entry("bot", str(n), n, field.entries[0].entered_at, 1) for n in range(300)]
    stored = (b"", sums) if field.totals.lineups() else (sums, b"")

    def figures(most_dense):
        monkeypatch.setattr(bradley_terry, "MOST_DENSE", most_dense)
        rows = Standings(entries, {}, *stored, field.shape.terms).rows
        return np.array(sorted((row.entry.number, row.rating, row.half_width) for row in rows)).T

    (_, rating, half_width), (_, near, about) = figures(1000), figures(0)
    assert near == pytest.approx(rating, abs=0.5)
    assert np.median(about / half_width) == pytest.approx(1, abs=0.05)
    assert about == pytest.approx(half_width, rel=0.25)
