"""A ladder pairs whoever is there, for ever or up to a number of matches."""

import math
from collections import Counter
from collections.abc import Sequence
from random import Random

from pencilpit.ladder.fixture import FixtureMaker
from pencilpit.ladder.groups import Group
from pencilpit.ladder.model import allowance
from pencilpit.ladder.schedules.pairing import Contender, Pairer, Seats
from pencilpit.ladder.schedules.schedule import LadderState, Plan

_LEAST_LEAD = 4
_LEAD_SHARE = 0.1


class LadderSchedule:
    def __init__(self, maker: FixtureMaker, rng: Random) -> None:
        self._maker = maker
        self._ladder = ladder = maker.ladder
        self._pairer = Pairer(rng)
        self._awaited_players = set(ladder.players or ()) if ladder.max_matches else set()
        self._lead = math.inf
        if ladder.players and ladder.max_matches:
            # Or the quick ones would use up the matches, and leave a slow one unrated.
            self._lead = max(_LEAST_LEAD, ladder.max_matches / len(ladder.players) * _LEAD_SHARE)

    def next(self, state: LadderState, active: Sequence[Contender], now: int) -> Plan:
        plan = Plan()
        absent = self._awaited_players - state.excused - {each.player for each in active}
        if absent and not state.progress.started:
            return plan
        there = {each.entry for each in active}
        for group in state.groups.values():
            if None in group.slots and not there.issuperset(group.entries):
                plan.increments.cancel_owed(group)
        self.fill(plan, state, active, now)
        return plan

    def settle(self, state: LadderState) -> Plan:
        plan = Plan()
        self.owe_nothing(plan, state)
        return plan

    def fill(
        self,
        plan: Plan,
        state: LadderState,
        active: Sequence[Contender],
        now: int,
        most_groups: float = math.inf,
        awaited: bool = False,
    ) -> None:
        """Add matches for the free slots, the owed ones first, and close at the cap."""
        running: Counter[Seats] = Counter()
        owed: dict[str, Seats] = {}
        for group in state.groups.values():
            first, second = group.entries
            for slot, seats in zip(group.slots, ((first, second), (second, first)), strict=True):
                if type(slot) is str:
                    running[seats] += 1
                elif slot is None:
                    owed[str(group.number)] = seats
        left = allowance(self._ladder.max_matches, state.progress.started)
        most = min(left, len(owed) + 2 * most_groups)
        pairings = self._pairer.plan(active, running, owed, now / 1000, most, self._lead)
        for number in pairings.seconds:
            group = state.groups[int(number)]
            self._start(plan, group, group.owed())
        for count, (seats, at_once) in enumerate(pairings.pairs, state.progress.groups):
            group = Group(count, seats, (None, None), self._maker.group_seed(count), awaited)
            plan.increments.open(group)
            self._start(plan, group, list(range(at_once)))
        plan.held = pairings.held
        if len(plan.fixtures) == left:
            plan.closes = True
            self.owe_nothing(plan, state)

    def owe_nothing(self, plan: Plan, state: LadderState) -> None:
        for group in {**state.groups, **plan.increments.groups}.values():
            if group is not None and None in group.slots:
                plan.increments.cancel_owed(group)

    def _start(self, plan: Plan, group: Group, slots: list[int]) -> None:
        for slot, fixture in zip(slots, self._maker.fixtures(group, slots), strict=True):
            plan.increments.start(group, slot, fixture.id)
            plan.fixtures.append(fixture)
