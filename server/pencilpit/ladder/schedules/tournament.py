"""Playing a tournament's pairings, whichever format draws them."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from pencilpit.ladder.fixture import FixtureMaker
from pencilpit.ladder.groups import Group
from pencilpit.ladder.model import Entry, Ladder
from pencilpit.ladder.schedules.contender import Contender
from pencilpit.ladder.schedules.schedule import LadderState, Offload, Plan
from pencilpit.ladder.schedules.seatings import Lineup
from pencilpit.ladder.schedules.slots import Slots, owe_nothing
from pencilpit.ladder.tournament.history import Event, Fielded, Finished, History, Leg, RoundPairing
from pencilpit.ladder.tournament.points import score_group
from pencilpit.ladder.tournament.table import DIGITS, TableRow, ranked, tally
from pencilpit.match.layout import SeatLayout


class Attendance(NamedTuple):
    disqualified: Collection[str]
    gone: Collection[str]
    """Those who will not be back, and so are not waited for."""
    is_away: Callable[[str], bool]


class TournamentFormat(ABC):
    """Who meets whom, and who is ahead."""

    def __init__(self, ladder: Ladder, layout: SeatLayout, offload: Offload) -> None:
        assert ladder.tournament is not None
        self.terms = ladder.tournament
        self.layout = layout
        self.offload = offload

    @property
    def tie_breaks(self) -> tuple[str, ...]:
        """The fields of a row that part those on equal points, in order."""
        return ()

    @abstractmethod
    def draw(self, history: History, attendance: Attendance) -> Sequence[Event]:
        """What follows once all that was drawn is scored. Nothing ends the tournament."""

    def rounds(self, history: History) -> int:
        """How many it is to have in all."""
        return len(history.rounds)

    def seating(self, leg: Leg) -> tuple[str, ...]:
        """Of its first match. From leg to leg, everyone gets new neighbours and partners."""
        first, *rest = leg.pairing.entries
        turn = leg.index % (len(rest) or 1)
        return first, *rest[turn:], *rest[:turn]

    def winner(self, history: History, pairing: RoundPairing) -> str | None:
        """Once it is settled, the one with the most points."""
        if not pairing.is_settled or len(pairing.entries) == 1:
            return None
        points = {each: round(pairing.points(each), DIGITS) for each in pairing.entries}
        first, second, *_ = sorted(points, key=points.__getitem__, reverse=True)
        return first if points[first] > points[second] else None

    def table(self, history: History, disqualified: Collection[str]) -> list[TableRow]:
        rows = tally(history, self.terms.format, self.layout.seats, disqualified)
        return ranked(rows.values(), self._merit(history), disqualified)

    def _merit(self, history: History) -> Callable[[TableRow], tuple[float, ...]]:
        return lambda row: (row.points, *(getattr(row, name) for name in self.tie_breaks))


class TournamentSchedule:
    """All that it decides is an event in the plan, so a plan that is lost loses nothing."""

    def __init__(self, maker: FixtureMaker, format: TournamentFormat) -> None:
        self._ladder = maker.ladder
        self._seats = maker.ladder.seats
        self._format = format
        self._slots = Slots(maker, self._seats, awaited=True)
        self._standstill = (-1, -1), 0
        """How far play had come when it last stood still, and since when it has."""

    def next(self, state: LadderState, active: Mapping[str, Contender], now: int) -> Plan:
        plan, history = self._slots.begin(state, active, math.inf), state.history
        assert history is not None
        if plan.more:
            return plan
        attendance = _attendance(state, active)
        if not history.seeds:
            fielded = (each for each in state.entries if each.fielded)
            plan.events.append(Fielded(seeded(self._ladder, fielded)))
        elif not history.unscored:
            plan.events += self._format.draw(history, attendance) or [Finished()]
            plan.closes = plan.events == [Finished()]
        else:
            self._play(plan, state, history, attendance)
            if not (plan.events or plan.fixtures or plan.more or state.progress.running):
                self._wait_for_the_absent(plan, state, history, attendance, now)
        plan.more |= bool(plan.events) and not plan.closes
        return plan

    def settle(self, state: LadderState) -> Plan:
        owe_nothing(plan := Plan(), state)
        for group in state.groups.values():
            if not _is_running(group):
                _score(plan, group)
        return plan

    def _play(
        self, plan: Plan, state: LadderState, history: History, attendance: Attendance
    ) -> None:
        slots = self._slots
        for number in sorted(state.groups):
            group = state.groups[number]
            gone = [each for each in group.entries if each in attendance.gone]
            if group.is_complete or (gone and not _is_running(group)):
                _score(plan, group, gone)
        slots.serve_owed(cancel_for_the_absent=False)
        free = {entry for entry, each in slots.active.items() if slots.has_room(each)}
        for number, leg in history.unscored.items():
            if len(free) < self._seats:
                return
            if free.issuperset(leg.pairing.entries) and number not in state.groups:
                if not slots.may_book():
                    return
                slots.book(Lineup(seating := self._format.seating(leg)), number)
                free -= {each for each in seating if not slots.has_room(slots.active[each])}

    def _wait_for_the_absent(
        self, plan: Plan, state: LadderState, history: History, attendance: Attendance, now: int
    ) -> None:
        """Nothing can be played without them. So until now, they lost nothing by being late."""
        reached = history.length, state.progress.started
        if self._standstill[0] != reached:
            self._standstill = reached, now
        left = self._standstill[1] + self._format.terms.grace_seconds * 1000 - now
        if left > 0 and awaited_entries(history, attendance):
            plan.wait_ms = left
            return
        for leg in history.unscored.values():
            if away := list(filter(attendance.is_away, leg.pairing.entries)):
                if group := state.groups.get(leg.number):
                    _score(plan, group, away)
                else:
                    unplayed = Group(leg.number, leg.pairing.entries, (None,) * self._seats)
                    plan.events.append(score_group(unplayed, away))


def seeded(ladder: Ladder, entries: Iterable[Entry]) -> tuple[str, ...]:
    """In the order in which the ladder names its players, or else in that of entry."""
    named = {player: place for place, player in enumerate(ladder.players or ())}
    order = sorted(entries, key=lambda each: (named.get(each.player, len(named)), each.number))
    return tuple(each.key for each in order)


def awaited_entries(history: History, attendance: Attendance) -> list[str]:
    """Those who are away, and whose return would let a pairing be played."""
    due = (leg.pairing.entries for leg in history.unscored.values())
    open_to = {
        e for entries in due if not any(e in attendance.gone for e in entries) for e in entries
    }
    return [entry for entry in history.seeds if entry in open_to and attendance.is_away(entry)]


def _attendance(state: LadderState, active: Mapping[str, Contender]) -> Attendance:
    disqualified = {each.key for each in state.entries if each.disqualified}
    gone = disqualified | {each.key for each in state.entries if each.player in state.excused}

    def is_away(entry: str) -> bool:
        if entry in gone or (found := active.get(entry)) is None:
            return True
        return not found.concurrency or state.room.get(found.player, 1) <= 0

    return Attendance(disqualified, gone, is_away)


def _is_running(group: Group) -> bool:
    return any(isinstance(slot, str) for slot in group.slots)


def _score(plan: Plan, group: Group, absent: Collection[str] = ()) -> None:
    if None in group.slots and group.number not in plan.increments.groups:
        plan.increments.cancel_owed(group)
    plan.increments.forget(group)
    plan.events.append(score_group(group, absent))
