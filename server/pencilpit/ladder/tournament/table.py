"""A tournament's table: points, tie-breaks and places."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from statistics import fmean

from pencilpit.ladder.tournament.history import History, RoundPairing
from pencilpit.ladder.tournament.terms import Format

DIGITS = 6
"""Sums of thirds must tie whatever their order."""


@dataclass(slots=True)
class TableRow:
    entry: str
    seed: int
    place: int | None = None
    """Shared by those whom no tie-break parts. None if it is disqualified."""
    points: float = 0
    possible: float = 0
    """The points that it could have had."""
    matches: int = 0
    wins: int = 0
    draws: int = 0
    losses: int = 0
    missed: int = 0
    byes: int = 0
    direct: float = 0
    """Its points against those who have as many as it has."""
    buchholz: float = 0
    sonneborn_berger: float = 0


def tally(
    history: History, format: Format, seats: int, disqualified: Collection[str]
) -> dict[str, TableRow]:
    """By entry, in order of seed, and with no places yet."""
    rows = {entry: TableRow(entry, seed) for entry, seed in history.seeds.items()}
    counted = [each for each in history.pairings() if not _has_any(each, disqualified)]
    if seats == 1:
        _count_alone(rows, counted)
        return rows
    for pairing in counted:
        _count(rows, pairing)
    byes = list(_byes(history, seats, disqualified)) if format in ("swiss", "knockout") else []
    for entry, possible in byes:
        rows[entry].byes += 1
        if format == "swiss":
            rows[entry].points += possible * _bye_share(seats)
            rows[entry].possible += possible
    for row in rows.values():
        row.points = round(row.points, DIGITS)
    _add_tie_breaks(rows, counted)
    for entry, possible in byes if format == "swiss" else ():
        # As in chess, a round that was not played counts as one against oneself.
        rows[entry].buchholz += rows[entry].points
        rows[entry].sonneborn_berger += possible * _bye_share(seats) * rows[entry].points
    for row in rows.values():
        row.direct = round(row.direct, DIGITS)
        row.buchholz = round(row.buchholz, DIGITS)
        row.sonneborn_berger = round(row.sonneborn_berger, DIGITS)
    return rows


def ranked(
    rows: Iterable[TableRow],
    merit: Callable[[TableRow], tuple[float, ...]],
    disqualified: Collection[str],
) -> list[TableRow]:
    """Gives each its place. Equals stay in order of seed, and the disqualified come last."""
    order = sorted(rows, key=lambda row: (row.entry not in disqualified, merit(row)), reverse=True)
    places: dict[tuple[float, ...], int] = {}
    for place, row in enumerate(order, 1):
        if row.entry not in disqualified:
            row.place = places.setdefault(merit(row), place)
    return order


def forfeit_price(pairings: Iterable[RoundPairing]) -> float:
    """In a game of one seat: the worst that anybody was paid."""
    paid = (each.points[0] for pairing in pairings for each, _ in pairing.scores())
    return min((each for each in paid if each > -math.inf), default=0)


def _count(rows: dict[str, TableRow], pairing: RoundPairing) -> None:
    for match, points in pairing.scores():
        least, most = min(match.points), max(match.points)
        for entry, own in points.items():
            row = rows[entry]
            row.points += own
            row.possible += 1
            row.missed += entry in match.absent
            if not match.absent:
                row.matches += 1
                row.wins += least < own == most
                row.draws += least == most
                row.losses += own < most


def _count_alone(rows: dict[str, TableRow], pairings: list[RoundPairing]) -> None:
    price = forfeit_price(pairings)
    for pairing in pairings:
        row, scores = rows[pairing.entries[0]], [each for each, _ in pairing.scores()]
        if scores:
            row.points = round(fmean(max(each.points[0], price) for each in scores), DIGITS)
        row.missed = sum(bool(each.absent) for each in scores)
        row.matches = len(scores) - row.missed
        row.losses = sum(each.points[0] == -math.inf for each in scores) - row.missed


def _byes(history: History, seats: int, disqualified: Collection[str]) -> Iterator[tuple[str, int]]:
    """Each with its round's matches. To have met the disqualified is to have had a bye."""
    for each in history.rounds:
        emptied = (p.entries for p in each.pairings if _has_any(p, disqualified))
        for entry in (*each.byes, *(entry for entries in emptied for entry in entries)):
            if entry not in disqualified:
                yield entry, each.groups * seats


def _bye_share(seats: int) -> float:
    """At a larger table hardly anybody takes every point, so a bye gets the average."""
    return 1 if seats == 2 else 0.5


def _add_tie_breaks(rows: dict[str, TableRow], pairings: list[RoundPairing]) -> None:
    for pairing in pairings:
        earned, was_played = defaultdict[str, float](float), False
        for match, points in pairing.scores():
            was_played |= not match.absent
            for entry, own in points.items():
                earned[entry] += own
        for entry, own in earned.items():
            row = rows[entry]
            others = [rows[each].points for each in pairing.entries if each != entry]
            strength = sum(others) / len(others)
            row.buchholz += strength if was_played else row.points
            row.sonneborn_berger += own * strength
            row.direct += own * others.count(row.points) / len(others)


def _has_any(pairing: RoundPairing, entries: Collection[str]) -> bool:
    return any(each in entries for each in pairing.entries)
