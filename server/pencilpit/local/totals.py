"""A ladder's sums in memory, added up as store/lua/tallies.lua does in Redis."""

from collections import defaultdict
from collections.abc import Mapping
from operator import add
from struct import pack

from pencilpit.ladder.lineups import LineupIncrement
from pencilpit.ladder.model import Counts
from pencilpit.ladder.ratings import distinct
from pencilpit.ladder.ratings.lineup import DISTINCT, DOUBLE, VARIATIONS, WORST, Pattern
from pencilpit.ladder.ratings.tally import Tally
from pencilpit.ladder.results import Increments, TallyIncrement


class Totals:
    def __init__(self, numbers: Mapping[str, int]) -> None:
        self.counts: dict[str, Counts] = {}
        self._numbers = numbers
        self._tallies: dict[tuple[str, str], Tally] = {}
        self._lineups: dict[tuple[Pattern, tuple[str, ...]], list[float]] = {}
        self._games = defaultdict[object, set[int]](set)
        self._first_games: dict[int, int] = {}

    @property
    def first_tally(self) -> Tally:
        return next(iter(self._tallies.values()), Tally(0, 0))

    def add(self, increments: Increments) -> None:
        for entry, counts in increments.counts.items():
            self.counts[entry] = Counts(*map(add, self.counts.get(entry, Counts()), counts))
        for tally in increments.tallies:
            both = tally.first, tally.second
            old = self._tallies.get(both) or Tally(*(self._numbers[each] for each in both))
            self._tallies[both] = Tally._make(
                self._with_games([*map(add, old, tally.sums)], both, tally)
            )
        for lineup in increments.lineups:
            which, sums = (lineup.pattern, lineup.entries), list(lineup.sums)
            if before := self._lineups.get(which):
                sums = [*map(add, before, sums)]
                sums[WORST] = min(before[WORST], lineup.sums[WORST])
            self._lineups[which] = self._with_games(sums, which, lineup)

    def tallies(self) -> bytes:
        return b"".join(pack(f"<{len(each)}d", *each) for each in self._tallies.values())

    def lineups(self) -> bytes:
        stored, offsets = bytearray(), dict[Pattern, int]()
        for (pattern, entries), sums in self._lineups.items():
            if pattern not in offsets:
                offsets[pattern] = len(stored) // DOUBLE
                stored += pattern.record()
            doubles = [offsets[pattern], *(self._numbers[each] for each in entries), *sums]
            stored += pack(f"<{len(doubles)}d", *doubles)
        return bytes(stored)

    def _with_games(
        self, sums: list[float], which: object, added: TallyIncrement | LineupIncrement
    ) -> list[float]:
        for game in added.games:
            sums[DISTINCT] += distinct.add(self._games[which], game)
        for start, game in added.starts:
            sums[VARIATIONS] += self._first_games.setdefault(start, game) != game
        return sums
