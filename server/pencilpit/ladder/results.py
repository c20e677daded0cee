"""What becomes of groups, as increments: plain numbers, which a host only adds up."""

from collections.abc import Iterable
from itertools import combinations
from operator import add, sub

from msgspec import Struct

from pencilpit.game.plugin import HOUSE_PREFIX
from pencilpit.ladder.groups import NOT_PLAYED, Group, Result
from pencilpit.ladder.model import Counts
from pencilpit.ladder.ratings.tally import Score, Tally, score

_STARTED = Counts(started=1)


class TallyIncrement(Struct, gc=False):
    """For two entries in sorted order. The host knows their numbers, and their earlier games."""

    first: str
    second: str
    sums: tuple[float, ...]
    games: list[int] = []
    """Each that is new adds to `distinct`, as ratings/distinct.py counts."""
    starts: list[tuple[int, int]] = []
    """Starts with their games. One that is not its start's first game adds to `variations`."""


class Increments(Struct):
    """Changes to one ladder, to be made together, and only if its groups are still as read."""

    read: dict[int, int] = {}
    """By group, the revision that was read."""
    groups: dict[int, Group | None] = {}
    """Each changed group as it now stands, or None if it is done with."""
    new_groups: int = 0
    started: int = 0
    ended: int = 0
    aborted: int = 0
    counts: dict[str, tuple[float, ...]] = {}
    strikes: list[tuple[str, int | None]] = []
    """An entry gets a strike at this time, or with None is cleared of all."""
    tallies: list[TallyIncrement] = []

    def open(self, group: Group) -> None:
        self.groups[group.number] = group
        self.new_groups += 1

    def start(self, group: Group, slot: int, match_id: str) -> None:
        self._put(self._latest(group).with_slot(slot, match_id))
        self.started += 1
        for entry in group.entries:
            self._add_counts(entry, _STARTED)

    def count(self, group: Group, result: Result) -> None:
        """Count the end of one of the group's running matches."""
        before = self._latest(group)
        slot = before.slots.index(result.match)
        self.ended += 1
        self.aborted += result.payoffs is None
        for entry, conduct in zip(before.seating(slot), result.conduct, strict=True):
            self._add_counts(entry, conduct)
            self._judge_silence(entry, Counts(*conduct), result.first_deadline)
        self._retally(before, before.with_slot(slot, result))

    def count_lost(self, group: Group, match_id: str) -> None:
        """Count a running match as aborted, with nothing known of it."""
        conduct = (tuple(map(int, Counts(ended=1))),) * len(group.entries)
        self.count(group, Result(match_id, group.number, conduct=conduct))

    def cancel_owed(self, group: Group) -> None:
        before = after = self._latest(group)
        for slot in before.owed():
            after = after.with_slot(slot, NOT_PLAYED)
        self._retally(before, after)

    def annul(self, group: Group) -> list[str]:
        """Take back an incomplete group's results, and owe nothing. Returns those matches' ids."""
        before = after = self._latest(group)
        annulled = []
        for slot, result in enumerate(before.slots):
            if result is None:
                after = after.with_slot(slot, NOT_PLAYED)
            elif isinstance(result, Result) and result.match and result.payoffs is not None:
                annulled.append(result.match)
                after = after.with_slot(slot, Result(result.match, group.number))
                self.aborted += 1
                for entry, conduct in zip(before.seating(slot), result.conduct, strict=True):
                    self._add_counts(entry, Counts(*(-each for each in conduct))._replace(ended=0))
        self._retally(before, after)
        return annulled

    def take_back(self, group: Group) -> None:
        """Undo the start of a group that has no result yet."""
        running = len(self._latest(group).match_ids())
        self.groups[group.number] = None
        self.started -= running
        for entry in group.entries:
            self._add_counts(entry, Counts(started=-running))

    def forget(self, group: Group) -> None:
        """The schedule has seen an awaited group."""
        self._latest(group)
        self.groups[group.number] = None

    def _latest(self, group: Group) -> Group:
        if (changed := self.groups.get(group.number)) is not None:
            return changed
        self.read[group.number] = group.revision
        return group

    def _put(self, group: Group) -> None:
        self.groups[group.number] = group if group.awaited or not group.is_complete else None

    def _add_counts(self, entry: str, counts: Iterable[float]) -> None:
        self.counts[entry] = tuple(map(add, self.counts.get(entry) or Counts(), counts))

    def _judge_silence(self, entry: str, conduct: Counts, when: int) -> None:
        if conduct.moves:
            self.strikes.append((entry, None))
        # Any other bot that fails to show has stopped asking, which keeps it from being paired.
        elif conduct.timeouts or (conduct.no_shows and entry.startswith(HOUSE_PREFIX)):
            self.strikes.append((entry, when))

    def _retally(self, before: Group, after: Group) -> None:
        """A group is one observation, so what it adds is its new tally less its old one."""
        self._put(after)
        old, new = list(before.results()), list(after.results())
        if not (old or new):
            return
        games: list[int] = []
        starts: list[tuple[int, int]] = []
        if after.is_complete:
            # Like bots play one game from both seats. That is half of the evidence, not a repeat.
            games = list({result.game: None for _, result in new if result.game})
            starts = [(result.start, result.game) for _, result in new if result.start]
        for first, second in combinations(sorted(after.entries), 2):
            sums: tuple[float, ...] = tally_of(new, first, second, len(games))
            if old:
                sums = tuple(map(sub, sums, tally_of(old, first, second)))
            self.tallies.append(TallyIncrement(first, second, sums, games, starts))


def tally_of(
    results: Iterable[tuple[tuple[str, ...], Result]], first: str, second: str, compared: int = 0
) -> Tally:
    """One group's results between two of its entries."""
    wins = draws = losses = 0
    paid = paid_second = weight_squared = won = lost = 0.0
    for seating, result in results:
        assert result.payoffs is not None
        own, other = seating.index(first), seating.index(second)
        payoff, opposing = result.payoffs[own], result.payoffs[other]
        wins += payoff > opposing
        draws += payoff == opposing
        losses += payoff < opposing
        paid += payoff
        paid_second += opposing
        scored = score(result.rated[own], result.rated[other])
        weight_squared += (scored.won + scored.lost) ** 2
        won += scored.won
        lost += scored.lost
    outcomes = (wins, draws, losses, paid, paid_second, weight_squared)
    return Tally(0, 0, *outcomes, won, lost, won * won, won * lost, lost * lost, compared)


def score_of(group: Group, entry: str, opponent: str) -> Score | None:
    """A complete group as one score, or None if any of its matches has no result."""
    results = list(group.results())
    if len(results) < len(group.slots):
        return None
    tally = tally_of(results, entry, opponent)
    return Score(tally.won, tally.lost)
