"""Entering a bot's version on a ladder, and withdrawing it."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime

from msgspec import Struct
from msgspec.structs import replace

from pencilpit.game.reading import quote
from pencilpit.ladder.model import (
    Counts,
    Entry,
    EntryState,
    Ladder,
    Progress,
    entry_key,
    house_concurrency,
    house_players,
)
from pencilpit.match.layout import layout_of
from pencilpit.match.refusal import Refusal
from pencilpit.service.ladders.activity import Activity
from pencilpit.service.ladders.ladders import Ladders
from pencilpit.service.long_poll import Gone
from pencilpit.service.settings import Settings
from pencilpit.store.batching import Batcher
from pencilpit.store.commit import Commit
from pencilpit.store.game import GameStore
from pencilpit.store.ladders import reading, writing

_DAY_SECONDS = 86_400
_ENTERED_AT_ONCE = 100


class EntryRequest(Struct, frozen=True):
    player: str
    version: str
    concurrency: int
    max_matches: int | None = None
    roles: Sequence[str] | None = None

    @property
    def key(self) -> str:
        return entry_key(self.player, self.version)


class EntryStatus(Struct, frozen=True):
    ladder: str
    entry: Entry
    counts: Counts
    active: bool


class _Application(Struct):
    ladder: str
    request: EntryRequest
    left: "asyncio.Future[None] | None" = None
    """Done once its client has gone."""
    answer: EntryStatus | Refusal | None = None


class Entries:
    def __init__(
        self, store: GameStore, ladders: Ladders, activity: Activity, settings: Settings
    ) -> None:
        self._store = store
        self._ladders = ladders
        self._activity = activity
        self._settings = settings
        self._applications = Batcher(self._enter_all, _ENTERED_AT_ONCE)

    async def enter(
        self, name: str, request: EntryRequest, gone: Gone | None = None
    ) -> EntryStatus:
        """A client that leaves while it is queued is not entered."""
        application = _Application(name, request, gone() if gone else None)
        while application.answer is None:
            await self._applications.submit([application])
        if isinstance(application.answer, Refusal):
            raise application.answer
        return application.answer

    async def enter_house(self, ladder: Ladder) -> None:
        """Enter the installed version of each house bot that plays there."""
        plugin = self._store.plugin
        version, concurrency = str(plugin.version), house_concurrency(ladder.clock, ladder.seats)
        bots = {entry_key(bot, version): bot for bot in house_players(ladder, plugin)}
        entered = await reading.entry_states(self._store, ladder.name, list(bots))
        for key, bot in bots.items():
            if key not in entered:
                await self.enter(ladder.name, EntryRequest(bot, version, concurrency))

    async def withdraw(self, name: str, player: str, version: str | None) -> list[EntryStatus]:
        """One version, or with None all of the player's."""
        while True:
            ladder, _ = await self._ladders.get(name)
            statuses = await self.statuses(name, player, version)
            if not statuses:
                what = f"version {version}" if version else "any version"
                raise Refusal("not_found", f"{player} has not entered {what} on {ladder.name}")
            leaving = [
                replace(each.entry, entered=False) for each in statuses if each.entry.entered
            ]
            if not leaving:
                return statuses
            await self._store.commit([writing.entering(self._store, ladder.name, leaving)])

    async def statuses(self, name: str, player: str, version: str | None) -> list[EntryStatus]:
        """One version, or with None all of the player's, the one entered last coming last."""
        ladder, progress = await self._ladders.get(name)
        versions = (
            [version] if version else await reading.versions(self._store, ladder.name, player)
        )
        keys = [entry_key(player, each) for each in versions]
        found = (await reading.attendees(self._store, ladder.name, keys)).values()
        return [self._status(ladder, progress, e.state, e.seen) for e in found if e.state]

    async def _enter_all(self, applications: list[_Application]) -> list[_Application]:
        by_ladder = defaultdict[str, list[_Application]](list)
        for each in applications:
            if each.left is not None and each.left.done():
                each.answer = Refusal("invalid_request", "The connection closed before its turn")
            else:
                by_ladder[each.ladder].append(each)
        await asyncio.gather(*(self._enter_on(name, some) for name, some in by_ladder.items()))
        return applications

    async def _enter_on(self, name: str, applications: list[_Application]) -> None:
        """Those that another change got ahead of are left unanswered."""
        store, requests = self._store, [each.request for each in applications]
        try:
            ladder, progress = await self._ladders.get(name)
        except Refusal as refusal:
            for each in applications:
                each.answer = refusal
            return
        counts = await reading.version_counts(store, ladder.name, [r.player for r in requests])
        found = await reading.attendees(store, ladder.name, [r.key for r in requests])
        admitted: list[tuple[_Application, EntryStatus]] = []
        commits: list[Commit] = []
        for each, versions in zip(applications, counts, strict=True):
            known, seen = found[each.request.key].state, found[each.request.key].seen
            try:
                self._admit(ladder, progress, each.request, 0 if known else versions)
                entry = self._entry(ladder, each.request, known)
            except Refusal as refusal:
                each.answer = refusal
                continue
            most = None if known else 1 if ladder.duel else self._settings.max_versions
            commits.append(writing.entering(store, ladder.name, [entry], most))
            state = EntryState(entry, known.counts if known else Counts())
            admitted.append((each, self._status(ladder, progress, state, seen)))
        conflicts = await store.commit(commits) if commits else []
        for (each, status), conflict in zip(admitted, conflicts, strict=True):
            each.answer = None if conflict else status

    def _status(
        self, ladder: Ladder, progress: Progress, state: EntryState, seen: int
    ) -> EntryStatus:
        is_active = self._activity.is_active(ladder, progress, state, seen)
        return EntryStatus(ladder.name, state.entry, state.counts, is_active)

    def _admit(
        self, ladder: Ladder, progress: Progress, request: EntryRequest, versions: int
    ) -> None:
        """`versions` is how many the player has there, or 0 if this is one of them."""
        if ladder.players is not None and request.player not in ladder.players:
            detail = f"{ladder.name} is only for {', '.join(ladder.players)}"
            raise Refusal("not_a_player", detail)
        if progress.closed:
            raise Refusal("ladder_closed", f"{ladder.name} starts no more matches")
        if ladder.duel and (request.max_matches is not None or versions):
            detail = "A duel's player keeps the version that it accepted with, and has no own cap"
            raise Refusal("invalid_setup", detail)
        if versions >= self._settings.max_versions:
            raise Refusal(
                "limit_reached",
                f"You have {versions} versions on {ladder.name}, the most allowed "
                "(max_versions); enter one of them again, or use another ladder",
                retry_after=_DAY_SECONDS,
            )

    def _entry(self, ladder: Ladder, request: EntryRequest, known: EntryState | None) -> Entry:
        return Entry(
            request.player,
            request.version,
            0,
            known.entry.entered_at if known else datetime.now(UTC),
            request.concurrency,
            request.max_matches,
            roles=None if request.roles is None else self._roles(ladder, request.roles),
        )

    def _roles(self, ladder: Ladder, asked: Sequence[str]) -> tuple[str, ...] | None:
        """In the game's order, or None if that is all of them."""
        plugin, wanted = self._store.plugin, [role.strip().lower() for role in asked]
        names = layout_of(plugin, ladder.options, ladder.seats).role_names
        if (wrong := next((role for role in wanted if role not in names), None)) is not None:
            cure = f"its roles are {', '.join(names)}" if names else "it has no roles at all"
            raise Refusal("invalid_setup", f"{plugin.name} has no role {quote(wrong)}; {cure}")
        roles = tuple(role for role in names if role in wanted)
        if roles != names and ladder.duel:
            raise Refusal("invalid_setup", f"A duel's players take every role: {', '.join(names)}")
        return None if roles == names else roles
