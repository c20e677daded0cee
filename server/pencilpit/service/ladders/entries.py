"""Entering a bot's version on a ladder, and withdrawing it."""

from collections.abc import Sequence
from datetime import UTC, datetime

from msgspec import Struct
from msgspec.structs import replace

from pencilpit.ladder.model import (
    MAIN,
    Counts,
    Entry,
    Ladder,
    Progress,
    entry_key,
    house_concurrency,
)
from pencilpit.match.refusal import Refusal
from pencilpit.service.ladders.activity import Activity
from pencilpit.service.ladders.ladders import Ladders
from pencilpit.service.players import is_house
from pencilpit.service.settings import Settings
from pencilpit.store.game import GameStore
from pencilpit.store.ladders import reading, writing

_DAY_SECONDS = 86_400


class EntryRequest(Struct, frozen=True):
    player: str
    version: str
    concurrency: int
    max_matches: int | None = None


class EntryStatus(Struct, frozen=True):
    ladder: str
    entry: Entry
    counts: Counts
    active: bool


class Entries:
    def __init__(
        self, store: GameStore, ladders: Ladders, activity: Activity, settings: Settings
    ) -> None:
        self._store = store
        self._ladders = ladders
        self._activity = activity
        self._settings = settings

    async def enter(self, name: str, request: EntryRequest) -> None:
        while True:
            ladder, progress = await self._ladders.get(name)
            versions = await reading.versions(self._store, ladder.name, request.player)
            self._admit(ladder, progress, request, versions)
            entry = await self._entry(ladder, progress, request)
            if await self._write(ladder, progress, [entry]):
                return

    async def enter_house(self, ladder: Ladder) -> None:
        """Enter the installed version of each house bot that plays there."""
        plugin = self._store.plugin
        named = plugin.bots if ladder.name == MAIN else ladder.players or ()
        version, concurrency = str(plugin.version), house_concurrency(ladder.clock)
        bots = {entry_key(bot, version): bot for bot in named if is_house(bot)}
        entered = await reading.entry_states(self._store, ladder.name, list(bots))
        for key, bot in bots.items():
            if key not in entered:
                await self.enter(ladder.name, EntryRequest(bot, version, concurrency))

    async def withdraw(self, name: str, player: str, version: str | None) -> list[EntryStatus]:
        """One version, or with None all of the player's."""
        while True:
            ladder, progress = await self._ladders.get(name)
            statuses = await self.statuses(name, player, version)
            if not statuses:
                what = f"version {version}" if version else "any version"
                raise Refusal("not_found", f"{player} has not entered {what} on {ladder.name}")
            leaving = [
                replace(each.entry, entered=False) for each in statuses if each.entry.entered
            ]
            if not leaving:
                return statuses
            await self._write(ladder, progress, leaving)

    async def statuses(self, name: str, player: str, version: str | None) -> list[EntryStatus]:
        """One version, or with None all of the player's, the one entered last coming last."""
        ladder, _ = await self._ladders.get(name)
        versions = (
            [version] if version else await reading.versions(self._store, ladder.name, player)
        )
        keys = [entry_key(player, each) for each in versions]
        states = await reading.entry_states(self._store, ladder.name, keys)
        active = await self._activity.active(ladder)
        return [
            EntryStatus(ladder.name, e.entry, e.counts, key in active) for key, e in states.items()
        ]

    def _admit(
        self, ladder: Ladder, progress: Progress, request: EntryRequest, versions: list[str]
    ) -> None:
        if ladder.players is not None and request.player not in ladder.players:
            detail = f"{ladder.name} is only for {', '.join(ladder.players)}"
            raise Refusal("not_a_player", detail)
        if progress.closed:
            raise Refusal("ladder_closed", f"{ladder.name} starts no more matches")
        if ladder.duel and (
            request.max_matches is not None or versions not in ([], [request.version])
        ):
            detail = "A duel's player keeps the version that it accepted with, and has no own cap"
            raise Refusal("invalid_setup", detail)
        if request.version not in versions and len(versions) >= self._settings.max_versions:
            raise Refusal(
                "limit_reached",
                f"You have {len(versions)} versions on {ladder.name}, the most allowed "
                "(max_versions); enter one of them again, or use another ladder",
                retry_after=_DAY_SECONDS,
            )

    async def _entry(self, ladder: Ladder, progress: Progress, request: EntryRequest) -> Entry:
        key = entry_key(request.player, request.version)
        number, since = progress.entries, datetime.now(UTC)
        if known := (await reading.entry_states(self._store, ladder.name, [key])).get(key):
            number, since = known.entry.number, known.entry.entered_at
        return Entry(
            request.player, request.version, number, since, request.concurrency, request.max_matches
        )

    async def _write(self, ladder: Ladder, progress: Progress, entries: Sequence[Entry]) -> bool:
        """False if the roster has changed since `progress` was read."""
        commit = writing.entering(self._store, ladder.name, progress, entries)
        return await self._store.commit([commit]) == [None]
