"""Keeps each ladder on which a bot asks this process for turns, or its house bots play."""

import asyncio
from collections.abc import Callable
from functools import partial

from pencilpit.ladder.model import MAIN, Ladder
from pencilpit.service.ladders.activity import Activity
from pencilpit.service.ladders.entries import Entries
from pencilpit.service.ladders.ladders import Ladders
from pencilpit.service.ladders.presence import ARRIVAL, Presence
from pencilpit.service.ladders.scheduler import Scheduler
from pencilpit.service.loops import forever
from pencilpit.store.game import GameStore
from pencilpit.store.ladders import reading
from pencilpit.store.ladders.topics import ENTRIES, pairing_topic
from pencilpit.store.wakeups import Watch

_REPORT_SECONDS = 0.5
_GATHER_SECONDS = 0.01
"""Arrivals within this time share a report."""


class Supervisor:
    def __init__(
        self,
        store: GameStore,
        presence: Presence,
        activity: Activity,
        ladders: Ladders,
        entries: Entries,
        new_scheduler: Callable[[Ladder], Scheduler],
    ) -> None:
        self._store = store
        self._presence = presence
        self._activity = activity
        self._ladders = ladders
        self._entries = entries
        self._new_keeper = new_scheduler
        self._hosted: set[str] | None = None
        """The open ladders with house bots on them, or None if that must be read again."""
        self._wanted: set[str] = set()
        self._keeping: dict[str, asyncio.Task[None]] = {}

    async def run(self) -> None:
        topics = self._store.topics
        try:
            with topics.watch(ARRIVAL) as arrivals, topics.watch(ENTRIES) as changes:
                attend = partial(self._attend, arrivals, changes)
                await forever(f"{self._store.plugin.name} ladders", attend)
        finally:
            for task in self._keeping.values():
                task.cancel()

    async def _attend(self, arrivals: Watch, changes: Watch) -> None:
        if changes.woken:
            self._presence.doubt_entries()
            self._hosted = None
        arrivals.clear()
        changes.clear()
        if self._hosted is None:
            self._hosted = await self._read_hosted()
        visited = await self._presence.report()
        self._wanted = visited | self._hosted
        for name in self._wanted - self._keeping.keys():
            ladder, _ = await self._ladders.get(name)
            self._keeping[name] = asyncio.create_task(self._keep(ladder))
        self._store.topics.wake(map(pairing_topic, self._keeping.keys() - self._wanted))
        await _until_either(arrivals, changes, _REPORT_SECONDS if visited else None)
        await asyncio.sleep(_GATHER_SECONDS)

    async def _read_hosted(self) -> set[str]:
        if not (self._activity.house_bots and self._ladders.main):
            return set()
        await self._entries.enter_house(self._ladders.main)
        return {MAIN, *await reading.hosted(self._store)}

    async def _keep(self, ladder: Ladder) -> None:
        what = f"{self._store.plugin.name} ladder {ladder.name}"
        await forever(what, self._new_keeper(ladder).step, lambda: ladder.name in self._wanted)
        del self._keeping[ladder.name]


async def _until_either(one: Watch, other: Watch, seconds: float | None) -> None:
    sleepers = [asyncio.create_task(one.sleep(seconds)), asyncio.create_task(other.sleep())]
    try:
        await asyncio.wait(sleepers, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for sleeper in sleepers:
            sleeper.cancel()
