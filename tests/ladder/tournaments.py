"""A tournament's schedule with a host of its own, and matches that are decided by strength."""

from datetime import UTC, datetime
from itertools import count
from operator import call
from random import Random

from msgspec.structs import replace

from pencilpit.api.shapes.table import show_round, show_table
from pencilpit.ladder.fixture import FixtureMaker
from pencilpit.ladder.groups import Result
from pencilpit.ladder.model import MAIN_CLOCK, Counts, Entry, EntryState, Ladder, Progress
from pencilpit.ladder.report import TournamentReport
from pencilpit.ladder.results import Increments
from pencilpit.ladder.schedules import schedule_for
from pencilpit.ladder.schedules.activity import active_entries
from pencilpit.ladder.schedules.schedule import LadderState
from pencilpit.ladder.tournament.history import History
from pencilpit.ladder.tournament.terms import TournamentTerms
from pencilpit.match.layout import SeatLayout

THEN = datetime(2026, 1, 1, tzinfo=UTC)
GRACE_MS = 60_000


class _Maker(FixtureMaker):
    layout = None


def by_seed(players):
    """Players are named p0, p1 and so on, and the lower number always wins."""
    return [-int(each[1:]) for each in players]


class Tournament:
    """`pay` gives the payoffs of a seating. With `chaos`, plans are lost and schedules restart."""

    def __init__(
        self, format, size, pay=by_seed, *, layout=None, slots=8, chaos=None, offload=call, **terms
    ):
        self.layout, self.pay, self.chaos = layout or SeatLayout(2), pay, chaos
        names = [f"p{number}" for number in range(size)]
        self.ladder = Ladder(
            "cup",
            "owner",
            b"{}",
            MAIN_CLOCK,
            THEN,
            seats=self.layout.seats,
            tournament=TournamentTerms(format, **terms),
        )
        self.entries = {p: Entry(p, "1", n, THEN, slots, fielded=True) for n, p in enumerate(names)}
        self.away, self.now = set(), 0
        self.progress, self.history, self.groups = Progress(begun=True), History(), {}
        self.running, self.played = [], []
        ids = map(str, count())
        self._maker = _Maker(None, self.ladder, ids.__next__, Random(0))
        self._maker.layout = self.layout
        self._schedule = schedule_for(self._maker, Random(0), offload)

    def disqualify(self, player, disqualified=True):
        self.entries[player] = replace(self.entries[player], disqualified=disqualified)

    def refill(self):
        while not self.progress.closed:
            if self.chaos and self.chaos.random() < 0.1:
                self._schedule = schedule_for(self._maker, Random(0))
            there = [EntryState(each) for p, each in self.entries.items() if p not in self.away]
            active = active_entries(self.ladder, there, self.now, 0, 0).contenders
            plan = self._schedule.next(self._state(), active, self.now)
            if self.chaos and self.chaos.random() < 0.2:
                continue
            self._carry_out(plan)
            if not plan.more:
                return plan
        return None

    def end_a_match(self, absent=None):
        fixture = self.running.pop(self.chaos.randrange(len(self.running)) if self.chaos else 0)
        players = tuple(each.partition("|")[0] for each in fixture.entries)
        conduct = tuple(tuple(Counts(ended=1, no_shows=each == absent)) for each in players)
        result = Result(fixture.id, fixture.group, conduct=conduct)
        if absent is None:
            paid, seats = tuple(self.pay(players)), len(players)
            teams = self.layout.teams or (() if seats == 2 else tuple(range(seats)))
            recorded = tuple(max(each, -1000) for each in paid)
            result = replace(
                result, payoffs=recorded, rated=paid, teams=teams, outcomes=("",) * len(teams)
            )
            self.played.append(players)
        (increments := Increments()).count(self.groups[fixture.group], result)
        self._add(increments)

    def play(self, until=lambda: False):
        """Until it ends, or stands still."""
        self.refill()
        while self.running and not until():
            self.end_a_match()
            self.refill()
        return self

    def wait(self, ms=GRACE_MS):
        self.now += ms
        return self.play()

    def close(self, **how):
        self.progress = replace(self.progress, closed=True, **how)
        self._carry_out(self._schedule.settle(self._state()))
        while self.running:
            self.end_a_match()
        self._carry_out(self._schedule.settle(self._state()))

    @property
    def table(self):
        return show_table(self._report())

    @property
    def rows(self):
        return {row.player: row for row in self.table.rows}

    @property
    def rounds(self):
        report = self._report()
        return [show_round(report, number + 1) for number in range(len(self.history.rounds))]

    def _report(self):
        entries = list(self.entries.values())
        return TournamentReport(
            self.ladder, self.layout, self.progress, entries, self.history, self.groups
        )

    def _state(self):
        entries = list(self.entries.values())
        return LadderState(self.progress, dict(self.groups), history=self.history, entries=entries)

    def _carry_out(self, plan):
        self._add(plan.increments)
        self.history.extend(plan.events)
        self.running += plan.fixtures
        self.progress = replace(self.progress, closed=self.progress.closed or plan.closes)

    def _add(self, increments):
        before = self.progress
        started, ended = before.started + increments.started, before.ended + increments.ended
        self.progress = replace(before, started=started, ended=ended)
        self.groups = {n: group for n, group in (self.groups | increments.groups).items() if group}
