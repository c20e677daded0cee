"""Who plays whom next. docs/ratings.md states the rules that this file keeps."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple, TypeAlias

from pencilpit.ladder.ratings.tally import ELO

Seats: TypeAlias = tuple[str, str]
"""Two entries in seat order."""

_NEAR_PLACES = 3
_SLOW_FACTOR = 10
_SLOW_MS = 1000
_ALL_SLOW = ""
"""Stands for all of an entry's slow opponents together."""


@dataclass(slots=True)
class Contender:
    """An active entry."""

    entry: str
    player: str
    concurrency: int
    allowance: float = math.inf
    """How many more matches it may start."""
    rating: float = 1500
    half_width: float = 1000
    pace_ms: float = 0
    """How long it thinks in a whole match."""
    filler: bool = False
    """A house bot on an open ladder, there for the sake of the others."""
    settled: bool = False
    """Two fillers meet only while one of them is not settled."""
    started: int = 0


class Pairings(NamedTuple):
    seconds: list[str]
    """The ids of owed pairs whose second match starts now."""
    pairs: list[tuple[Seats, int]]
    """New pairs, each with the number of its matches that start now: 2, or 1 with 1 owed."""
    held: bool
    """Whether a pair was held back that the mere passing of time will allow."""


class Pairer:
    """Pairs one ladder. It remembers only who has lately taken too much of whose time."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._then = 0.0
        self._excess: dict[Seats, float] = {}
        self._debt: dict[Seats, float] = {}

    def plan(
        self,
        contenders: Sequence[Contender],
        running: Mapping[Seats, int],
        owed: Mapping[str, Seats],
        now: float,
        allowance: float = math.inf,
        lead: float = math.inf,
    ) -> Pairings:
        """Fill the free slots, starting at most `allowance` matches.

        Two that have each started `lead` more than the hindmost do not meet.
        """
        self._settle_debts(now)
        table = _Table(contenders, running, allowance, lead)
        seconds = [pair for pair, seats in owed.items() if table.serve(seats)]
        pairs = []
        waiting = [c for c in contenders if table.has_room(c)]
        self._rng.shuffle(waiting)
        while len(waiting) > 1 and table.allowance > 0:
            one = min(waiting, key=lambda c: (c.filler, table.load[c.entry], -c.half_width))
            others = [c for c in waiting if table.may_meet(one, c, self._debt)]
            if not others:
                waiting.remove(one)
                continue
            other = others[0] if len(others) == 1 else self._choose(one, others)
            a, b = (one, other) if self._rng.random() < 0.5 else (other, one)
            pairs.append(((a.entry, b.entry), table.book(a, b)))
            waiting = [c for c in waiting if table.has_room(c)]
        self._excess = table.excess()
        return Pairings(seconds, pairs, table.held)

    def _choose(self, one: Contender, others: list[Contender]) -> Contender:
        return self._rng.choices(others, [_information_gain(one, other) for other in others])[0]

    def _settle_debts(self, now: float) -> None:
        """Slot time taken beyond a half share is paid back by taking less."""
        elapsed, self._then = now - self._then, now
        self._debt = {
            share: debt
            for share in self._excess.keys() | self._debt.keys()
            if (debt := self._debt.get(share, 0) + elapsed * self._excess.get(share, -0.5)) > 0
        }


def _information_gain(one: Contender, other: Contender) -> float:
    """How much a match would teach: most when it could go either way and ratings are unsure."""
    variance = (one.half_width**2 + other.half_width**2) / (2 * ELO) ** 2
    lead = (one.rating - other.rating) / ELO / math.sqrt(1 + math.pi * variance / 8)
    closeness = 1 - math.tanh(lead / 2) ** 2
    # The floor keeps distant entries meeting now and then, which ties the scale together.
    return (closeness**4 + 0.01) * min(variance, 1) + 1e-12


class _Table:
    """The slots of a ladder's contenders, as one plan fills them."""

    def __init__(
        self,
        contenders: Sequence[Contender],
        running: Mapping[Seats, int],
        allowance: float,
        lead: float,
    ) -> None:
        self.allowance = allowance
        self.held = False
        self.load: Counter[str] = Counter()
        self._contenders = {c.entry: c for c in contenders}
        self._left = {c.entry: c.allowance for c in contenders}
        self._lead = lead
        self._started = {c.entry: c.started for c in contenders}
        self._hindmost = min(self._started.values(), default=0)
        self._place = {c.entry: n for n, c in enumerate(sorted(contenders, key=lambda c: c.rating))}
        self._taken: Counter[Seats] = Counter()
        self._among_fillers = 0
        for (a, b), count in running.items():
            self._occupy(a, b, count)

    def has_room(self, c: Contender) -> bool:
        """Room for a whole pair, or for half of one where there never could be more."""
        free = c.concurrency - self.load[c.entry]
        return self._left[c.entry] > 0 and free >= (2 if c.concurrency % 2 == 0 else 1)

    def serve(self, seats: Seats) -> bool:
        """Start an owed match if both have room. If not, it keeps its place in their slots."""
        if not all(entry in self._contenders for entry in seats):
            return False
        a, b = (self._contenders[entry] for entry in seats)
        if min(self._left[a.entry], self._left[b.entry], self.allowance) < 1:
            return False
        fits = all(self.load[c.entry] < c.concurrency for c in (a, b))
        self._spend(a, b, 1)
        return fits

    def may_meet(self, a: Contender, b: Contender, debt: Mapping[Seats, float]) -> bool:
        if a.player == b.player or not self._worth_a_slot(a, b):
            return False
        if min(self._started[a.entry], self._started[b.entry]) >= self._hindmost + self._lead:
            return False
        if a.filler and b.filler and (self._among_fillers or (a.settled and b.settled)):
            return False
        for c, other in ((a, b), (b, a)):
            share = self._share(c, other)
            over = self._taken[share] >= c.concurrency / 2
            if (over or share in debt) and self._has_a_choice(c, share):
                self.held |= not over
                return False
        return True

    def book(self, a: Contender, b: Contender) -> int:
        matches = int(min(2, self._left[a.entry], self._left[b.entry], self.allowance))
        at_once = min(matches, *(c.concurrency - self.load[c.entry] for c in (a, b)))
        self._spend(a, b, matches)
        return at_once

    def excess(self) -> dict[Seats, float]:
        """By how much each share that is in use exceeds half of its entry's slots."""
        return {
            share: min(taken / max(c.concurrency, 1), 1) - 0.5
            for share, taken in self._taken.items()
            if taken and self._has_a_choice(c := self._contenders[share[0]], share)
        }

    def _worth_a_slot(self, a: Contender, b: Contender) -> bool:
        """An idle bot takes any opponent. A busy one waits for a near one to come free."""
        return (
            (not self.load[a.entry] and not a.filler)
            or abs(self._place[a.entry] - self._place[b.entry]) <= _NEAR_PLACES
            or abs(a.rating - b.rating) <= (a.half_width + b.half_width) / 2
        )

    def _spend(self, a: Contender, b: Contender, matches: int) -> None:
        self._occupy(a.entry, b.entry, matches)
        for c in (a, b):
            self._left[c.entry] -= matches
            self._started[c.entry] += matches
        if self._lead < math.inf:
            self._hindmost = min(self._started.values())
        self.allowance -= matches

    def _occupy(self, first: str, second: str, matches: int) -> None:
        self.load[first] += matches
        self.load[second] += matches
        a, b = self._contenders.get(first), self._contenders.get(second)
        if a and b:
            self._taken[self._share(a, b)] += matches
            self._taken[self._share(b, a)] += matches
            self._among_fillers += a.filler and b.filler

    def _share(self, c: Contender, other: Contender) -> Seats:
        slow = other.pace_ms > max(_SLOW_MS, _SLOW_FACTOR * c.pace_ms)
        return c.entry, _ALL_SLOW if slow else other.entry

    def _has_a_choice(self, c: Contender, share: Seats) -> bool:
        """Whether it has an opponent outside this share, for whom slots are worth keeping."""
        return not c.filler and any(
            other.player != c.player and other.allowance > 0 and self._share(c, other) != share
            for other in self._contenders.values()
        )
