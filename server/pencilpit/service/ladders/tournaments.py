"""Reading tournaments."""

import asyncio
from collections import OrderedDict
from dataclasses import dataclass, field
from time import monotonic

from pencilpit.ladder.model import Ladder, Progress
from pencilpit.ladder.report import TournamentReport
from pencilpit.ladder.schedules.tournament import Attendance, awaited_entries
from pencilpit.ladder.schedules.waiting import absent_from_tournament
from pencilpit.ladder.tournament.history import History
from pencilpit.match.layout import layout_of
from pencilpit.match.refusal import Refusal
from pencilpit.service.ladders.activity import Activity
from pencilpit.service.ladders.closing import LadderCloser
from pencilpit.store.game import GameStore
from pencilpit.store.ladders import history, reading

_KEPT = 16
_LARGE_GROUPS = 2000
_REST_FACTOR = 10
"""A large table is worked out in a thread, and while play goes on, at most a tenth of the time."""


@dataclass
class _Followed:
    history: History = field(default_factory=History)
    """It only grows, so only its new events are read."""
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    report: TournamentReport | None = None
    rests_until: float = 0

    def report_for(self, progress: Progress) -> TournamentReport | None:
        if self.report is None or (known := self.report.progress) == progress:
            return self.report
        is_only_play = (known.roster, known.status) == (progress.roster, progress.status)
        return self.report if is_only_play and monotonic() < self.rests_until else None


class Tournaments:
    def __init__(self, store: GameStore, activity: Activity, closer: LadderCloser) -> None:
        self._store = store
        self._activity = activity
        self._closer = closer
        self._followed = OrderedDict[str, _Followed]()
        store.connection.on_new_history.append(self._followed.clear)

    async def report(self, ladder: Ladder) -> TournamentReport:
        if ladder.tournament is None:
            raise Refusal("not_found", f"{ladder.name} is not a tournament; see its standings")
        while True:
            followed = self._followed.setdefault(ladder.name, _Followed())
            self._followed.move_to_end(ladder.name)
            if len(self._followed) > _KEPT:
                self._followed.popitem(last=False)
            async with followed.lock:
                if (report := await self._catch_up(ladder, followed)) is not None:
                    return report

    async def waiting_for(self, ladder: Ladder, progress: Progress) -> str | None:
        """For whom one that has begun is standing still."""
        assert ladder.tournament is not None
        if progress.closed or progress.running:
            return None
        report, active = await self.report(ladder), await self._activity.active(ladder)
        there = {each.key for each in report.entries if each.key in active and each.concurrency}
        out = report.disqualified
        awaited = awaited_entries(report.history, Attendance(out, out, lambda e: e not in there))
        return absent_from_tournament(awaited, ladder.tournament.grace_seconds)

    async def _catch_up(self, ladder: Ladder, followed: _Followed) -> TournamentReport | None:
        """None if the history was let go meanwhile, as it is when a failover may have cut it."""
        store, known = self._store, followed.history
        state = await reading.state(store, ladder.name)
        if state.progress.closed and state.groups:
            state = await self._closer.settle(ladder)
        if (report := followed.report_for(state.progress)) is not None:
            return report
        entries, _ = await reading.roster(store, ladder.name)
        events, _ = await history.events(store, ladder.name, known.length)
        if known.length and self._followed.get(ladder.name) is not followed:
            return None
        known.extend(events)
        layout = layout_of(store.plugin, ladder.options, ladder.seats)
        fresh = TournamentReport(ladder, layout, state.progress, entries, known, state.groups)
        if len(known.legs) > _LARGE_GROUPS:
            began = monotonic()
            await asyncio.to_thread(lambda: fresh.rows)
            followed.rests_until = monotonic() + (monotonic() - began) * _REST_FACTOR
        followed.report = fresh
        return fresh
