"""Entering a bot's version on a ladder, withdrawing it, and disqualifying it."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime

from msgspec import Struct
from msgspec.structs import replace

from pencilpit.game.reading import quote
from pencilpit.ladder.admission import Applicant, admit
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
from pencilpit.match.hosting import HostedBot
from pencilpit.match.layout import layout_of
from pencilpit.match.refusal import Refusal
from pencilpit.service.ladders.access import Access
from pencilpit.service.ladders.activity import Activity
from pencilpit.service.ladders.ladders import Ladders
from pencilpit.service.ladders.members import Members
from pencilpit.service.long_poll import Gone
from pencilpit.service.players import is_house
from pencilpit.service.settings import Settings
from pencilpit.store.batching import Batcher
from pencilpit.store.commit import Commit
from pencilpit.store.game import GameStore
from pencilpit.store.ladders import members, reading, writing
from pencilpit.store.ladders.reading import Attendee

_ENTERED_AT_ONCE = 100


class EntryRequest(Struct, frozen=True):
    player: str
    version: str
    concurrency: int
    max_matches: int | None = None
    roles: Sequence[str] | None = None
    hosted: HostedBot | None = None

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
        self,
        store: GameStore,
        ladders: Ladders,
        access: Access,
        joining: Members,
        activity: Activity,
        settings: Settings,
    ) -> None:
        self._store = store
        self._ladders = ladders
        self._access = access
        self._members = joining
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

    async def check(
        self, name: str, request: EntryRequest, code: str | None
    ) -> tuple[Ladder, Entry]:
        """Join with the code, if there is one, and answer as entering would. It enters none."""
        if code is not None:
            await self._members.join(name, request.player, code)
        ladder, progress = await self._access.ladder(name, request.player)
        ((applicant, _),) = await self._applicants(ladder, progress, [request])
        admit(ladder, progress, applicant, self._settings.max_versions, datetime.now(UTC))
        return ladder, self._entry(ladder, request, applicant.known)

    async def enter_house(self, ladder: Ladder) -> None:
        """Enter the installed version of each house bot that plays there."""
        version = str(self._store.plugin.version)
        concurrency = house_concurrency(ladder.clock, ladder.seats)
        for bot in await self.missing_house(ladder):
            with suppress(Refusal):  # It is disqualified or outdated, or its tournament has begun.
                await self.enter(ladder.name, EntryRequest(bot, version, concurrency))

    async def missing_house(self, ladder: Ladder) -> list[str]:
        """The house bots that play there, but not yet in the installed version."""
        plugin = self._store.plugin
        bots = {entry_key(bot, str(plugin.version)): bot for bot in house_players(ladder, plugin)}
        entered = await reading.entry_states(self._store, ladder.name, list(bots)) if bots else {}
        return [bot for key, bot in bots.items() if key not in entered]

    async def withdraw(self, name: str, player: str, version: str | None) -> list[EntryStatus]:
        """One version, or with None all of the player's."""
        while True:
            ladder, progress = await self._ladders.get(name)
            statuses = await self.statuses(name, player, version)
            if not statuses:
                raise _not_entered(ladder, player, version)
            leaving = [
                replace(each.entry, entered=False) for each in statuses if each.entry.entered
            ]
            if not leaving:
                return statuses
            await self._store.commit([writing.entering(self._store, ladder, progress, leaving)])

    async def judge(
        self, name: str, owner: str, player: str, version: str | None, *, disqualified: bool
    ) -> list[EntryStatus]:
        """Disqualify or reinstate one version, or with None all of the player's."""
        while True:
            ladder, progress = await self._access.owned(name, owner, "rule on its entries")
            if ladder.duel:
                raise Refusal("invalid_setup", "A duel has no standings to leave; call it off")
            statuses = await self.statuses(name, player, None)
            if not (wanted := [e for e in statuses if version in (None, e.entry.version)]):
                raise _not_entered(ladder, player, version)
            before = [each.entry for each in statuses]
            after = [
                replace(each, disqualified=disqualified)
                if version in (None, each.version)
                else each
                for each in before
            ]
            if after == before:
                return wanted
            await self._store.commit([writing.judging(self._store, ladder, progress, after)])

    async def disqualified(self, ladder: Ladder, progress: Progress) -> set[str]:
        entries = (await reading.roster(self._store, ladder.name))[0] if progress.rulings else ()
        return {entry.key for entry in entries if entry.disqualified}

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
        store = self._store
        try:
            ladder, progress = await self._ladders.get(name)
        except Refusal as refusal:
            for each in applications:
                each.answer = refusal
            return
        admitted: list[tuple[_Application, EntryStatus]] = []
        commits: list[Commit] = []
        found = await self._applicants(ladder, progress, [each.request for each in applications])
        for each, (applicant, attendee) in zip(applications, found, strict=True):
            try:
                admit(ladder, progress, applicant, self._settings.max_versions, datetime.now(UTC))
                entry = self._entry(ladder, each.request, applicant.known)
                commit = self._entering(ladder, progress, entry, applicant)
                if is_house(entry.player):
                    commit.absorb(await self._while_rules_are_ours())
            except Refusal as refusal:
                each.answer = refusal
                continue
            commits.append(commit)
            if ladder.tournament and applicant.chosen is None:
                # So that a crowd cannot overfill it.
                commit.absorb(writing.same_entrants(store, ladder.name, progress))
                progress = replace(progress, entrants=progress.entrants + 1)
            state = EntryState(entry, attendee.state.counts if attendee.state else Counts())
            admitted.append((each, self._status(ladder, progress, state, attendee.seen)))
        conflicts = await store.commit(commits) if commits else []
        for (each, status), conflict in zip(admitted, conflicts, strict=True):
            each.answer = None if conflict else status

    async def _while_rules_are_ours(self) -> Commit:
        """A newer server may take over at any moment, and has no use for our house bots."""
        known = await reading.rules_version(self._store)
        if known > self._store.plugin.version:
            raise Refusal("unavailable", f"The game has been served in version {known}")
        return writing.same_rules(self._store, known)

    async def _applicants(
        self, ladder: Ladder, progress: Progress, requests: Sequence[EntryRequest]
    ) -> list[tuple[Applicant, Attendee]]:
        """Only what this ladder's terms make matter is read."""
        store, name, players = self._store, ladder.name, [each.player for each in requests]
        counts = await reading.version_counts(store, name, players)
        joined = await members.joined(store, name, players if ladder.admission.needs_code else ())
        chosen = await reading.chosen(store, name, players) if ladder.admission.one_entry else {}
        last = {player: entry_key(player, version) for player, version in chosen.items()}
        found = await reading.attendees(store, name, [*(r.key for r in requests), *last.values()])
        entries = {key: each.state.entry for key, each in found.items() if each.state}
        played = {key for key, each in found.items() if each.state and each.state.counts.started}
        barred = await reading.disqualified(store, name, players) if progress.rulings else set()
        applicants = (
            Applicant(
                each.player,
                each.max_matches is not None,
                entries.get(each.key),
                entries.get(last.get(each.player, "")),
                versions,
                each.player in joined,
                each.player in barred,
                each.hosted.bundle if each.hosted else None,
                each.key in played,
            )
            for each, versions in zip(requests, counts, strict=True)
        )
        return list(zip(applicants, (found[each.key] for each in requests), strict=True))

    def _entering(
        self, ladder: Ladder, progress: Progress, entry: Entry, applicant: Applicant
    ) -> Commit:
        store, last = self._store, applicant.chosen
        most = None if applicant.known else 1 if ladder.duel else self._settings.max_versions
        entries = [entry]
        if last is not None and last.version != entry.version:
            entries.append(replace(last, entered=False, replaced=True))
        commit = writing.entering(store, ladder, progress, entries, most)
        if ladder.admission.one_entry:
            commit.absorb(writing.choosing(store, ladder.name, entry, last))
        return commit

    def _status(
        self, ladder: Ladder, progress: Progress, state: EntryState, seen: int
    ) -> EntryStatus:
        is_active = self._activity.is_active(ladder, progress, state, seen)
        return EntryStatus(ladder.name, state.entry, state.counts, is_active)

    def _entry(self, ladder: Ladder, request: EntryRequest, known: Entry | None) -> Entry:
        return Entry(
            request.player,
            request.version,
            0,
            known.entered_at if known else datetime.now(UTC),
            request.concurrency,
            request.max_matches,
            roles=self._entry_roles(ladder, request.roles),
            hosted=request.hosted,
            fielded=known is not None and known.fielded,
        )

    def _entry_roles(self, ladder: Ladder, asked: Sequence[str] | None) -> tuple[str, ...] | None:
        roles = None if asked is None else self.checked_roles(ladder, asked)
        if not (ladder.duel or ladder.tournament):
            return roles
        due = ladder.duel.roles if ladder.duel else None
        if roles is not None and (due is None or not set(due) <= set(roles)):
            names = due or layout_of(self._store.plugin, ladder.options, ladder.seats).role_names
            kind = "This duel" if ladder.duel else "A tournament"
            which = "each of its roles" if due else "every role"
            raise Refusal("invalid_setup", f"{kind}'s players take {which}: {', '.join(names)}")
        return due

    def checked_roles(self, ladder: Ladder, asked: Sequence[str]) -> tuple[str, ...] | None:
        """In the game's order, or None if that is all of them."""
        plugin, wanted = self._store.plugin, [role.strip().lower() for role in asked]
        names = layout_of(plugin, ladder.options, ladder.seats).role_names
        if (wrong := next((role for role in wanted if role not in names), None)) is not None:
            cure = f"its roles are {', '.join(names)}" if names else "it has no roles at all"
            raise Refusal("invalid_setup", f"{plugin.name} has no role {quote(wrong)}; {cure}")
        roles = tuple(role for role in names if role in wanted)
        return None if roles == names else roles


def _not_entered(ladder: Ladder, player: str, version: str | None) -> Refusal:
    what = f"version {version}" if version else "any version"
    return Refusal("not_found", f"{player} has not entered {what} on {ladder.name}")
