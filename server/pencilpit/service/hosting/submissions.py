"""From an upload, by way of a trial match, to an entry."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from functools import partial
from math import ceil
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from pencilpit.ladder.model import DUEL_PREFIX, Entry, Ladder
from pencilpit.ladder.submission import BotLog, Submission, trial_failure
from pencilpit.match import seating, trial
from pencilpit.match.advance import abort
from pencilpit.match.hosting import HostedBot
from pencilpit.match.layout import layout_of
from pencilpit.match.model import Match
from pencilpit.match.position import GameError
from pencilpit.match.refusal import Refusal
from pencilpit.service.hosting.languages import RunnerLanguages
from pencilpit.service.hosting.runners import require_hosting
from pencilpit.service.ladders.access import Access
from pencilpit.service.ladders.entries import Entries, EntryRequest
from pencilpit.service.long_poll import LongPoll
from pencilpit.service.referee import Referee
from pencilpit.service.settings import Settings
from pencilpit.service.setups import Setups
from pencilpit.store.changes import commit_of
from pencilpit.store.game import GameStore, Moment
from pencilpit.store.hosting import submissions
from pencilpit.store.hosting.bundle_files import BundleFiles
from pencilpit.store.hosting.work import TRIED

if TYPE_CHECKING:
    from pencilpit.hosting.bundles import Bundle

logger = logging.getLogger(__name__)

_CONCURRENCY = 4
"""Enough to keep a few cores busy, and few enough that a newcomer's matches do not queue long."""
_LOOKED_BACK = 100
_LOCKED_SECONDS = 0.1


class Upload(Struct, frozen=True):
    player: str
    bundle: "Bundle"
    version: str | None
    """None is the bundle's own."""
    roles: Sequence[str] | None
    code: str | None


