"""Who plays whom next. docs/ratings.md states the rules that this file keeps."""

import math
from bisect import bisect_left, insort
from collections.abc import Iterable, Iterator
from heapq import heapify, heappop, heappush
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

from pencilpit.game.plugin import HOUSE_PREFIX
from pencilpit.ladder.ratings.tally import ELO
from pencilpit.ladder.schedules.contender import Contender
from pencilpit.ladder.schedules.seatings import Lineup, Table
from pencilpit.ladder.schedules.slots import ONLY_HOUSE, Slots
from pencilpit.match.layout import SeatLayout

_NEAR_PLACES = 3
_SLOW_FACTOR = 10
_SLOW_MS = 1000
_ALL_SLOW = "|slow"
"""Stands for all of an entry's slow opponents together."""
_FEW = 24
"""Up to this many free entries are all weighed, in every plan. More are sampled."""
_SAMPLED = 4
_MOST_LOOKED_AT = 128
_TWO_ALIKE = SeatLayout(2)


class _Debt(NamedTuple):
    """Slot time that a share has taken beyond its due, which it pays back by taking less."""

    seconds: float
    rate: float
    since: float

    def at(self, now: float) -> float:
        return max(0, self.seconds + self.rate * (now - self.since))


class _Ranking:
    """Entries in the order of some number."""

    def __init__(self) -> None:
        self.order: list[tuple[float, str]] = []
        self._keys: dict[str, tuple[float, str]] = {}

    def __iter__(self) -> Iterator[str]:
        return (entry for _, entry in self.order)

    def set(self, entry: str, value: float | None) -> None:
        if (old := self._keys.get(entry)) is not None:
            if old[0] == value:
                return
            del self.order[bisect_left(self.order, self._keys.pop(entry))]
        if value is not None:
            self._keys[entry] = value, entry
            insort(self.order, (value, entry))

    def place(self, entry: str) -> int:
        return bisect_left(self.order, self._keys[entry])


