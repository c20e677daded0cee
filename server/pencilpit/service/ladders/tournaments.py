"""Reading tournaments."""

from collections import OrderedDict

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

_HISTORIES_KEPT = 16


class Tournaments:
    def __init__(self, store: GameStore, activity: Activity, closer: LadderCloser) -> None:
        self._store = store
        self._activity = activity
        self._closer = closer
        self._histories = OrderedDict[str, History]()
        """A history only grows, so only its new events are read. But a failover may cut it."""
        store.connection.on_new_history.append(self._histories.clear)

    async def report(self, ladder: Ladder) -> TournamentReport:
        if ladder.tournament is None:
            raise Refusal("not_found", f"{ladder.name} is not a tournament; see its standings")
        store = self._store
        state = await reading.state(store, ladder.name)
        if state.progress.closed and state.groups:
            state = await self._closer.settle(ladder)
        entries, _ = await reading.roster(store, ladder.name)
        layout = layout_of(store.plugin, ladder.options, ladder.seats)
        known = await self._history(ladder.name)
        return TournamentReport(ladder, layout, state.progress, entries, known, state.groups)

    async def waiting_for(self, ladder: Ladder, progress: Progress) -> str | None:
        """For whom one that has begun is standing still."""
        assert ladder.tournament is not None
        if progress.closed or progress.running:
            return None
        entries, _ = await reading.roster(self._store, ladder.name)
        out, active = (
            {e.key for e in entries if e.disqualified},
            await self._activity.active(ladder),
        )
        there = {each.key for each in entries if each.key in active and each.concurrency}
        attendance = Attendance(out, out, lambda entry: entry not in there)
        awaited = awaited_entries(await self._history(ladder.name), attendance)
        return absent_from_tournament(awaited, ladder.tournament.grace_seconds)

    async def _history(self, name: str) -> History:
        histories = self._histories
        while True:
            known = histories.setdefault(name, History())
            histories.move_to_end(name)
            start = known.length
            events, _ = await history.events(self._store, name, start)
            if histories.get(name) is known:
                known.extend(events[known.length - start :])  # Another request may be ahead.
                while len(histories) > _HISTORIES_KEPT:
                    histories.popitem(last=False)
                return known
