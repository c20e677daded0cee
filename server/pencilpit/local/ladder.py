"""A ladder in memory. It only adds up what the core tells it to, as Redis does for a server."""

from collections.abc import Callable, Collection, Sequence
from itertools import count
from operator import attrgetter
from random import Random, SystemRandom
from typing import TYPE_CHECKING

from msgspec.structs import replace

from pencilpit.game.plugin import Plugin
from pencilpit.ladder.fixture import Fixture, FixtureMaker
from pencilpit.ladder.groups import Group, Result
from pencilpit.ladder.model import Counts, Entry, EntryState, Ladder, Progress, allowance
from pencilpit.ladder.openings import Book
from pencilpit.ladder.ratings.sprt import Sprt
from pencilpit.ladder.results import Increments
from pencilpit.ladder.schedules import schedule_for
from pencilpit.ladder.schedules.activity import active_entries, has_choice_of_opponents
from pencilpit.ladder.schedules.duel import DuelSnapshot, snapshot_of
from pencilpit.ladder.schedules.schedule import LadderState, Plan
from pencilpit.ladder.schedules.seatings import Lineup
from pencilpit.ladder.schedules.slots import owe_nothing
from pencilpit.ladder.scoring import rating_terms
from pencilpit.local.totals import Totals

if TYPE_CHECKING:
    from pencilpit.ladder.ratings.standings import Standings
    from pencilpit.ladder.report import TournamentReport
    from pencilpit.ladder.tournament.history import Event, History

_SERIAL_DIGITS = 10
_FIRST_FIT = 20
_REFIT_GROWTH = 1.25
"""Pairing gets new ratings whenever the results have grown by this factor."""


