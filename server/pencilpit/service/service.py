"""All that one server process runs, put together."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from functools import partial

from pencilpit.game.plugin import Plugin
from pencilpit.service import loops, metrics
from pencilpit.service.fairness import Fairness
from pencilpit.service.hosting.languages import RunnerLanguages
from pencilpit.service.hosting.leases import Leases
from pencilpit.service.hosting.runners import Runners
from pencilpit.service.hosting.submissions import Submissions
from pencilpit.service.invitations import Invitations
from pencilpit.service.ladders.access import Access
from pencilpit.service.ladders.activity import Activity
from pencilpit.service.ladders.closing import LadderCloser
from pencilpit.service.ladders.directory import LadderDirectory
from pencilpit.service.ladders.duels import Duels
from pencilpit.service.ladders.entries import Entries
from pencilpit.service.ladders.ladders import Ladders
from pencilpit.service.ladders.members import Members
from pencilpit.service.ladders.presence import Presence
from pencilpit.service.ladders.scheduler import Scheduler
from pencilpit.service.ladders.standings_cache import StandingsCache
from pencilpit.service.ladders.supervisor import Supervisor
from pencilpit.service.ladders.timetable import Timetable
from pencilpit.service.ladders.tournaments import Tournaments
from pencilpit.service.ladders.upgrades import RulesUpgrade
from pencilpit.service.long_poll import LongPolls
from pencilpit.service.matches import Matches
from pencilpit.service.open_matches import OpenMatches
from pencilpit.service.players import Players
from pencilpit.service.referee import Referee
from pencilpit.service.rematches import Rematches
from pencilpit.service.settings import Settings
from pencilpit.service.setups import Setups
from pencilpit.service.turns import TurnService
from pencilpit.store.connection import Connection
from pencilpit.store.errors import Unavailable
from pencilpit.store.game import GameStore
from pencilpit.store.hosting.bundle_files import BundleFiles
from pencilpit.store.hosting.languages import OfferedLanguages
from pencilpit.store.house_lease import HouseLease
from pencilpit.store.players import PlayerStore
from pencilpit.store.wakeups import Subscription


class GameService:
    def __init__(
        self,
        store: GameStore,
        players: Players,
        settings: Settings,
        house_bots: bool,
        house_lease: HouseLease,
        languages: RunnerLanguages,
        files: BundleFiles,
    ) -> None:
        self.plugin = store.plugin
        self.store = store
        self.now = store.uptime.now
        self.setups = Setups(store.plugin)
        self.presence = Presence(store, settings.presence_seconds * 1000)
        self.referee = Referee(store, self.presence)
        self.matches = Matches(store, self.referee)
        self.invitations = Invitations(store, self.referee, self.setups, players, settings)
        self.rematches = Rematches(store, self.invitations)
        self.open_matches = OpenMatches(store)
        self.turns = TurnService(store, self.referee)
        self.ladders = Ladders(store, self.setups, self.invitations, settings)
        self.directory = LadderDirectory(store, self.ladders)
        self.activity = Activity(store, settings, house_bots, languages)
        self.access = Access(store, self.ladders, self.matches)
        self.members = Members(store, self.ladders, self.access)
        self.entries = Entries(
            store, self.ladders, self.access, self.members, self.activity, settings
        )
        self.closer = LadderCloser(store, self.ladders, self.access)
        self.timetable = Timetable(store, self.ladders, self.access, self.closer)
        self.duels = Duels(store, self.setups, self.ladders, self.entries, self.closer)
        self.tournaments = Tournaments(store, self.activity, self.closer)
        self.standings = StandingsCache(store)
        self.upgrade = RulesUpgrade(store, self.setups, self.ladders, self.entries, self.closer)
        self.submissions = Submissions(
            store, self.referee, self.setups, self.access, self.entries, languages, files, settings
        )
        self.leases = Leases(
            store,
            self.referee,
            self.ladders,
            self.entries,
            players,
            languages,
            files,
            settings.lease_seconds,
        )
        supervisor = Supervisor(
            store,
            self.presence,
            self.activity,
            self.ladders,
            self.entries,
            self.upgrade,
            house_lease,
            partial(Scheduler, store, self.referee, self.activity, self.standings, house_lease),
        )
        self.loops: dict[str, Callable[[], Awaitable[None]]] = {
            "clocks": partial(loops.sweep, store, self.referee),
            "trimming": partial(loops.trim, store, self.closer, settings),
            "ladders": supervisor.run,
            "timetable": self.timetable.keep,
        }
        if settings.runner_key is not None:
            self.loops |= {"submissions": self.submissions.settle, "leases": self.leases.keep_up}


class Service:
    def __init__(
        self,
        connection: Connection,
        prefix: str,
        plugins: Mapping[str, Plugin],
        settings: Settings,
        *,
        house_bots: bool = False,
    ) -> None:
        self.settings = settings
        self.players = Players(PlayerStore(connection, prefix), settings)
        self.long_polls = LongPolls(settings.max_waiting)
        self.fairness = Fairness()
        self._subscription = Subscription(connection, prefix)
        self._connection = connection
        self._tasks: list[asyncio.Task[None]] = []
        self._leaving: list[asyncio.Task[None]] = []
        house_lease = HouseLease(connection, prefix)
        self.languages = RunnerLanguages(
            OfferedLanguages(connection, prefix), settings.lease_seconds
        )
        self.bundle_files = BundleFiles(settings.bundles)
        self.games = {
            name: GameService(
                GameStore(connection, self._subscription, prefix, plugin),
                self.players,
                settings,
                house_bots,
                house_lease,
                self.languages,
                self.bundle_files,
            )
            for name, plugin in plugins.items()
        }
        self.runners = Runners(settings, {name: game.leases for name, game in self.games.items()})

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        # A full Redis refuses the first beat, and trimming may be just what it needs.
        with suppress(Unavailable):
            await self.check_health()
            await asyncio.gather(*(game.upgrade.run() for game in self.games.values()))
        tasks = self._tasks
        tasks.append(asyncio.create_task(self._subscription.listen()))
        tasks.append(asyncio.create_task(metrics.sample(self.long_polls)))
        if self.settings.runner_key is not None:
            tasks.append(asyncio.create_task(loops.forever("runners", self.languages.follow)))
        for name, game in self.games.items():
            for what, work in game.loops.items():
                tasks.append(asyncio.create_task(loops.forever(f"{name} {what}", work)))
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks, timeout=0.5)
            await asyncio.gather(*self._leaving, return_exceptions=True)

    def stop(self) -> None:
        """Let every request finish at once, and keep no clock that bots cannot reach."""
        self.long_polls.close()
        self.fairness.close()
        for game in self.games.values():
            game.standings.close()
        self._connection.hurry()
        for task in self._tasks:
            task.cancel()
        self._leaving = [asyncio.create_task(g.store.stop_beating()) for g in self.games.values()]

    async def metrics(self) -> bytes:
        stores = (game.store for game in self.games.values())
        return await metrics.exposition(stores, self.players.check_health)

    async def check_health(self) -> None:
        """Raises `Unavailable` unless every game can take moves."""
        beats = (game.store.beat(0) for game in self.games.values())
        await asyncio.gather(self.players.check_health(), *beats)
