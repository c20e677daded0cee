"""A duel plays pairs between two players, until its sequential test decides."""

from collections.abc import Iterator, Sequence
from itertools import count
from random import Random
from typing import Literal, TypeAlias

from msgspec import Struct

from pencilpit.ladder.fixture import FixtureMaker
from pencilpit.ladder.model import DUEL_PREFIX, Entry, Ladder, Progress
from pencilpit.ladder.ratings.sprt import Sprt
from pencilpit.ladder.ratings.tally import Score, Tally
from pencilpit.ladder.results import score_of
from pencilpit.ladder.schedules.ladder import LadderSchedule
from pencilpit.ladder.schedules.pairing import Contender
from pencilpit.ladder.schedules.schedule import LadderState, Plan

DuelStatus: TypeAlias = Literal["waiting", "playing", "finished", "called_off"]

_MOST_GROUPS_AHEAD = 600
"""The test waits for its oldest pair, so while one hangs it is no use to play on and on."""


class DuelSchedule:
    def __init__(self, maker: FixtureMaker, rng: Random) -> None:
        ladder = maker.ladder
        assert ladder.duel and ladder.players and ladder.max_matches
        self._on_trial = ladder.players[0]
        self._margin = ladder.duel.margin
        self._max_pairs = ladder.max_matches // 2
        self._pairing = LadderSchedule(maker, rng)

    def next(self, state: LadderState, active: Sequence[Contender], now: int) -> Plan:
        plan = Plan()
        sprt = self._test(plan, state)
        if sprt.verdict is not None:
            plan.closes = True
            self._pairing.owe_nothing(plan, state)
        else:
            # The test takes every pair in turn, so a second match is owed for as long as it must.
            room = _MOST_GROUPS_AHEAD - (state.progress.groups - sprt.taken)
            self._pairing.fill(plan, state, active, now, max(0, room), awaited=True)
        return plan

    def settle(self, state: LadderState) -> Plan:
        plan = self._pairing.settle(state)
        if state.progress.aborted_by_owner and state.sprt.verdict is None:
            # What is left are the pairs that ended soonest. They give a figure, but no verdict.
            sprt = state.sprt
            for score in self._scores(state):
                sprt = sprt.take(score, state.tally)
            self._keep(plan, state, sprt)
        elif not state.progress.called_off:
            self._test(plan, state)
        return plan

    def _test(self, plan: Plan, state: LadderState) -> Sprt:
        sprt = state.sprt.update(self._scores(state), state.tally, self._margin, self._max_pairs)
        self._keep(plan, state, sprt)
        return sprt

    def _keep(self, plan: Plan, state: LadderState, sprt: Sprt) -> None:
        if sprt != state.sprt:
            plan.sprt = sprt
        for number in range(state.sprt.taken, sprt.taken):
            plan.increments.forget(state.groups[number])

    def _scores(self, state: LadderState) -> Iterator[Score | None]:
        for number in count(state.sprt.taken):
            if (group := state.groups.get(number)) is None or not group.is_complete:
                return
            first, second = group.entries
            is_first = first.partition("|")[0] == self._on_trial
            yield score_of(group, first, second) if is_first else score_of(group, second, first)


class DuelSnapshot(Struct, frozen=True):
    ladder: Ladder
    progress: Progress
    entries: Sequence[Entry]
    sprt: Sprt
    tally: Tally

    @property
    def id(self) -> str:
        return self.ladder.name.removeprefix(DUEL_PREFIX)

    @property
    def sides(self) -> list[Entry | None]:
        """One a player; None until it accepts."""
        by_player = {entry.player: entry for entry in self.entries}
        return [by_player.get(player) for player in self.ladder.players or ()]

    @property
    def status(self) -> DuelStatus:
        if self.sprt.verdict is not None:
            return "finished" if self.progress.status == "finished" else "playing"
        if self.progress.called_off:
            return "called_off"
        return "playing" if all(self.sides) else "waiting"

    @property
    def outcomes(self) -> tuple[int, int, int]:
        """The first player's wins, draws and losses."""
        tally, entry = self.tally, self.sides[0]
        wins, draws, losses = int(tally.wins), int(tally.draws), int(tally.losses)
        is_first = entry is not None and tally.first == entry.number
        return (wins, draws, losses) if is_first else (losses, draws, wins)
