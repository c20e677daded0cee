"""Plays a ladder with no server: hands its fixtures to lanes, and its results back to it.

Results are counted in the order of their fixtures, and the ladder is asked for more at fixed
counts. So a seeded contest goes the same way whatever the timing, and however many lanes it has.
"""

from collections import Counter, deque
from collections.abc import Iterator
from typing import Protocol

from pencilpit.ladder.fixture import Fixture
from pencilpit.ladder.model import Counts, allowance, player_of
from pencilpit.local.ladder import LocalLadder
from pencilpit.local.lane import OPEN_BATCHES
from pencilpit.local.lanes import Lanes
from pencilpit.local.messages import Order, Played

FAULTS_TO_WITHDRAW = 5

_BATCH = 32
_LEAST_FOR_A_LANE = 4
_BATCHES_OUT = OPEN_BATCHES + 1
_STRIDE_SHARE = 16
"""The ladder is next asked after this share of the matches so far, and within a batch. A duel
is asked after every group, since any may end it."""
_GLANCE_SECONDS = 0.1
_MOVES_TO_JUDGE = 5000
_INSTANT_MS = 0.5
"""With bots this quick over so many moves, it is the lane that they wait for."""
_MATCHES_WORTH_A_LANE = 200
_MOVES, _MOVE_MS = map(Counts._fields.index, ("moves", "move_ms"))


class Observer(Protocol):
    def played(self, fixture: Fixture, played: Played) -> None:
        """A match has ended. It counts once the rest of its group has."""

    def dropped(self, fixture: Fixture) -> None:
        """A match that was `played` will not count, as the rest of its group never will be."""

    def withdrawn(self, player: str, reason: str) -> None: ...


def batch_size(lanes: int, concurrency: int | None) -> int:
    """How many fixtures go to the lanes together."""
    return max(_BATCH, _LEAST_FOR_A_LANE * lanes, concurrency or 0)


def fixtures_ahead(batch: int) -> int:
    """How many a ladder must hand out at once to keep the lanes busy."""
    return (_BATCHES_OUT + 1) * batch


class LocalReferee:
    def __init__(self, ladder: LocalLadder, lanes: Lanes, batch: int, observer: Observer) -> None:
        self._batch = batch
        self._ladder = ladder
        self._lanes = lanes
        self._observer = observer
        self._uncounted: deque[Fixture] = deque()
        self._unsent: deque[Fixture] = deque()
        self._batches: deque[set[str]] = deque()
        """Of each batch that is out, the fixtures that are still awaited."""
        self._arrived: dict[str, Played] = {}
        self._group: list[tuple[Fixture, Played]] = []
        """The matches so far of the group that is next to count."""
        self._faults: Counter[str] = Counter()
        """By entry, how many matches running it has failed in."""
        self.moves = 0
        self._move_ms = 0
        self._sent = 0
        self._ask_at = 0

    def play(self) -> Iterator[None]:
        """Yields often, so that the caller may show progress, or stop."""
        self._take_fixtures()
        while self._uncounted and not self._ladder.is_decided:
            self._send_batches()
            for report in self._lanes.receive(_GLANCE_SECONDS):
                assert isinstance(report, Played)
                if any(report.result.match in batch for batch in self._batches):
                    self._arrived[report.result.match] = report
            while self._uncounted and self._uncounted[0].id in self._arrived:
                self._take_result(self._uncounted.popleft())
                if self._ladder.is_decided:
                    break
                self._send_batches()
            if self._is_held_up_by_lanes():
                self._lanes.wake_spares()
            yield

    def stop(self) -> None:
        """Drop whatever has not been counted."""
        for fixture, _ in self._group:
            self._observer.dropped(fixture)
        unfinished = [*self._uncounted, *(fixture for fixture, _ in self._group)]
        self._ladder.cancel({fixture.group for fixture in unfinished})
        self._ladder.abort()

    def _is_held_up_by_lanes(self) -> bool:
        left = allowance(self._ladder.ladder.max_matches, self._ladder.progress.ended)
        is_instant = self.moves >= _MOVES_TO_JUDGE and self._move_ms < self.moves * _INSTANT_MS
        return is_instant and left >= _MATCHES_WORTH_A_LANE

    def _take_fixtures(self) -> None:
        fixtures, ended = self._ladder.next(), self._ladder.progress.ended
        self._uncounted += fixtures
        self._unsent += fixtures
        if self._ladder.ladder.duel is None:
            self._ask_at = ended + min(ended // _STRIDE_SHARE, _BATCH)

    def _send_batches(self) -> None:
        batches, lanes = self._batches, self._lanes.count
        while self._uncounted and (len(batches) < _BATCHES_OUT or not batches[0]):
            if len(batches) == _BATCHES_OUT:
                batches.popleft()
            size = min(self._batch, len(self._unsent))
            batch = [self._unsent.popleft() for _ in range(size)]
            batches.append({fixture.id for fixture in batch})
            for lane in range(lanes):
                self._lanes.send(lane, Order(batch[(lane - self._sent) % lanes :: lanes]))
            self._sent += size

    def _take_result(self, fixture: Fixture) -> None:
        played = self._arrived.pop(fixture.id)
        self._batches[0].discard(fixture.id)
        for conduct in played.result.conduct:
            self.moves += conduct[_MOVES]
            self._move_ms += conduct[_MOVE_MS]
        self._observer.played(fixture, played)
        self._group.append((fixture, played))
        if self._uncounted and self._uncounted[0].group == fixture.group:
            return
        group, self._group = self._group, []
        self._ladder.count(*[each.result for _, each in group])
        failing = {entry for each in group for entry in self._note_faults(*each)}
        for entry in sorted(failing):
            self._withdraw(entry)
        if failing or not self._uncounted or self._ladder.progress.ended >= self._ask_at:
            self._take_fixtures()

    def _note_faults(self, fixture: Fixture, played: Played) -> Iterator[str]:
        """Yields the entries that have now failed too often."""
        failed = {fixture.entries[fault.seat] for fault in played.faults}
        for entry in dict.fromkeys(fixture.entries):
            if entry in failed:
                self._faults[entry] += 1
                if self._faults[entry] >= FAULTS_TO_WITHDRAW:
                    yield entry
            elif played.reason == "rules":
                self._faults[entry] = 0

    def _withdraw(self, entry: str) -> None:
        player = player_of(entry)
        groups = {fixture.group for fixture in self._uncounted if entry in fixture.entries}
        dropped = [fixture for fixture in self._uncounted if fixture.group in groups]
        self._uncounted = deque(each for each in self._uncounted if each.group not in groups)
        self._unsent = deque(each for each in self._unsent if each.group not in groups)
        for fixture in dropped:
            self._arrived.pop(fixture.id, None)
            for batch in self._batches:
                batch.discard(fixture.id)
        self._ladder.withdraw(entry)
        self._ladder.cancel(groups)
        for lane in range(self._lanes.count):
            self._lanes.send(lane, Order(withdrawn=player))
        self._observer.withdrawn(player, f"it failed in {self._faults[entry]} matches in a row")
