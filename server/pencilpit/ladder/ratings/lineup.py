"""What groups add up to where two seats alike are not the whole story.

A line-up is some entries and the way that a group seated them. Its groups are summed in one run
of doubles, and a ladder's runs follow each other:

    a pattern     -1, the number of doubles that follow, and its JSON, padded with spaces
    a line-up     where its pattern starts, its entries' numbers, and the sums that Columns lists
"""

from collections import Counter, defaultdict
from functools import lru_cache
from itertools import accumulate, combinations, pairwise
from struct import pack
from typing import NamedTuple, TypeAlias

from msgspec import Struct, json

DOUBLE = 8
PATTERN_MARK = -1
LARGEST = 1e100
"""Keeps sums of squares finite, whatever a game pays."""

WORST, GROUPS = 0, 1
"""The first sums. The worst payoff of solo play is a least value, and not a sum."""
COMPARED, DISTINCT, VARIATIONS = -3, -2, -1
"""The last sums, which are as in a Tally."""

Contrast: TypeAlias = tuple[tuple[int, float], ...]
"""One side's lead over another, as strengths with their coefficients."""


class Pattern(Struct, frozen=True, array_like=True):
    """All of a line-up but who is in it."""

    seatings: tuple[tuple[int, ...], ...]
    """For each match with a result, which of the entries had each seat."""
    teams: tuple[int, ...]
    roles: tuple[str, ...]
    stopped_by: tuple[tuple[int, ...], ...]
    """For each match, the teams whose forfeit left the others with no order among themselves."""

    def record(self) -> bytes:
        text = json.encode(self)
        doubles = -(-len(text) // DOUBLE)
        return pack("<2d", PATTERN_MARK, doubles) + text.ljust(doubles * DOUBLE)


class Comparison(NamedTuple):
    """Two sides of one match, each known by one of its seats."""

    match: int
    seat: int
    other: int
    contrast: Contrast


class Columns:
    """What a pattern's sums are."""

    def __init__(self, pattern: Pattern) -> None:
        seatings, teams = pattern.seatings, pattern.teams
        self.pattern = pattern
        self.entries = 1 + max(map(max, seatings))
        self.roles = pattern.roles or ("",) * len(teams)
        self.sides = len(set(teams))
        self.weight = 3 / (self.sides + 1)
        """Of a comparison. One match's are so alike that this is all that each is worth."""
        self.places = Counter((e, seat) for each in seatings for seat, e in enumerate(each))
        """How often a group puts each entry in each seat."""
        self.opposed = [
            (a, b) for a, b in combinations(range(len(teams)), 2) if teams[a] != teams[b]
        ]
        self.meetings = Counter(
            (min(each[a], each[b]), max(each[a], each[b]))
            for each in seatings
            for a, b in self.opposed
            if each[a] != each[b]
        )
        """How often a group sets two entries against each other."""
        self.strengths = sorted({(entry, self.roles[seat]) for entry, seat in self.places})
        self.comparisons = self._comparisons()

        scores = 2 * len(self.strengths) if self.sides > 1 else 5
        ends = list(accumulate((GROUPS + 1, 3 * len(self.places), 4 * len(self.meetings), scores)))
        self.of_places, self.of_meetings, self.of_scores = (slice(*two) for two in pairwise(ends))
        """Wins, draws and payoff for each place. Ahead, behind and both payoffs for each meeting.

        Then each strength's score in a group, and the squares of those. Solo play
        has instead a group's mean payoff p, its share of forfeits f, and pp, pf and ff.
        """
        self.width = ends[-1] - COMPARED

    def _comparisons(self) -> list[Comparison]:
        pattern, found = self.pattern, []
        number = {strength: n for n, strength in enumerate(self.strengths)}
        sides = defaultdict[int, list[int]](list)
        for seat, team in enumerate(pattern.teams):
            sides[team].append(seat)
        for match, seating in enumerate(pattern.seatings):
            stoppers = pattern.stopped_by[match]
            for team, opposing in combinations(sides, 2):
                if stoppers and team not in stoppers and opposing not in stoppers:
                    continue
                lead = defaultdict[int, float](float)
                for seats, sign in ((sides[team], 1), (sides[opposing], -1)):
                    for seat in seats:
                        lead[number[seating[seat], self.roles[seat]]] += sign / len(seats)
                if terms := sorted(term for term in lead.items() if abs(term[1]) > 1e-9):
                    # Either way round it is one contrast, so the fit has half as many.
                    seat, other = sides[team][0], sides[opposing][0]
                    if terms[0][1] < 0:
                        seat, other, terms = other, seat, [(n, -part) for n, part in terms]
                    found.append(Comparison(match, seat, other, tuple(terms)))
        return found


columns_of = lru_cache(maxsize=1024)(Columns)


def share_of(rated: float, opposing: float, stake: float) -> float:
    """What one side takes of a comparison: by order alone, unless there is a stake on the gap."""
    if rated == opposing:
        return 0.5
    if not stake:
        return float(rated > opposing)
    return min(max(0.5 + (rated - opposing) * stake / 2, 0), 1)
