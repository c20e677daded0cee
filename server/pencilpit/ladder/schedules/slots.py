"""How busy each entry is, and the booking of its free slots. Only what changes costs anything."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeVar

from pencilpit.game.plugin import HOUSE_PREFIX
from pencilpit.ladder.fixture import FixtureMaker
from pencilpit.ladder.groups import Group, Result
from pencilpit.ladder.schedules.contender import Contender
from pencilpit.ladder.schedules.schedule import Changes, LadderState, Plan
from pencilpit.ladder.schedules.seatings import Lineup

T = TypeVar("T")

ONLY_HOUSE = "|house"
"""Counts as an opponent in a match of three or more seats whose others are all house bots."""
_CHANGES_A_FIXTURE = 5
"""About this many changes are taken in for the cost of starting a match."""


@dataclass(slots=True)
class Load:
    """An entry's matches. One that is owed keeps its place in the entry's slots."""

    running: int = 0
    owed: int = 0
    opponents: dict[str, int] = field(default_factory=dict)
    """How many of those matches are with each."""
    owing: dict[int, int] = field(default_factory=dict)
    """How many of the owed ones are in each group."""
    started_now: int = 0
    """By the latest plan."""

    @property
    def total(self) -> int:
        return self.running + self.owed


class Slots:
    """A plan may never be carried out, so all that it booked is read again for the next.

    Dicts stand for sets throughout, as a seeded run must not depend on the order of a set.
    """

    def __init__(self, maker: FixtureMaker, group_size: int, *, awaited: bool = False) -> None:
        self.active: dict[str, Contender] = {}
        self.loads: dict[str, Load] = {}
        self.changed: dict[str, None] = {}
        """The entries that the latest `begin` found changed, and those booked since."""
        self._maker = maker
        self._group_size = group_size
        self._awaited = awaited
        self._groups: dict[int, Group] = {}
        self._owed = 0
        self._stale_entries: dict[str, None] = {}
        self._stale_groups: dict[int, None] = {}
        self._may_be_served: dict[int, None] = {}
        self._plan = Plan()
        self._state: LadderState
        self._allowance = self._budget = math.inf
        self._opened: dict[str, int] = {}
        """By player, the matches that this plan starts."""

    def begin(self, state: LadderState, active: Mapping[str, Contender], allowance: float) -> Plan:
        """A new plan, of at most `allowance` matches. If its `more` is set, book nothing yet."""
        self._plan = plan = Plan()
        self._state, self._allowance, self._budget = state, allowance, state.budget
        self.changed, self._opened = {}, {}
        changes = state.changes
        if changes is None:
            known = self._groups
            differing = [n for n, group in state.groups.items() if known.get(n) is not group]
            gone = sorted(known.keys() - state.groups.keys())
            changes = Changes((*self.active, *active), differing + gone)
        self._stale_entries.update(dict.fromkeys(changes.entries))
        self._stale_groups.update(dict.fromkeys(changes.groups))
        most = state.budget * _CHANGES_A_FIXTURE
        for entry in _take(self._stale_entries, most):
            self._put(entry, active.get(entry))
        for number in _take(self._stale_groups, most - len(self.changed)):
            self._track(number, state.groups.get(number))
        for entry in self.changed:
            load = self.loads[entry]
            self._may_be_served.update(dict.fromkeys(load.owing))
            if entry not in self.active and not load.total:
                del self.loads[entry]
        plan.more = bool(self._stale_entries or self._stale_groups)
        return plan

    def serve_owed(self, *, cancel_for_the_absent: bool) -> None:
        """Start the owed matches that have room, oldest first."""
        for number in sorted(self._may_be_served):
            if not self.spend(0):
                return
            del self._may_be_served[number]
            if (group := self._groups.get(number)) is None or not (owed := group.owed()):
                continue
            if all(entry in self.active for entry in group.entries):
                self._start(group, owed, self._allowance)
            elif cancel_for_the_absent:
                self.spend(1)
                self._plan.increments.cancel_owed(group)
                self._follow_plan(number)

    def has_room(self, contender: Contender) -> bool:
        """Room for a whole group, or for part of one where whole ones would leave slots idle."""
        load, concurrency = self.loads[contender.entry], contender.concurrency
        needed = 1 if concurrency % self._group_size else self._group_size
        player = contender.player
        return (
            concurrency - load.total >= needed
            and contender.allowance > load.started_now + load.owed
            and self._state.room.get(player, math.inf) > self._opened.get(player, 0)
        )

    def may_book(self) -> bool:
        return self._allowance > self._owed and self.spend(0)

    def spend(self, fixtures: float) -> bool:
        """Count work against the plan's budget. False if that is used up, and more is to come."""
        self._budget -= fixtures
        self._plan.more |= self._budget <= 0
        return self._budget > 0

    def book(self, lineup: Lineup, number: int | None = None) -> None:
        """Open a group of entries that have room. What cannot start at once is owed."""
        increments = self._plan.increments
        if number is None:
            number = self._state.progress.groups + increments.new_groups
        entries, seatings, rivals = lineup
        slots = (None,) * len(seatings or entries)
        seed = self._maker.group_seed(number)
        group = Group(number, entries, slots, seed, self._awaited, 1, seatings, rivals)
        increments.open(group)
        most = self._allowance - self._owed
        for entry in entries:
            load = self.loads[entry]
            most = min(most, self.active[entry].allowance - load.started_now - load.owed)
        self._start(group, list(range(len(slots))), most)

    def _start(self, group: Group, owed: list[int], most: float) -> None:
        plan, active, loads, opened = self._plan, self.active, self.loads, self._opened
        slots: list[int] = []
        # How many each may start. A group's entries are of different players.
        free = {
            entry: min(
                (c := active[entry]).concurrency - loads[entry].running,
                c.allowance - loads[entry].started_now,
                self._state.room.get(c.player, math.inf) - opened.get(c.player, 0),
            )
            for entry in group.entries
        }
        for slot in owed:
            seated = set(group.seating(slot))
            if len(slots) < most and min(map(free.__getitem__, seated)) > 0:
                slots.append(slot)
                for entry in seated:
                    player = active[entry].player
                    free[entry] -= 1
                    opened[player] = opened.get(player, 0) + 1
                    loads[entry].started_now += 1
        if slots:
            for slot, fixture in zip(slots, self._maker.fixtures(group, slots), strict=True):
                plan.increments.start(group, slot, fixture.id)
                plan.fixtures.append(fixture)
            self._allowance -= len(slots)
            self._budget -= len(slots)
        if group.number in plan.increments.groups:
            self._follow_plan(group.number)
            self._stale_entries.update(dict.fromkeys(group.entries))

    def _follow_plan(self, number: int) -> None:
        self._track(number, self._plan.increments.groups[number])
        self._stale_groups[number] = None

    def _put(self, entry: str, contender: Contender | None) -> None:
        self._load(entry).started_now = 0
        if contender is None:
            self.active.pop(entry, None)
        else:
            self.active[entry] = contender

    def _track(self, number: int, group: Group | None) -> None:
        if (old := self._groups.get(number)) is group:
            return
        if group is None:
            del self._groups[number]
        else:
            self._groups[number] = group
        if old and group and (old.entries, old.seatings) == (group.entries, group.seatings):
            for index, (before, after) in enumerate(zip(old.slots, group.slots, strict=True)):
                if type(before) is not type(after):
                    self._count(old, index, -1)
                    self._count(group, index, 1)
            return
        for each, sign in ((old, -1), (group, 1)):
            for index in range(len(each.slots)) if each else ():
                assert each is not None
                self._count(each, index, sign)

    def _count(self, group: Group, index: int, sign: int) -> None:
        if type(slot := group.slots[index]) is Result:
            return
        seated = opponents = group.seating(index)
        if len(seated) > 2 or group.rivals:
            seated = opponents = tuple(dict.fromkeys(seated))
            if sum(not entry.startswith(HOUSE_PREFIX) for entry in seated) == 1:
                opponents += (ONLY_HOUSE,)
        self._owed += sign * (slot is None)
        for entry in seated:
            load = self._load(entry)
            if slot is None:
                load.owed += sign
                _add(load.owing, group.number, sign)
            else:
                load.running += sign
            for opponent in opponents:
                if opponent != entry:
                    _add(load.opponents, opponent, sign)

    def _load(self, entry: str) -> Load:
        self.changed[entry] = None
        if (load := self.loads.get(entry)) is None:
            load = self.loads[entry] = Load()
        return load


def owe_nothing(plan: Plan, state: LadderState) -> None:
    for group in {**state.groups, **plan.increments.groups}.values():
        if group is not None and None in group.slots:
            plan.increments.cancel_owed(group)


def _add(counts: dict[T, int], key: T, change: int) -> None:
    if count := counts.pop(key, 0) + change:
        counts[key] = count


def _take(queue: dict[T, None], most: float) -> list[T]:
    taken = list(queue if len(queue) <= most else islice(queue, int(most)))
    for each in taken:
        del queue[each]
    return taken