class Pairer:
    """Pairs one ladder. Besides indexes, it remembers who has lately taken too much of whom."""

    def __init__(self, slots: Slots, layout: SeatLayout, rng: Random) -> None:
        self._slots = slots
        self._active = slots.active
        self._layout = layout
        self._rng = rng
        self._by_rating, self._by_pace, self._free = _Ranking(), _Ranking(), _Ranking()
        self._house: dict[str, None] = {}
        self._due: dict[str, None] = {}
        """The free entries that have not been tried since they changed."""
        self._debts: dict[str, dict[str, _Debt]] = {}
        self._choices: dict[tuple[str, str], bool] = {}
        self._now = 0.0
        self._too_far_ahead = math.inf
        self._held = self._was_cut_short = False

    def catch_up(self) -> None:
        """Either this or `pair` must follow each `Slots.begin`."""
        self._index(self._slots.changed)

    def pair(self, now: float, lead: float = math.inf) -> bool:
        """Book the free slots. True if a group was held back that the passing of time will allow.

        Those that have each started `lead` more than the hindmost do not meet.
        """
        slots, free = self._slots, self._free.order
        self._now, self._choices = now, {}
        self._held &= self._was_cut_short
        self._index(slots.changed)
        if not self._was_cut_short:
            others = free if len(free) <= _FEW else self._rng.sample(free, _SAMPLED)
            self._due.update({entry: None for _, entry in others})
        queue = [(self._rank(entry), self._rng.random(), entry) for entry in self._due]
        heapify(queue)
        while queue and slots.may_book():
            rank, _, entry = heappop(queue)
            if entry in self._due and rank == self._rank(entry):
                self._try(self._active[entry], lead)
            if entry in self._due:
                heappush(queue, (self._rank(entry), self._rng.random(), entry))
        self._was_cut_short = not slots.spend(0)
        if len(self._active) > 2 or self._debts:
            for entry in self._active if len(self._active) <= _FEW else slots.changed:
                self._reckon_debts(entry)
        return self._held

    def _index(self, entries: Iterable[str]) -> None:
        for entry in entries:
            c = self._active.get(entry)
            is_free = c is not None and self._slots.has_room(c)
            self._by_rating.set(entry, c.rating if c else None)
            self._by_pace.set(entry, c.pace_ms if c else None)
            self._free.set(entry, c.rating if c and is_free else None)
            if is_free:
                self._due[entry] = None
            else:
                self._due.pop(entry, None)
            if c is None:
                self._house.pop(entry, None)
                self._debts.pop(entry, None)
            elif (c.filler and c.hosted is None) or entry.startswith(HOUSE_PREFIX):
                self._house[entry] = None

    def _rank(self, entry: str) -> tuple[bool, int, float]:
        c = self._active[entry]
        return c.filler, self._slots.loads[entry].total, -c.half_width

    def _try(self, one: Contender, lead: float) -> None:
        if lead < math.inf:
            self._too_far_ahead = min(map(self._started, self._active.values())) + lead
        # Another version of its player may have taken the last of their room.
        table = self._table_for(one) if self._slots.has_room(one) else None
        if table is None:
            self._slots.spend(1)
            del self._due[one.entry]
        else:
            self._slots.book(lineup := table.lineup())
            if len(self._active) == 2 and self._layout == _TWO_ALIKE:
                self._fill_for_two(*table.seated)
            self._index(lineup.entries)

    def _fill_for_two(self, a: Contender, b: Contender) -> None:
        """Two who are alone have nothing to weigh, and may have a thousand slots to fill."""
        slots, orders = self._slots, (Lineup((a.entry, b.entry)), Lineup((b.entry, a.entry)))
        if not (a.filler and b.filler):
            while slots.has_room(a) and slots.has_room(b) and slots.may_book():
                slots.book(orders[self._rng.random() < 0.5])

    def _table_for(self, one: Contender) -> Table | None:
        table = Table(self._layout, self._rng)
        if not table.add(one):
            return None
        if not table.vacancies:
            return None if (one.filler and one.settled) or self._is_ahead(one) else table
        others = [c for c in self._candidates(one) if self._may_meet(one, c)]
        if len(others) > 1:
            others.sort(key=lambda c: self._rng.expovariate(_information_gain(one, c)))
        if self._is_ahead(one):
            others.sort(key=self._is_ahead)
        table.add_all(c for c in others if self._suits(c, table.seated[1:]))
        if len(table.seated) == 1 or all(map(self._is_ahead, table.seated)):
            return None
        if table.vacancies:
            self._repeat_the_house(table)
        visitors = [c for c in table.seated if not c.filler]
        is_lonely = self._layout.seats > 2 and len(visitors) == 1
        if table.vacancies or (is_lonely and self._has_had_its_due(visitors[0], ONLY_HOUSE)):
            return None
        return table

    def _candidates(self, one: Contender) -> list[Contender]:
        """The free entries. Of a crowd: the nearest, the quickest, the house, and a few more."""
        entries: Iterable[str] = self._free
        free, reach = self._free.order, _SAMPLED + self._layout.seats
        if len(free) > max(_FEW, 2 * reach):
            place = self._free.place(one.entry)
            some = free[max(0, place - reach) : place + reach] + self._rng.sample(free, _SAMPLED)
            quickest = islice(self._by_pace, _SAMPLED)
            entries = dict.fromkeys([*(entry for _, entry in some), *quickest, *self._house])
        contenders = map(self._active.__getitem__, entries)
        return [c for c in contenders if c.player != one.player and self._slots.has_room(c)]

    def _repeat_the_house(self, table: Table) -> None:
        """A house bot that is there to be rated takes only seats that nobody else could."""
        house = [c for c in table.seated if c.entry in self._house]
        if house and not all(c.filler for c in house):
            (everyone := Table(self._layout)).add_all(self._active.values())
            if everyone.vacancies < table.vacancies:
                return
        for contender in islice(cycle(house), table.vacancies):
            table.add_again(contender)

    def _may_meet(self, a: Contender, b: Contender) -> bool:
        if (
            a.filler
            and b.filler
            and (a.hosted or b.hosted or (a.settled and b.settled) or self._fillers_are_meeting())
        ):
            return False
        if len(self._active) == 2:
            return True  # Neither has a choice.
        return self._worth_a_slot(a, b) and not any(
            self._has_had_its_due(c, share)
            for c, other in ((a, b), (b, a))
            if (share := self._share(c, other))
        )

    def _suits(self, newcomer: Contender, seated: list[Contender]) -> bool:
        """Between those who are only fellow guests, nothing but slowness is rationed."""
        return not any(
            self._share(c, other) == _ALL_SLOW and self._has_had_its_due(c, _ALL_SLOW)
            for each in seated
            for c, other in ((newcomer, each), (each, newcomer))
        )

    def _fillers_are_meeting(self) -> bool:
        fillers = [entry for entry in self._house if self._active[entry].filler]
        return any(b in self._slots.loads[a].opponents for a in fillers for b in fillers)

    def _worth_a_slot(self, a: Contender, b: Contender) -> bool:
        """An idle bot takes any opponent. A busy one waits for a near one to come free."""
        place = self._by_rating.place
        return (
            (not self._slots.loads[a.entry].total and not a.filler)
            or abs(a.rating - b.rating) <= (a.half_width + b.half_width) / 2
            or abs(place(a.entry) - place(b.entry)) <= _NEAR_PLACES * (self._layout.seats - 1)
            or bool(a.roles or b.roles)  # Its neighbours may all want the same seat.
        )

    def _started(self, c: Contender) -> int:
        return c.started + self._slots.loads[c.entry].started_now + self._slots.loads[c.entry].owed

    def _is_ahead(self, c: Contender) -> bool:
        return self._too_far_ahead < math.inf and self._started(c) >= self._too_far_ahead

    def _share(self, c: Contender, other: Contender) -> str | None:
        """What playing `other` counts against, if anything."""
        if other.pace_ms > max(_SLOW_MS, _SLOW_FACTOR * c.pace_ms):
            return _ALL_SLOW
        return None if other.filler and self._layout.seats > 2 else other.entry

    def _due_of(self, share: str) -> float:
        """The part of an entry's slots. Among few entries for the seats, none is easy to avoid."""
        seats = self._layout.seats
        if share == ONLY_HOUSE or len(self._active) >= 2 * seats:
            return 0.5
        return 1 - 1 / seats

    def _taken(self, c: Contender) -> dict[str, int]:
        taken: dict[str, int] = {}
        for opponent, matches in self._slots.loads[c.entry].opponents.items():
            other = self._active.get(opponent)
            if share := self._share(c, other) if other else opponent == ONLY_HOUSE and opponent:
                taken[share] = taken.get(share, 0) + matches
        return taken

    def _has_had_its_due(self, c: Contender, share: str) -> bool:
        taken = self._taken(c) if share == _ALL_SLOW else self._slots.loads[c.entry].opponents
        is_over = taken.get(share, 0) >= c.concurrency * self._due_of(share)
        debt = (debts := self._debts.get(c.entry)) and debts.get(share)
        if (is_over or (debt and debt.at(self._now))) and self._has_a_choice(c, share):
            self._held |= not is_over
            return True
        return False

    def _reckon_debts(self, entry: str) -> None:
        if (c := self._active.get(entry)) is None:
            return
        old, taken, debts = self._debts.pop(entry, {}), self._taken(c), {}
        for share in {**old, **taken}:
            seconds, due = old[share].at(self._now) if share in old else 0, self._due_of(share)
            part = min(taken.get(share, 0) / max(c.concurrency, 1), 1)
            if seconds or part > due:
                rate = part - due if part and self._has_a_choice(c, share) else -due
                debts[share] = _Debt(seconds, rate, self._now)
        if debts:
            self._debts[entry] = debts

    def _has_a_choice(self, c: Contender, share: str) -> bool:
        """Whether it could have a match without this share, for which slots are worth keeping."""
        if (known := self._choices.get((c.entry, share))) is None:
            known = self._choices[c.entry, share] = not c.filler and self._can_avoid(c, share)
        return known

    def _can_avoid(self, c: Contender, share: str) -> bool:
        (table := Table(self._layout)).add(c)
        for entry in islice(self._by_pace, _MOST_LOOKED_AT):
            other = self._active[entry]
            if other.allowance <= 0 or (share == ONLY_HOUSE and other.filler):
                continue
            if self._share(c, other) == share:
                if share == _ALL_SLOW:
                    break  # So is everyone after it.
            elif table.add(other) and (other.filler or share == ONLY_HOUSE or not table.vacancies):
                return True
        return False


def _information_gain(one: Contender, other: Contender) -> float:
    """How much a match would teach: most when it could go either way and ratings are unsure."""
    variance = (one.half_width**2 + other.half_width**2) / (2 * ELO) ** 2
    lead = (one.rating - other.rating) / ELO / math.sqrt(1 + math.pi * variance / 8)
    closeness = 1 - math.tanh(lead / 2) ** 2
    # The floor keeps distant entries meeting now and then, which ties the scale together.
    return (closeness**4 + 0.01) * min(variance, 1) + 1e-12
