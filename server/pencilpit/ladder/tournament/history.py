"""A tournament is a list of events, to which each plan may add. All else follows from them.

Events are stored by position: add a field only at the end, with a default.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

from msgspec import Struct


class Fielded(Struct, frozen=True, array_like=True, tag="fielded"):
    entries: tuple[str, ...]
    """The best seed first."""


class Paired(Struct, frozen=True, array_like=True, tag="paired", gc=False):
    entries: tuple[str, ...]


class Bye(Struct, frozen=True, array_like=True, tag="bye", gc=False):
    """A round off, with its points, for want of an opponent."""

    entry: str


class Drawn(Struct, frozen=True, array_like=True, tag="drawn"):
    """The next round."""

    draw: tuple[Paired | Bye, ...]
    groups: int
    """For each pairing."""


class Extended(Struct, frozen=True, array_like=True, tag="extended"):
    """One more group for the pairings at these places in the latest round."""

    positions: tuple[int, ...]


class MatchScore(Struct, frozen=True, array_like=True, gc=False):
    match: str
    """Empty if it never started."""
    points: tuple[float, ...] = ()
    """For its entries in sorted order. Empty if it counts for nothing."""
    absent: tuple[str, ...] = ()
    """Those for want of whom it was not played out."""


class Scored(Struct, frozen=True, array_like=True, tag="scored", gc=False):
    group: int
    matches: tuple[MatchScore, ...]


class Finished(Struct, frozen=True, array_like=True, tag="finished"):
    """It has run its course."""


Event: TypeAlias = Fielded | Drawn | Extended | Scored | Finished


@dataclass(slots=True, eq=False)
class RoundPairing:
    """Entries that meet in a round, for one group or several."""

    round: int
    entries: tuple[str, ...]
    legs: list["Leg"] = field(default_factory=list)

    @property
    def is_settled(self) -> bool:
        return all(leg.matches is not None for leg in self.legs)

    def scores(self) -> Iterator[tuple[MatchScore, dict[str, float]]]:
        """Each match that counts, with its points by entry."""
        entries = sorted(self.entries)
        for leg in self.legs:
            for each in leg.matches or ():
                if each.points:
                    yield each, dict(zip(entries, each.points, strict=True))

    def points(self, entry: str) -> float:
        return sum(points[entry] for _, points in self.scores())


@dataclass(slots=True, eq=False)
class Leg:
    """One of a pairing's groups. Its number depends on no timing, and so nor does its seed."""

    number: int
    pairing: RoundPairing
    index: int
    """Its place among the pairing's."""
    matches: tuple[MatchScore, ...] | None = None
    """None until it is scored."""


@dataclass(slots=True)
class Round:
    draw: list[RoundPairing | Bye]
    groups: int

    @property
    def pairings(self) -> list[RoundPairing]:
        return [each for each in self.draw if isinstance(each, RoundPairing)]

    @property
    def byes(self) -> list[str]:
        return [each.entry for each in self.draw if isinstance(each, Bye)]


class History:
    def __init__(self, events: Iterable[Event] = ()) -> None:
        self.length = 0
        self.seeds: dict[str, int] = {}
        """Each entry's, from 1 and in that order. Empty until the tournament has begun."""
        self.rounds: list[Round] = []
        self.legs: list[Leg] = []
        self.unscored: dict[int, Leg] = {}
        self.is_finished = False
        self.extend(events)

    def extend(self, events: Iterable[Event]) -> None:
        for event in events:
            self._apply(event)
            self.length += 1

    def pairings(self) -> Iterator[RoundPairing]:
        for each in self.rounds:
            yield from each.pairings

    def _apply(self, event: Event) -> None:
        match event:
            case Fielded(entries):
                self.seeds = {entry: seed for seed, entry in enumerate(entries, 1)}
            case Drawn(draw, groups):
                number = len(self.rounds) + 1
                made = [e if isinstance(e, Bye) else RoundPairing(number, e.entries) for e in draw]
                self.rounds.append(latest := Round(made, groups))
                for pairing in latest.pairings * groups:
                    self._add_leg(pairing)
            case Extended(positions):
                for position in positions:
                    tied = self.rounds[-1].draw[position]
                    assert isinstance(tied, RoundPairing)
                    self._add_leg(tied)
            case Scored(group, matches):
                self.unscored.pop(group).matches = matches
            case Finished():
                self.is_finished = True

    def _add_leg(self, pairing: RoundPairing) -> None:
        leg = Leg(len(self.legs), pairing, len(pairing.legs))
        pairing.legs.append(leg)
        self.legs.append(leg)
        self.unscored[leg.number] = leg
