"""A duel plays groups between two players, until its sequential test decides."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Literal, TypeAlias

from msgspec import Struct

from pencilpit.game.plugin import Plugin
from pencilpit.ladder.fixture import FixtureMaker
from pencilpit.ladder.model import DUEL_PREFIX, Entry, Ladder, Progress, duel_filler, player_of
from pencilpit.ladder.ratings.sprt import Sprt
from pencilpit.ladder.ratings.tally import Score, Tally
from pencilpit.ladder.results import score_of
from pencilpit.ladder.schedules.contender import Contender
from pencilpit.ladder.schedules.schedule import LadderState, Plan
from pencilpit.ladder.schedules.seatings import duel_lineup, group_size
from pencilpit.ladder.schedules.slots import Slots, owe_nothing
from pencilpit.match.layout import layout_of

DuelStatus: TypeAlias = Literal["waiting", "playing", "finished", "called_off"]

_MOST_GROUPS_AHEAD = 600
"""The test waits for its oldest pair, so while one hangs it is no use to play on and on."""


class DuelSchedule:
    def __init__(self, maker: FixtureMaker) -> None:
        ladder, self._layout = maker.ladder, maker.layout
        assert ladder.duel and ladder.players and ladder.max_matches
        filler = duel_filler(ladder, maker.plugin)
        self._players = (*ladder.players, filler) if filler else ladder.players
        self._margin, self._roles = ladder.duel.margin, ladder.duel.roles
        size = group_size(ladder, self._layout)
        self._max_pairs = ladder.max_matches // size
        self._max_matches = self._max_pairs * size
        self._slots = Slots(maker, size if ladder.seats > 1 else 1, awaited=True)

    def next(self, state: LadderState, active: Mapping[str, Contender], now: int) -> Plan:
        left = self._max_matches - state.progress.started
        plan = self._slots.begin(state, active, left)
        sprt = self._test(plan, state)
        if sprt.verdict is None and not plan.more:
            # The test takes every group in turn, so a match is owed for as long as it must.
            self._slots.serve_owed(cancel_for_the_absent=False)
            self._book(active, _MOST_GROUPS_AHEAD - (state.progress.groups - sprt.taken))
        if sprt.verdict is not None or len(plan.fixtures) == left:
            plan.closes = True
            owe_nothing(plan, state)
        return plan

    def _book(self, active: Mapping[str, Contender], most_groups: int) -> None:
        slots, by_player = self._slots, {each.player: each for each in active.values()}
        if not all(player in by_player for player in self._players):
            return
        seated = [by_player[player] for player in self._players]
        lineup = duel_lineup(self._layout, *(each.entry for each in seated), roles=self._roles)
        for _ in range(most_groups):
            if not (all(map(slots.has_room, seated)) and slots.may_book()):
                return
            slots.book(lineup)

    def settle(self, state: LadderState) -> Plan:
        owe_nothing(plan := Plan(), state)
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
            first, second = (group.entries[index] for index in group.rivals or (0, 1))
            is_first = player_of(first) == self._players[0]
            yield score_of(group, first, second) if is_first else score_of(group, second, first)


class DuelSnapshot(Struct, frozen=True):
    ladder: Ladder
    progress: Progress
    entries: Sequence[Entry]
    sprt: Sprt
    tally: Tally
    group_size: int = 2
    filler: str | None = None
    """The house bot in the other seats, if there are any."""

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


def snapshot_of(
    plugin: Plugin, ladder: Ladder, state: LadderState, entries: Sequence[Entry]
) -> DuelSnapshot:
    size = group_size(ladder, layout_of(plugin, ladder.options, ladder.seats))
    filler = duel_filler(ladder, plugin)
    return DuelSnapshot(ladder, state.progress, entries, state.sprt, state.tally, size, filler)