class Submissions:
    def __init__(
        self,
        store: GameStore,
        referee: Referee,
        setups: Setups,
        access: Access,
        entries: Entries,
        languages: RunnerLanguages,
        files: BundleFiles,
        settings: Settings,
    ) -> None:
        self._store = store
        self._referee = referee
        self._setups = setups
        self._access = access
        self._entries = entries
        self._languages = languages
        self._files = files
        self._settings = settings

    async def submit(self, name: str, upload: Upload) -> Submission:
        """A repeat of the player's latest there gives that one, unless it has failed or left."""
        require_hosting(self._settings)
        player, bundle = upload.player, upload.bundle
        bot = HostedBot(
            self._setups.new_id(self._store.uptime.now()), bundle.digest, bundle.language
        )
        version = upload.version or await self._version_in_duel(name, player) or bundle.version
        request = EntryRequest(player, version, 1, None, upload.roles, bot)
        ladder, entry = await self._entries.check(name, request, upload.code)
        self._require_submitter(ladder, player)
        for latest in await submissions.newest(self._store, ladder.name, player, None, 1):
            asked = latest.bot.bundle, latest.version, latest.roles
            if asked == (bot.bundle, version, entry.roles) and await self._stands(latest):
                return latest
        if (live := await self._languages.read()) and bundle.language not in live:
            detail = f"No runner here can run {bundle.language}; they run {', '.join(sorted(live))}"
            raise Refusal("invalid_setup", detail)
        with await self.hold_files():
            if made := await self._accept(ladder, entry, bundle):
                return made
        await self._require_allowance(player)
        raise Refusal("unavailable", "It could not be stored; send the request again")

    async def hold_files(self) -> AbstractContextManager[object]:
        """For whatever puts a bundle to a new use, from looking at it until that is stored."""
        try:
            return await asyncio.to_thread(self._files.hold, wait=False)
        except BlockingIOError:
            detail = "The operator is deleting old bots' files; send the request again"
            raise Refusal("unavailable", detail) from None
        except OSError as error:
            raise self._cannot_write(error) from None

    async def get(self, name: str, submission_id: str, caller: str) -> Submission:
        """To anyone but its author and its ladder's owner there is no such thing."""
        ladder, _ = await self._access.ladder(name, caller)
        for found in await submissions.read(self._store, [submission_id.lower()]):
            if found.ladder == ladder.name and caller in (found.player, ladder.owner):
                return found
        detail = f"{ladder.name} has no submission {submission_id} that {caller} may read"
        raise Refusal("not_found", f"{detail}; each is for its author and the ladder's owner")

    async def wait_for(self, known: Submission, long_poll: LongPoll) -> Submission:
        """Until it is no longer pending, or the long poll ends."""
        with self._store.topics.watch(submissions.submission_topic(known.id)) as watch:
            while True:
                watch.clear()
                (found,) = await submissions.read(self._store, [known.id]) or [known]
                if found.status != "pending" or not await long_poll.wait(watch):
                    return found

    async def page(
        self, name: str, caller: str, player: str | None, before: str | None, most: int
    ) -> list[Submission]:
        """Newest first: the caller's own, or for the ladder's owner anyone's."""
        ladder, _ = await self._access.ladder(name, caller)
        if caller != ladder.owner:
            if player not in (None, caller):
                detail = f"Only the owner of {ladder.name} may list the submissions of others"
                raise Refusal("not_a_player", detail)
            player = caller
        return await submissions.newest(self._store, ladder.name, player, before, most)

    async def source(self, submission: Submission) -> bytes:
        if (data := await asyncio.to_thread(self._files.get, submission.bot.bundle)) is None:
            detail = "This server no longer has its files; the operator has pruned or lost them"
            raise Refusal("not_found", detail)
        return data

    async def logs(self, submission: Submission) -> list[BotLog]:
        """A bot may print its hand, so nobody reads what it wrote in a match that goes on."""
        logs = await submissions.logs(self._store, submission.id)
        matches = await self._store.read([log.match for log in logs], with_positions=False)
        return [log for log, match in zip(logs, matches, strict=True) if not match or match.ending]

    def has_runner(self, submission: Submission) -> bool:
        return submission.bot.language in self._languages.live

    async def settle(self) -> None:
        """Enter or fail those whose trials are over, and wait for more."""
        store = self._store
        with store.topics.watch(TRIED) as watch:
            if not await submissions.tried(store):
                await watch.sleep()
                return
        # One process at a time, or an older version could be entered over a newer one.
        async with submissions.settling_alone(store) as is_alone:
            ids = await submissions.tried(store) if is_alone else ()
            for each in await submissions.read(store, ids[:_LOOKED_BACK]):
                failure = await self._why_failed(each) or await self._enter(each)
                settled = replace(each, status="failed" if failure else "entered", failure=failure)
                await store.commit([submissions.settling(store, settled)])
        if not is_alone:
            await asyncio.sleep(_LOCKED_SECONDS)

    async def _version_in_duel(self, name: str, player: str) -> str | None:
        """A duel's player has one version, which whoever opened it has named already."""
        is_duel = name.lower().startswith(DUEL_PREFIX)
        found = await self._entries.statuses(name, player, None) if is_duel else ()
        return found[0].entry.version if found else None

    def _require_submitter(self, ladder: Ladder, player: str) -> None:
        if (allowed := self._settings.submitters) is None or player.lower() in allowed:
            return
        chooses_players = ladder.players is not None or ladder.admission.needs_code
        if not (chooses_players and (ladder.owner or "").lower() in allowed):
            detail = f"{player} may not submit bots to {ladder.name}; ask this server's operator"
            raise Refusal("hosting_closed", f"{detail} (--submitters)")

    async def _require_allowance(self, player: str) -> None:
        count, seconds = await submissions.count_today(self._store, player)
        if count >= (most := self._settings.max_submissions):
            raise Refusal(
                "limit_reached",
                f"You are at the limit of {most} submissions a day (max_submissions) in "
                f"{self._store.plugin.name}; the next may come in {ceil(seconds / 60)} minutes",
                retry_after=max(1, ceil(seconds)),
            )

    async def _accept(self, ladder: Ladder, entry: Entry, bundle: "Bundle") -> Submission | None:
        """It is counted before it is written, or many sent at once would all leave their files."""
        assert entry.hosted is not None
        store, most = self._store, self._settings.max_submissions
        whose = entry.player, entry.hosted.submission
        if await store.commit([submissions.reserving(store, *whose, most)]) != [None]:
            return None
        made = None
        try:
            await self._keep(bundle)
            made = await store.in_time(partial(self._add, ladder, entry))
        finally:
            if made is None:
                await store.commit([submissions.releasing(store, *whose)])
        return made

    def _cannot_write(self, error: OSError) -> Refusal:
        logger.error("Cannot write to %s: %s", self._files.folder, error)
        return Refusal("unavailable", "The server cannot store files just now")

    async def _keep(self, bundle: "Bundle") -> None:
        files, most_mb = self._files, self._settings.max_stored_mb
        try:
            if await asyncio.to_thread(files.put_within, bundle.data, most_mb << 20):
                return
        except OSError as error:
            raise self._cannot_write(error) from None
        cure = "run `pencilpit admin prune`, or raise --max-stored-mb"
        logger.error("A bot was refused, as %s is full; %s", files.folder, cure)
        detail = f"This server keeps at most {most_mb:,} MB of bots (max_stored_mb), and is full"
        raise Refusal("hosting_closed", f"{detail}; tell its operator")

    async def _stands(self, submission: Submission) -> bool:
        if submission.status != "entered":
            return submission.status == "pending"
        found = await self._entries.statuses(
            submission.ladder, submission.player, submission.version
        )
        return any(each.entry.entered and each.entry.hosted == submission.bot for each in found)

    async def _add(self, ladder: Ladder, entry: Entry, moment: Moment) -> Submission | None:
        store, bot = self._store, entry.hosted
        assert bot is not None
        match = self._trial(ladder, entry.player, bot, entry.roles, moment.now())
        setup = match.setup
        made = Submission(
            bot, entry.player, ladder.name, entry.version, entry.roles, setup.created_at, setup.id
        )
        commit = submissions.adding(store, made)
        commit.absorb(commit_of(store, [(None, match)]))
        return made if await store.commit([commit], moment) == [None] else None

    def _trial(
        self, ladder: Ladder, player: str, bot: HostedBot, roles: tuple[str, ...] | None, now: int
    ) -> Match:
        plugin = self._store.plugin
        by_seat = layout_of(plugin, ladder.options, ladder.seats).roles
        setup = self._setups.new(ladder.options, ladder.clock, now, player)
        setup = seating.arranged(setup, plugin, ladder.seats)
        seat = by_seat.index(roles[0]) if roles else 0
        seated = trial.seat_trial(setup, ladder.seats, seat, bot, now)
        try:
            return trial.play_random_seats(seating.start_if_ready(seated, plugin, now), plugin, now)
        except GameError as error:
            return self._referee.failed(seated, error)

    async def _why_failed(self, submission: Submission) -> str | None:
        store = self._store
        (match,) = await store.read([submission.trial], with_positions=False)
        if match is None:
            return "Its trial match was lost; submit it again"
        if any(each.status == "entered" for each in await self._others(submission, later=True)):
            return "A later submission has been entered in its place"
        logs = await submissions.logs(store, submission.id)
        return trial_failure(match, logs[0] if logs else None)

    async def _enter(self, submission: Submission) -> str | None:
        """In place of the player's other hosted bots there. Returns why not, if it is refused."""
        entries, name, player = self._entries, submission.ladder, submission.player
        try:
            ladder, _ = await self._access.ladder(name, player)
            concurrency = (
                ladder.duel.concurrency if ladder.duel else max(_CONCURRENCY, ladder.seats)
            )
            request = EntryRequest(
                player, submission.version, concurrency, None, submission.roles, submission.bot
            )
            await entries.enter(name, request)
        except Refusal as refusal:
            return f"It passed its trial, but was not entered: {refusal.detail}"
        for each in await entries.statuses(name, player, None):
            if each.entry.entered and each.entry.hosted not in (None, submission.bot):
                await entries.withdraw(name, player, each.entry.version)
        for earlier in await self._others(submission, later=False):
            if earlier.status == "pending":
                with suppress(Refusal):
                    await self._referee.apply(earlier.trial, lambda m, now: abort(m, "aborted"))
        return None

    async def _others(self, submission: Submission, *, later: bool) -> list[Submission]:
        """The player's recent ones on the same ladder."""
        where, before = (submission.ladder, submission.player), None if later else submission.id
        found = await submissions.newest(self._store, *where, before, _LOOKED_BACK)
        return [each for each in found if not later or each.id > submission.id]
