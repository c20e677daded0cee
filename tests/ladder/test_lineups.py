"""Real matches of every shape, from their endings to the standings."""

from itertools import count
from typing import ClassVar

import pytest

from pencilpit import OpenGame, Over, Turn
from pencilpit.game.encoding import encode_sorted
from pencilpit.game.plugin import Plugin
from pencilpit.ladder.fixture import Fixture, seat_players, start_match
from pencilpit.ladder.groups import Group
from pencilpit.ladder.model import MAIN_CLOCK, Entry, Ladder
from pencilpit.ladder.ratings.standings import Standings
from pencilpit.ladder.results import Increments, score_of
from pencilpit.ladder.scoring import rating_terms, summarise
from pencilpit.local.totals import Totals
from pencilpit.match.forfeits import resign
from pencilpit.match.moves import Attempt
from tests.ladder.contests import THEN


class Claim(OpenGame[tuple[int, ...], int], frozen=True):
    """Each seat in turn names its own payoff, from -50 to 50."""

    name: ClassVar[str] = "claim"
    seats: ClassVar[tuple[int, ...]] = (1, 2, 3, 4)

    def start(self, seats, rng):
        return (seats,)

    def status(self, state):
        return Over(*state[1:]) if len(state) > state[0] else Turn(len(state) - 1)

    def legal(self, state, seat):
        return range(-50, 51)

    def play(self, state, seat, move, rng):
        return (*state, move)


class RangedClaim(Claim, frozen=True):
    def payoff_range(self, seats):
        return (-50, 50)


class PlayOnClaim(Claim, frozen=True):
    def forfeit(self, state, seat):
        return (*state, 0)


class TeamClaim(Claim, frozen=True):
    def seat_teams(self, seats):
        return (0, 1, 0, 1)


class UnevenClaim(RangedClaim, frozen=True):
    """The giver is paid less, whatever either does."""

    def seat_roles(self, seats):
        return ("taker", "giver")

    def play(self, state, seat, move, rng):
        return (*state, move - 50 * seat)


class Table:
    """Plays groups in which each bot makes a given claim, or resigns for None."""

    def __init__(self, game, seats, players="abcd"):
        self.plugin, self._ids = Plugin(game), count()
        self.ladder = Ladder("main", None, b"{}", MAIN_CLOCK, THEN, seats=seats)
        self.entries = [Entry(name, "1", n, THEN, 1) for n, name in enumerate(players)]
        self.totals = Totals({entry.key: entry.number for entry in self.entries})

    def play(self, claims, seatings=(), rivals=(), stop_after=None):
        entries = tuple(f"{name}|1" for name in claims)
        slots = (None,) * len(seatings or entries)
        group = Group(0, entries, slots, awaited=True, seatings=seatings, rivals=rivals)
        increments = Increments()
        for slot in range(len(slots))[:stop_after]:
            match = self._match(group.seating(slot), claims)
            increments.start(group, slot, match.setup.id)
            increments.count(group, summarise(match, self.plugin))
        if stop_after:
            increments.annul(group)
        self.totals.add(increments)
        return increments.groups[0]

    @property
    def rows(self):
        totals, terms = self.totals, rating_terms(self.plugin, self.ladder)
        standings = Standings(
            self.entries, totals.counts, totals.tallies(), totals.lineups(), terms
        )
        return {row.entry.player: row for row in standings.rows}

    def _match(self, seating, claims):
        fixture = Fixture(str(next(self._ids)), seating, 0, (), b"seed")
        seated = seat_players(fixture, self.ladder, self.plugin, 0, THEN)
        match = start_match(seated, fixture, self.plugin, 0)
        while match.ending is None:
            player = match.players[match.to_move[0]]
            if (claim := claims[player]) is None:
                match = resign(match, player, 0)
            else:
                match = Attempt(player, 0, claim, encode_sorted(claim)).apply(match, 0)
        return match


@pytest.mark.parametrize(("game", "price"), [(Claim, -30), (RangedClaim, -50)])
def test_a_solo_bot_gains_nothing_by_resigning_its_bad_matches(game, price):
    table = Table(game, 1)
    for claim in range(-30, -10):
        table.play({"a": claim if claim >= -20 else None})
        table.play({"b": claim})
    quits, stays = table.rows["a"], table.rows["b"]
    assert stays.rating == stays.outcomes.mean_payoff == -20.5
    assert quits.rating == quits.outcomes.mean_payoff == (price - 15.5) / 2
    assert (stays.rank, quits.rank, quits.outcomes.losses) == (1, 2, 10)
    assert stays.half_width == pytest.approx(2.77, rel=0.2)


