"""What becomes of groups, as increments: plain numbers, which a host only adds up."""

from collections.abc import Iterable
from operator import add, sub

from msgspec import Struct

from pencilpit.game.plugin import HOUSE_PREFIX
from pencilpit.ladder.groups import NOT_PLAYED, Group, Result
from pencilpit.ladder.lineups import (
    LineupIncrement,
    PairResult,
    Played,
    lineup_increment,
    pair_results,
)
from pencilpit.ladder.model import Counts
from pencilpit.ladder.ratings.tally import Score, Tally, score

_NOTHING = Counts()
_STARTED = Counts(started=1)
_BY_SEAT = 10
"""How many of a Tally's columns are split by seat."""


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
    lineups: list[LineupIncrement] = []

    def open(self, group: Group) -> None:
        self.groups[group.number] = group
        self.new_groups += 1

    def start(self, group: Group, slot: int, match_id: str) -> None:
        self._put(self._latest(group).with_slot(slot, match_id))
        self.started += 1
        for entry in group.seating(slot):
            self._add_counts(entry, _STARTED)

    def count(self, group: Group, *results: Result) -> None:
        """Count the end of some of the group's running matches."""
        before = after = self._latest(group)
        for result in results:
            slot = before.slots.index(result.match)
            self.ended += 1
            self.aborted += result.payoffs is None
            for entry, conduct in zip(before.seating(slot), result.conduct, strict=True):
                self._add_counts(entry, conduct)
                self._judge_silence(entry, Counts(*conduct), result.first_deadline)
            after = after.with_slot(slot, result)
        self._retally(before, after)

    def count_lost(self, group: Group, match_id: str) -> None:
        """Count a running match as aborted, with nothing known of it."""
        conduct = (tuple(map(int, Counts(ended=1))),) * len(group.seating(0))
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
        for slot, match in enumerate(self._latest(group).slots):
            if match not in (None, NOT_PLAYED):
                self.started -= 1
                for entry in group.seating(slot):
                    self._add_counts(entry, Counts(started=-1))
        self.groups[group.number] = None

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
        self.counts[entry] = tuple(map(add, self.counts.get(entry) or _NOTHING, counts))

    def _judge_silence(self, entry: str, conduct: Counts, when: int) -> None:
        if conduct.moves:
            self.strikes.append((entry, None))
        # Any other bot that fails to show has stopped asking, which keeps it from being paired.
        elif conduct.timeouts or (conduct.no_shows and entry.startswith(HOUSE_PREFIX)):
            self.strikes.append((entry, when))

    def _retally(self, before: Group, after: Group) -> None:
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
        if not (new or old)[0][1].teams:
            # A group is one observation, so what it adds is its new tally less its old one.
            first, second = sorted(after.entries)
            sums: tuple[float, ...] = tally_of(new, first, second, len(games))
            if old:
                sums = tuple(map(sub, sums, tally_of(old, first, second)))
            self.tallies.append(TallyIncrement(first, second, sums, games, starts))
        elif new and after.is_complete and not before.is_complete:
            # Its line-up is the matches that have a result, which is known only now.
            self.lineups.append(lineup_increment(new, games, starts))
            if after.rivals:
                one, other = sorted(after.rivals, key=after.entries.__getitem__)
                sums = _tally(pair_results(after, one, other), (0,) * _BY_SEAT, len(games))
                both = after.entries[one], after.entries[other]
                self.tallies.append(TallyIncrement(*both, sums, games, starts))


def tally_of(played: Played, first: str, second: str, compared: int = 0) -> Tally:
    """One group's results in two seats alike."""
    found, by_seat = [], [0.0] * _BY_SEAT
    for seating, result in played:
        assert result.payoffs is not None
        own, other = seating.index(first), seating.index(second)
        payoff, opposing = result.payoffs[own], result.payoffs[other]
        found.append(PairResult(payoff, opposing, score(result.rated[own], result.rated[other])))
        at = own * _BY_SEAT // 2
        by_seat[at + (payoff <= opposing) + (payoff < opposing)] += 1
        by_seat[at + 3] += payoff
        by_seat[at + 4] += opposing
    return _tally(found, by_seat, compared)


def score_of(group: Group, entry: str, opponent: str) -> Score | None:
    """A complete group of any shape as one score, or None if any of its matches has no result."""
    played = list(group.results())
    if len(played) < len(group.slots):
        return None
    if played[0][1].teams:
        indexes = {
            group.entries[index]: index for index in group.rivals or range(len(group.entries))
        }
        tally = _tally(pair_results(group, indexes[entry], indexes[opponent]), (0,) * _BY_SEAT, 0)
    else:
        tally = tally_of(played, entry, opponent)
    return Score(tally.won, tally.lost) if tally.matches else None


def _tally(found: Iterable[PairResult], by_seat: Iterable[float], compared: int) -> Tally:
    wins = draws = losses = 0
    paid = paid_second = weight_squared = won = lost = 0.0
    for payoff, opposing, scored in found:
        wins += payoff > opposing
        draws += payoff == opposing
        losses += payoff < opposing
        paid += payoff
        paid_second += opposing
        weight_squared += (scored.won + scored.lost) ** 2
        won += scored.won
        lost += scored.lost
    outcomes = (wins, draws, losses, paid, paid_second, *by_seat, weight_squared)
    return Tally._make((0, 0, *outcomes, won, lost, won**2, won * lost, lost**2, compared, 0, 0))
