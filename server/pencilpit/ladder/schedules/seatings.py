"""Who sits where in the matches of a group."""

import math
from collections.abc import Iterable, Sequence
from functools import cache
from random import Random
from typing import NamedTuple, TypeAlias

from pencilpit.ladder.model import Ladder
from pencilpit.ladder.schedules.contender import Contender
from pencilpit.match.layout import SeatLayout

Seatings: TypeAlias = tuple[tuple[int, ...], ...]

_FILLER = 2


class Lineup(NamedTuple):
    """A group to be. Its fields are a `Group`'s."""

    entries: tuple[str, ...]
    seatings: Seatings = ()
    rivals: tuple[int, ...] = ()


class Table:
    """One match's seats, filled an entry at a time. Those seated move over to make room."""

    def __init__(self, layout: SeatLayout, rng: Random | None = None) -> None:
        self.seated: list[Contender] = []
        self._layout = layout
        self._rng = rng
        self._seats: dict[int, Contender] = {}
        """Kept only for a game with roles."""

    @property
    def vacancies(self) -> int:
        return self._layout.seats - len(self.seated)

    def add(self, contender: Contender) -> bool:
        """Seat it, unless its player is there already or its roles are all taken."""
        is_new = all(each.player != contender.player for each in self.seated)
        return is_new and self.add_again(contender)

    def add_again(self, contender: Contender) -> bool:
        if not self.vacancies or (self._layout.roles and not self._seat(contender, set())):
            return False
        self.seated.append(contender)
        return True

    def add_all(self, contenders: Iterable[Contender]) -> None:
        for contender in contenders:
            if self.add(contender) and not self.vacancies:
                return

    def open_roles(self) -> list[str]:
        """Those in which a newcomer could be seated."""
        found, seats = [], self._seats
        for role in self._layout.role_names:
            self._seats = dict(seats)
            if self._seat(Contender("", "", 0, roles=(role,)), set()):
                found.append(role)
        self._seats = seats
        return found

    def lineup(self) -> Lineup:
        """Everyone takes every seat, or if one of them cannot, every seat of its role."""
        layout, seated = self._layout, self.seated
        if layout.roles and any(len(layout.seats_for(c.roles)) < layout.seats for c in seated):
            order = [self._seats[seat].entry for seat in range(layout.seats)]
            return rotated(order, layout.roles)
        order = [each.entry for each in seated]
        if self._rng:
            self._rng.shuffle(order)
        return rotated(order)

    def _seat(self, contender: Contender, tried: set[int]) -> bool:
        seats = list(self._layout.seats_for(contender.roles))
        if self._rng:
            self._rng.shuffle(seats)
        for seat in sorted(seats, key=self._seats.__contains__):
            if seat not in tried:
                tried.add(seat)
                if seat not in self._seats or self._seat(self._seats[seat], tried):
                    self._seats[seat] = contender
                    return True
        return False


def rotated(order: Sequence[str], roles: tuple[str, ...] = ()) -> Lineup:
    """The group whose first match is seated so. Given `roles`, each entry keeps its own."""
    entries = tuple(dict.fromkeys(order))
    if not roles and len(entries) == len(order):
        return Lineup(entries)
    indexes, rotations = list(map(entries.index, order)), _rotations(roles or ("",) * len(order))
    return Lineup(entries, tuple(tuple(indexes[seat] for seat in each) for each in rotations))


def duel_lineup(
    layout: SeatLayout,
    first: str,
    second: str,
    filler: str | None = None,
    *,
    roles: tuple[str, ...] | None = None,
) -> Lineup:
    """`filler` takes every other seat, if there are any."""
    if layout == SeatLayout(2):
        return Lineup((first, second))
    entries = (first, second) if filler is None else (first, second, filler)
    return Lineup(entries, _duel_seatings(layout, roles), (0, 1))


def group_size(ladder: Ladder, layout: SeatLayout) -> int:
    """The matches in a duel's group, or in one of entries that play every role."""
    return len(_duel_seatings(layout, ladder.duel.roles)) if ladder.duel else layout.seats


@cache
def _duel_seatings(layout: SeatLayout, roles: tuple[str, ...] | None) -> Seatings:
    """The two take opposing seats and swap them, until each has had every seat of those roles.

    Where no such seats oppose each other, they take each in turn.
    """
    seats, allowed = range(layout.seats), layout.seats_for(roles)
    sides = layout.teams or tuple(seats)
    seatings, covered = [], set[int]()
    for seat in allowed:
        if seat not in covered:
            opposing = (each for each in allowed if sides[each] != sides[seat])
            other = min(opposing, key=covered.__contains__, default=seat)
            covered |= {seat, other}
            for player in (0, 1):
                taken = {other: 1 - player} | {seat: player}
                seatings.append(tuple(taken.get(each, _FILLER) for each in seats))
    return tuple(seatings)


@cache
def _rotations(roles: tuple[str, ...]) -> Seatings:
    """For each match, the first match's seat from which each seat is filled."""
    rings = [[seat for seat, each in enumerate(roles) if each == role] for role in roles]
    matches = min(math.lcm(*map(len, rings)), len(roles))
    return tuple(
        tuple(ring[(ring.index(seat) + turn) % len(ring)] for seat, ring in enumerate(rings))
        for turn in range(matches)
    )
