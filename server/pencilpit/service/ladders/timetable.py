"""Beginning ladders, and closing them, when it is time or when their owner says so."""

import asyncio
from datetime import UTC, datetime

from pencilpit.ladder import start
from pencilpit.ladder.model import Ladder, Progress, is_held
from pencilpit.match.refusal import Refusal
from pencilpit.service.ladders.access import Access
from pencilpit.service.ladders.closing import LadderCloser
from pencilpit.service.ladders.ladders import Ladders
from pencilpit.store.game import GameStore
from pencilpit.store.ladders import members, reading, timetable, writing
from pencilpit.store.ladders.topics import TIMETABLE

_DUE_AT_ONCE = 100
_LONGEST_SLEEP_SECONDS = 10
"""A wake-up may be lost, and the time of day may be set."""
_GATHER_SECONDS = 0.02
"""A crowd that enters at once shares a look."""


class Timetable:
    """Any number of processes may keep it: a commit on a stale reading fails."""

    def __init__(
        self, store: GameStore, ladders: Ladders, access: Access, closer: LadderCloser
    ) -> None:
        self._store = store
        self._ladders = ladders
        self._access = access
        self._closer = closer

    async def start(self, name: str, owner: str) -> tuple[Ladder, Progress]:
        """Begin now, without the absent."""
        while True:
            ladder, progress = await self._access.owned(name, owner, "start it")
            if progress.begun:
                return ladder, progress
            if ladder.duel:
                raise Refusal("invalid_setup", "A duel starts when both of its players are there")
            if progress.closed:
                raise Refusal("ladder_closed", f"{ladder.name} starts no more matches")
            entries, _ = await reading.roster(self._store, ladder.name)
            if who := start.lacking(ladder, entries):
                raise Refusal("invalid_setup", f"{ladder.name} needs {who} to enter first")
            await self._store.commit([writing.beginning(self._store, ladder, progress, entries)])

    async def held_for(self, ladder: Ladder) -> str | None:
        """Words to follow "Waiting for", for a ladder that has not begun."""
        now = datetime.now(UTC)
        if ladder.starts_at is not None and now < ladder.starts_at:
            return start.held_for(ladder, (), (), now)
        entries, _ = await reading.roster(self._store, ladder.name)
        return start.held_for(ladder, entries, await members.places(self._store, ladder.name), now)

    async def keep(self) -> None:
        """See to the ladders that are due, or else sleep until one may be."""
        with self._store.topics.watch(TIMETABLE) as watch:
            names, seconds = await timetable.due(self._store, _DUE_AT_ONCE)
            for name in names:
                await self._see_to(name)
            if not names:
                await watch.sleep(min(seconds or _LONGEST_SLEEP_SECONDS, _LONGEST_SLEEP_SECONDS))
        await asyncio.sleep(_GATHER_SECONDS)

    async def _see_to(self, name: str) -> None:
        """One step. The ladder stays due until a step books its next time."""
        store, now = self._store, datetime.now(UTC)
        ladder, progress = await self._ladders.get(name)
        held = is_held(ladder, progress)
        if progress.closed:
            commit = timetable.booking(store, name, None)
        elif ladder.closes_at is not None and ladder.closes_at <= now:
            await self._closer.end(ladder, at_once=False)
            return
        elif held and await self.held_for(ladder) is None:
            entries, _ = await reading.roster(store, name)
            commit = writing.beginning(store, ladder, progress, entries)
        else:
            times = (ladder.starts_at if held else None, ladder.closes_at)
            when = min((each for each in times if each and each > now), default=None)
            commit = timetable.booking(store, name, when)
            if held:
                commit.absorb(writing.same_entries(store, name, progress))
        await store.commit([commit])