class LocalLadder:
    """With a seed, the same calls in the same order give the same fixtures, ids included.

    `entries` are numbered from 0, in order.
    """

    def __init__(
        self,
        plugin: Plugin,
        ladder: Ladder,
        entries: Sequence[Entry],
        book: Book = (),
        seed: int | None = None,
        same_deals: bool = False,
        history: "History | None" = None,
        keep: "Callable[[Sequence[Event]], None] | None" = None,
    ) -> None:
        """A tournament goes on from `history`, and hands its new events to `keep`."""
        self.ladder = ladder
        if ladder.tournament and history is None:
            from pencilpit.ladder.tournament.history import History  # Others start sooner.

            history = History()
        self._history, self._keep = history, keep
        self.progress = Progress(entries=len(entries), closed=bool(history and history.is_finished))
        self._plugin = plugin
        self._entries = {entry.key: entry for entry in entries}
        self._totals = Totals({entry.key: entry.number for entry in entries})
        self._groups: dict[int, Group] = {}
        self._sprt = Sprt()
        self._fitted: Standings | None = None
        self._refit_at = float(_FIRST_FIT)
        rng = Random(seed)
        self._id_prefix, self._ids = f"{rng.getrandbits(32):08x}", count()
        maker = FixtureMaker(plugin, ladder, self._new_id, SystemRandom(), book, seed, same_deals)
        self._maker = maker
        self._schedule = schedule_for(maker, rng)

    @property
    def is_decided(self) -> bool:
        """Whether no further result can change the outcome."""
        return self._sprt.verdict is not None

    def next(self) -> list[Fixture]:
        """The fixtures that may start now, in whole groups but for one that the cap cuts."""
        if self.progress.closed:
            self._settle()
            return []
        # Thinking times are left out, as they differ from run to run.
        present = [
            EntryState(entry, Counts(self._totals.counts.get(key, Counts()).started))
            for key, entry in self._entries.items()
        ]
        active = active_entries(self.ladder, present, 0, 0, 0).contenders
        if not self.ladder.tournament and has_choice_of_opponents(active.values()):
            if self.progress.ended >= self._refit_at:
                self._fitted, self._refit_at = self.standings(), self.progress.ended * _REFIT_GROWTH
            if self._fitted is not None:
                self._fitted.inform(active.values())
        fixtures: list[Fixture] = []
        while True:
            plan = self._schedule.next(self._state(), active, 0)
            self._start_the_owed(plan)
            self._carry_out(plan)
            fixtures += plan.fixtures
            if not plan.more:
                return sorted(fixtures, key=attrgetter("group"))

    def count(self, *results: Result) -> None:
        """They are all of one group."""
        increments = Increments()
        increments.count(self._groups[results[0].group], *results)
        self._add(increments)

    def withdraw(self, entry: str) -> None:
        """Start no more of its matches. Those that are running must still be counted."""
        self._entries[entry] = replace(self._entries[entry], entered=False)

    def cancel(self, groups: Collection[int]) -> None:
        """Take back groups of which no match has been counted, as if they had never started."""
        increments = Increments()
        for number in groups:
            increments.take_back(self._groups[number])
        self._add(increments)
        if groups and not self.is_decided:
            self.progress = replace(self.progress, closed=False)

    def restore(self, number: int, lineup: Lineup, results: Sequence[Result]) -> None:
        """Count a whole group of an earlier run. Groups come in order, and any may be missing."""
        awaited = number in self._history.unscored if self._history else bool(self.ladder.duel)
        (entries, seatings, rivals), slots = lineup, (None,) * len(results)
        # A tournament plays the missing ones yet. Others pass over them.
        for each in range(number if self.ladder.tournament else self.progress.groups, number + 1):
            group = Group(each, entries, slots, b"", awaited, 1, seatings, rivals)
            (increments := Increments()).open(group)
            for slot, result in enumerate(results if group.number == number else ()):
                increments.start(group, slot, result.match)
                increments.count(group, result)
            increments.cancel_owed(group)
            self._add(increments)
        self._ids = count(max(next(self._ids), *(_serial(each.match) + 1 for each in results)))
        if not (self.progress.closed or self.ladder.tournament):
            self._carry_out(self._schedule.next(self._state(), {}, 0))

    def abort(self) -> list[str]:
        """End now, dropping incomplete groups whole.

        Returns the ids of the matches whose results no longer count: `annul` their records. Those
        that are running count as aborted, and must not be passed to `count`.
        """
        self._settle()
        if self.progress.status == "finished":
            return []
        undecided = self.ladder.duel is not None and self._sprt.verdict is None
        self.progress = replace(
            self.progress, closed=True, called_off=undecided, aborted_by_owner=True
        )
        increments, annulled = Increments(), []
        for group in self._groups.values():
            if not group.is_complete:
                annulled += increments.annul(group)
                for match in (slot for slot in group.slots if isinstance(slot, str)):
                    increments.count_lost(group, match)
        self._add(increments)
        self._settle()
        return annulled

    def standings(self, excluded: Collection[str] = ()) -> "Standings":
        from pencilpit.ladder.ratings.standings import Standings  # numpy is slow to import.

        totals, terms = self._totals, rating_terms(self._plugin, self.ladder)
        entries = list(self._entries.values())
        return Standings(
            entries, totals.counts, totals.tallies(), totals.lineups(), terms, excluded
        )

    def duel_state(self) -> DuelSnapshot:
        self._settle()
        entries = list(self._entries.values())
        return snapshot_of(self._plugin, self.ladder, self._state(), entries)

    def tournament(self) -> "TournamentReport":
        from pencilpit.ladder.report import TournamentReport

        assert self._history is not None
        entries, layout = list(self._entries.values()), self._maker.layout
        return TournamentReport(
            self.ladder, layout, self.progress, entries, self._history, self._groups
        )

    def _new_id(self) -> str:
        return f"{self._id_prefix}{next(self._ids):0{_SERIAL_DIGITS}x}"

    def _start_the_owed(self, plan: Plan) -> None:
        """A lane queues what a bot has no room for, so nothing need be left for a later plan."""
        left = allowance(self.ladder.max_matches, self.progress.started)
        for group in list(plan.increments.groups.values()):
            if group is not None and None in group.slots:
                slots = group.owed()[: int(min(left - len(plan.fixtures), len(group.slots)))]
                for slot, fixture in zip(slots, self._maker.fixtures(group, slots), strict=True):
                    plan.increments.start(group, slot, fixture.id)
                    plan.fixtures.append(fixture)
        if len(plan.fixtures) == left:
            plan.closes = True
            owe_nothing(plan, self._state())

    def _state(self) -> LadderState:
        tally = self._totals.first_tally
        excused = frozenset(each.player for each in self._entries.values() if not each.entered)
        state = LadderState(self.progress, self._groups, self._sprt, tally, excused)
        if self._history:
            return replace(state, history=self._history, entries=list(self._entries.values()))
        return state

    def _settle(self) -> None:
        if self.progress.closed:
            self._carry_out(self._schedule.settle(self._state()))

    def _carry_out(self, plan: Plan) -> None:
        self._add(plan.increments)
        self._sprt = plan.sprt or self._sprt
        if plan.events and self._history:
            self._history.extend(plan.events)
            if self._keep is not None:
                self._keep(plan.events)
        if plan.closes:
            self.progress = replace(self.progress, closed=True)

    def _add(self, increments: Increments) -> None:
        progress = self.progress
        self.progress = replace(
            progress,
            groups=progress.groups + increments.new_groups,
            started=progress.started + increments.started,
            ended=progress.ended + increments.ended,
            aborted=progress.aborted + increments.aborted,
        )
        for number, group in increments.groups.items():
            if group is None:
                self._groups.pop(number, None)
            else:
                self._groups[number] = group
        self._totals.add(increments)


def _serial(match_id: str) -> int:
    try:
        return int(match_id[-_SERIAL_DIGITS:], 16)
    except ValueError:
        return 0