def test_a_solo_bot_whose_few_games_come_by_chance_gets_an_ever_narrower_interval(monkeypatch):
    monkeypatch.setattr("pencilpit.ladder.scoring.is_tiny", lambda *_: False)
    table = Table(Claim, 1)
    for claim in (0, 2) * 200:
        table.play({"a": claim})
    assert table.rows["a"].distinct == 2
    assert table.rows["a"].half_width == pytest.approx(1.96 / 20, rel=0.02)


def test_a_seat_that_forfeits_is_rated_last_whatever_the_rules_pay_it():
    table = Table(PlayOnClaim, 3)
    for claim in range(10):
        table.play({"a": None, "b": -20 - claim, "c": -5})
    assert list(table.rows)[:3] == ["c", "b", "a"]
    assert table.rows["a"].outcomes.mean_payoff == 0


def test_a_forfeit_that_stops_a_match_is_no_draw_between_the_others():
    table = Table(Claim, 3)
    for claim in range(10):
        table.play({"a": 20 + claim, "b": claim, "c": -1})
    gap = table.rows["a"].rating - table.rows["b"].rating
    for claim in range(30):
        table.play({"a": claim, "b": claim, "d": None})
    rows = table.rows
    assert rows["a"].rating - rows["b"].rating == pytest.approx(gap, rel=0.1)
    assert rows["d"].rating < rows["b"].rating


def test_between_unlike_roles_a_declared_range_tells_bots_apart_where_the_order_cannot():
    table = Table(UnevenClaim, 2)
    for claim in range(10):
        table.play({"a": 30 + claim, "b": 5 + claim})
    a, b = table.rows["a"], table.rows["b"]
    assert a.outcomes.wins == b.outcomes.wins == 10
    assert a.rating > b.rating + 50


@pytest.mark.parametrize(
    ("game", "seats"), [(Claim, 1), (Claim, 3), (TeamClaim, 4), (UnevenClaim, 2)]
)
def test_a_group_played_over_and_over_is_worth_what_it_was_once(game, seats):
    table, claims = Table(game, seats), dict(zip("abcd"[:seats], (9, 7, 4, 1), strict=False))
    table.play(claims)
    once = table.rows["a"]
    for _ in range(40):
        table.play(claims)
    often = table.rows["a"]
    assert (often.distinct, often.outcomes.matches) == (seats, 41 * seats)
    assert often.half_width == pytest.approx(once.half_width, rel=0.02)


@pytest.mark.parametrize(("game", "seats"), [(Claim, 3), (TeamClaim, 4), (UnevenClaim, 2)])
def test_an_aborted_group_counts_for_nothing(game, seats):
    table = Table(game, seats)
    assert table.play(dict(zip("abcd", range(seats), strict=False)), stop_after=1).is_complete
    assert not any(
        row.rated or row.outcomes.matches or row.counts.moves for row in table.rows.values()
    )


@pytest.mark.parametrize(
    ("game", "seatings", "score"),
    [
        (Claim, ((0,), (1,)), (1, 0)),
        (RangedClaim, ((0,), (1,)), (3, 0)),
        (UnevenClaim, ((0, 1), (1, 0)), (1.06, 0.94)),
        (Claim, ((0, 1, 2), (2, 0, 1), (1, 2, 0)), (3, 0)),
        (Claim, ((0, 2, 3), (1, 2, 3)), (0.75, 0.25)),
        (TeamClaim, ((0, 1, 2, 3), (1, 0, 2, 3)), (1, 1)),
        (TeamClaim, ((0, 2, 3, 4), (1, 2, 3, 4)), (1, 0)),
    ],
)
def test_a_duels_group_is_one_score_whether_its_players_meet_or_take_turns(game, seatings, score):
    table = Table(game, len(seatings[0]), "abcde")
    claims = dict(zip("abcde", (9, 3, 20, 5, -9)[: 1 + max(map(max, seatings))], strict=False))
    group = table.play(claims, seatings, rivals=(0, 1))
    assert score_of(group, "a|1", "b|1") == pytest.approx(score)
    assert score_of(group, "b|1", "a|1") == pytest.approx(score[::-1])
    assert (table.totals.first_tally.won, table.totals.first_tally.lost) == pytest.approx(score)
