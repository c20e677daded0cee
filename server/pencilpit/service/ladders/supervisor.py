"""Schedules each ladder on which a bot asks this process for turns, or that needs no asking."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from time import monotonic

from pencilpit.ladder.fixture import FixtureMaker
from pencilpit.ladder.model import MAIN
from pencilpit.match.refusal import Refusal
from pencilpit.service.ladders.activity import Activity
from pencilpit.service.ladders.entries import Entries
from pencilpit.service.ladders.ladders import Ladders
from pencilpit.service.ladders.presence import ARRIVAL, Presence
from pencilpit.service.ladders.scheduler import Scheduler
from pencilpit.service.ladders.upgrades import RulesUpgrade
from pencilpit.service.loops import forever
from pencilpit.store.game import GameStore
from pencilpit.store.house_lease import HouseLease
from pencilpit.store.ladders import hosted_entries, reading
from pencilpit.store.ladders.topics import LADDERS, pairing_topic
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
        upgrade: RulesUpgrade,
        house_lease: HouseLease,
        new_scheduler: Callable[[FixtureMaker], Scheduler],
    ) -> None:
        self._store = store
        self._presence = presence
        self._activity = activity
        self._ladders = ladders
        self._entries = entries
        self._upgrade = upgrade
        self._house_lease = house_lease
        self._new_scheduler = new_scheduler
        self._hosted: set[str] | None = None
        """Tournaments, and ladders with house or hosted bots. None if that must be read again."""
        self._visited: set[str] = set()
        self._report_at = 0.0
        self._wanted: set[str] = set()
        self._scheduling: dict[str, asyncio.Task[None]] = {}
        # A failover may have lost a ladder, and its name may be taken again.
        store.connection.on_new_history.append(self._stop_scheduling)

    async def run(self) -> None:
        topics = self._store.topics
        try:
            with topics.watch(ARRIVAL) as arrivals, topics.watch(LADDERS) as changes:
                attend = partial(self._attend, arrivals, changes)
                await forever(f"{self._store.plugin.name} ladders", attend)
        finally:
            self._stop_scheduling()

    def _stop_scheduling(self) -> None:
        while self._scheduling:
            self._scheduling.popitem()[1].cancel()

    async def _attend(self, arrivals: Watch, changes: Watch) -> None:
        if changes.woken:
            self._hosted = None
        arrivals.clear()
        changes.clear()
        if self._hosted is None:
            self._hosted = await self._read_hosted()
        arrived = await self._presence.report_arrivals()
        if monotonic() >= self._report_at:
            self._visited = await self._presence.report_all()
            self._report_at = monotonic() + _REPORT_SECONDS
        visited = self._visited = self._visited | arrived
        self._wanted = visited | self._hosted
        for name in self._wanted - self._scheduling.keys():
            with suppress(Refusal):  # It was lost in a failover, and its bots still ask.
                maker = await self._maker(name)
                self._scheduling[name] = asyncio.create_task(self._schedule(maker))
        self._store.topics.wake(map(pairing_topic, self._scheduling.keys() - self._wanted))
        if visited:
            await self._house_lease.hold_for_visitors()
        await _until_either(arrivals, changes, self._report_at - monotonic() if visited else None)
        await asyncio.sleep(_GATHER_SECONDS)

    async def _read_hosted(self) -> set[str]:
        if not await self._upgrade.run():
            return set()
        hosted = set(await reading.hosted(self._store))
        if not self._activity.house_bots:
            found = await reading.ladders(self._store, list(hosted))
            hosted = {ladder.name for ladder, _ in found if ladder and ladder.tournament}
        if self._activity.hosts_bots:
            hosted.update(await hosted_entries.ladders(self._store))
        if self._ladders.main and self._activity.house_bots:
            await self._entries.enter_house(self._ladders.main)
            hosted.add(MAIN)
        return hosted

    async def _maker(self, name: str) -> FixtureMaker:
        ladder, progress = await self._ladders.get(name)
        if name != MAIN and not progress.closed and await self._upgrade.run():
            await self._upgrade.adopt(ladder)
        book = await reading.book(self._store, name) if ladder.openings.book_size else ()
        return self._ladders.maker(ladder, book)

    async def _schedule(self, maker: FixtureMaker) -> None:
        ladder = maker.ladder
        what = f"{self._store.plugin.name} ladder {ladder.name}"
        await forever(what, self._new_scheduler(maker).step, lambda: ladder.name in self._wanted)
        del self._scheduling[ladder.name]


async def _until_either(one: Watch, other: Watch, seconds: float | None) -> None:
    sleepers = [asyncio.create_task(one.sleep(seconds)), asyncio.create_task(other.sleep())]
    try:
        await asyncio.wait(sleepers, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for sleeper in sleepers:
            sleeper.cancel()
