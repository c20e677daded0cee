"""A ladder's schedule at work on matches that only take time."""

import heapq
import itertools
import math
from collections import Counter
from dataclasses import replace
from random import Random
from types import SimpleNamespace

from pencilpit.ladder.fixture import Fixture
from pencilpit.ladder.groups import NOT_PLAYED
from pencilpit.ladder.model import MAIN_CLOCK, Progress
from pencilpit.ladder.model import Ladder as Terms
from pencilpit.ladder.schedules.ladder import LadderSchedule
from pencilpit.ladder.schedules.schedule import Changes, LadderState
from pencilpit.match.layout import SeatLayout

TWO_SEATS = SeatLayout(2)


class Ladder:
    """A match takes as long as its bots' `pace_ms` together, give or take half.

    The schedule is told only what has changed, as on a server. A share `lost` of plans is dropped.
    """

    def __init__(
        self,
        contenders,
        seed=0,
        allowance=math.inf,
        lead=math.inf,
        layout=TWO_SEATS,
        budget=math.inf,
        lost=0,
    ):
        self.contenders = list(contenders)
        self.allowance = allowance
        self.now = 0.0
        self.started = Counter()
        self.most_at_once = Counter()
        self.opened = []
        self._total = 0
        self._rng, self._budget, self._lost = Random(seed), budget, lost
        self._at_once, self._ids = Counter(), itertools.count()
        self._groups, self._told, self._changed_groups, self._ends = {}, {}, {}, []
        cap = None if allowance == math.inf else allowance
        maker = SimpleNamespace(
            ladder=Terms("paced", None, b"{}", MAIN_CLOCK, None, None, cap, seats=layout.seats),
            layout=layout,
            group_seed=lambda number: b"",
            fixtures=lambda group, slots: [
                Fixture(str(next(self._ids)), group.seating(slot), group.number, (), b"")
                for slot in slots
            ],
        )
        self._schedule = LadderSchedule(maker, self._rng)
        self._schedule.lead = lead

    def between(self, a, b):
        return sum(count for seats, count in self.started.items() if a in seats and b in seats)

    def matches(self, entry):
        return sum(count for seats, count in self.started.items() if entry in seats)

    def run(self, seconds):
        until = self.now + seconds
        while self.now < until:
            self.step()
        return self

    def step(self):
        """Fill free slots, go on to the next event, and return the new groups' entries."""
        first = len(self.opened)
        while (plan := self._plan()) is None or plan.more:
            pass
        tick = self.now + (0.05 if plan.held else 1)
        if self._ends and self._ends[0][0] < tick:
            self.now, _, fixture = heapq.heappop(self._ends)
            self._at_once.subtract(set(fixture.entries))
            group = self._groups[fixture.group]
            group = group.with_slot(group.slots.index(fixture.id), NOT_PLAYED)
            self._store({group.number: None if group.is_complete else group})
        else:
            self.now = tick
        return [group.entries for group in self.opened[first:]]

    def _plan(self):
        told, there = self._told, {c.entry: c for c in self.contenders if c.allowance > 0}
        changed = [entry for entry in {**told, **there} if told.get(entry) != there.get(entry)]
        for entry in changed:
            told.pop(entry, None)
        told.update({entry: replace(there[entry]) for entry in changed if entry in there})
        changes, self._changed_groups = Changes(changed, self._changed_groups), {}
        progress = Progress(groups=len(self.opened), started=self._total)
        state = LadderState(progress, self._groups, changes=changes, budget=self._budget)
        plan = self._schedule.next(state, told, self.now * 1000)
        if self._lost and self._rng.random() < self._lost:
            return None
        groups = plan.increments.groups
        self.opened += [group for n, group in groups.items() if n >= progress.groups]
        self._store(groups)
        for fixture in plan.fixtures:
            self._start(fixture, [there[entry] for entry in dict.fromkeys(fixture.entries)])
        return plan

    def _store(self, groups):
        self._changed_groups.update(groups)
        for number, group in groups.items():
            if group is None:
                self._groups.pop(number, None)
            else:
                self._groups[number] = group

    def _start(self, fixture, seated):
        self.started[fixture.entries] += 1
        self._total += 1
        self.allowance -= 1
        for c in seated:
            c.allowance -= 1
            c.started += 1
            self._at_once[c.entry] += 1
            self.most_at_once[c.entry] = max(self.most_at_once[c.entry], self._at_once[c.entry])
        takes = sum(c.pace_ms for c in seated) / 1000 * self._rng.uniform(0.5, 1.5)
        heapq.heappush(self._ends, (self.now + takes, fixture.id, fixture))
