"""A ladder pairs whoever is there, for ever or up to a number of matches."""

import math
from collections.abc import Iterable, Mapping
from random import Random

from pencilpit.ladder.fixture import FixtureMaker
from pencilpit.ladder.model import Ladder, allowance
from pencilpit.ladder.schedules.contender import Contender
from pencilpit.ladder.schedules.pairing import Pairer
from pencilpit.ladder.schedules.schedule import LadderState, Plan
from pencilpit.ladder.schedules.slots import Slots, owe_nothing

_LEAST_LEAD = 4
_LEAD_SHARE = 0.1


class LadderSchedule:
    def __init__(self, maker: FixtureMaker, rng: Random) -> None:
        self._ladder = ladder = maker.ladder
        layout = maker.layout
        # With roles, the size of a group depends on who is in it.
        self._slots = Slots(maker, 1 if layout.roles else layout.seats)
        self._pairer = Pairer(self._slots, layout, rng)
        self.lead = math.inf
        """How many matches an entry may be ahead of the hindmost."""
        if ladder.players and ladder.max_matches:
            # Or the quick ones would use up the matches, and leave a slow one unrated.
            self.lead = max(_LEAST_LEAD, ladder.max_matches / len(ladder.players) * _LEAD_SHARE)

    def next(self, state: LadderState, active: Mapping[str, Contender], now: int) -> Plan:
        left = allowance(self._ladder.max_matches, state.progress.started)
        plan = self._slots.begin(state, active, left)
        if plan.more or awaited_players(self._ladder, state, active.values()):
            self._pairer.catch_up()
            return plan
        self._slots.serve_owed(cancel_for_the_absent=True)
        plan.held = self._pairer.pair(now / 1000, self.lead)
        if len(plan.fixtures) == left:
            plan.closes = True
            owe_nothing(plan, state)
        return plan

    def settle(self, state: LadderState) -> Plan:
        plan = Plan()
        owe_nothing(plan, state)
        return plan


def awaited_players(ladder: Ladder, state: LadderState, active: Iterable[Contender]) -> list[str]:
    """Named players with a number of matches start together."""
    if (
        not (ladder.players and ladder.max_matches)
        or state.progress.started
        or state.progress.begun
    ):
        return []
    there = state.excused | {each.player for each in active}
    return [player for player in ladder.players if player not in there]
