"""Leasing one game's hosted matches to runners, and taking them back from those that are lost."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator, Callable, Collection, Sequence
from contextlib import suppress
from functools import partial

from pencilpit.ladder.model import is_open_ended
from pencilpit.ladder.submission import BotLog
from pencilpit.match import leases
from pencilpit.match.advance import abort
from pencilpit.match.forfeits import resign
from pencilpit.match.model import Match
from pencilpit.match.refusal import Refusal
from pencilpit.match.trial import play_random_seats
from pencilpit.service.hosting.languages import RunnerLanguages
from pencilpit.service.ladders.entries import Entries
from pencilpit.service.ladders.ladders import Ladders
from pencilpit.service.players import Players
from pencilpit.service.referee import Event, Referee
from pencilpit.store.game import GameStore
from pencilpit.store.hosting import submissions, work
from pencilpit.store.hosting.bundle_files import BundleFiles
from pencilpit.store.hosting.work import WORK, Lease, WaitingMatch
from pencilpit.store.wakeups import Watch

logger = logging.getLogger(__name__)

_FIRST_PAGE, _PAGE = 16, 512
_UPKEEP_SECONDS = 0.5
_KILLS_RUNNERS = (
    "Runner after runner was lost while this bot was to move, also with no other match to play, "
    "so it forfeits and is withdrawn"
)


class Leases:
    def __init__(
        self,
        store: GameStore,
        referee: Referee,
        ladders: Ladders,
        entries: Entries,
        players: Players,
        languages: RunnerLanguages,
        files: BundleFiles,
        seconds: int,
    ) -> None:
        self._store = store
        self._referee = referee
        self._ladders = ladders
        self._entries = entries
        self._players = players
        self._languages = languages
        self._files = files
        self._ms = seconds * 1000
        self._missing: set[str] = set()
        self._stranded: set[WaitingMatch] = set()
        self._arrivals, self._empty_at = 0, -1
        """While these agree nothing waits, and a runner's request costs this game no read."""
        self.on_work(self._note_arrival).__enter__()

    def on_work(self, call: Callable[[], None]) -> Watch:
        return self._store.topics.on(WORK, call)

    async def claim(self, languages: Collection[str]) -> tuple[Match, str] | None:
        """The most urgent match with a seat for a runner that has these, and its new lease."""
        if (arrivals := self._arrivals) == self._empty_at:
            return None
        is_empty = True
        async for waiting in self._waiting():
            is_empty = False
            others = waiting.languages.difference(languages)
            if others != waiting.languages and others <= self._languages.live:
                with suppress(Refusal):  # Another runner was quicker.
                    if taken := await self._take_up(waiting.id, languages):
                        return taken
        if is_empty:
            self._empty_at = arrivals
        return None

    async def renew(self, held: Sequence[tuple[str, str]]) -> None:
        """Each is a match's id and its lease."""
        until = self._store.uptime.now() + self._ms
        await work.renew(self._store, list(map(Lease._make, held)), until)

    async def report(self, match_id: str, event: Event) -> Match:
        """Apply what a runner says, and in a trial the random moves that follow."""
        plugin = self._store.plugin
        return await self._referee.apply(
            match_id, lambda match, now: play_random_seats(event(match, now), plugin, now)
        )

    async def give_back(self, match_id: str, lease: str) -> None:
        await self._referee.apply(match_id, lambda match, now: leases.give_back(match, lease))

    async def keep_log(self, match: Match, log: BotLog) -> None:
        assert match.hosting is not None
        if bot := match.hosting.bots[log.seat]:
            await submissions.keep_log(self._store, bot.submission, log)

    async def keep_up(self) -> None:
        """Take back what has lapsed, give up on what no runner is left for, and rest."""
        store, is_idle, stranded = self._store, True, set()
        with store.topics.watch(WORK) as watch:
            async for waiting in self._waiting():
                is_idle = False
                if any(map(self._languages.is_gone, waiting.languages)):
                    stranded.add(waiting)
            for waiting in stranded - self._stranded:
                await self._strand(waiting.id)
            self._stranded = stranded
            for lease in await work.lapsed(store):
                await self._lapse(lease)
            if is_idle and not await work.count_leases(store):
                await watch.sleep()
        await asyncio.sleep(_UPKEEP_SECONDS)

    def _note_arrival(self) -> None:
        self._arrivals += 1

    async def _waiting(self) -> AsyncIterator[WaitingMatch]:
        start, most = 0, _FIRST_PAGE
        while True:
            for each in (page := await work.waiting(self._store, start, most)):
                yield each
            if len(page) < most:
                return
            start, most = start + most, _PAGE

    async def _take_up(self, match_id: str, languages: Collection[str]) -> tuple[Match, str] | None:
        match = (await self._store.recall({match_id: 0})).get(match_id)
        if match is None or match.hosting is None:
            return None
        hosted = {seat: bot for seat, bot in enumerate(match.hosting.bots) if bot}
        if not all(self._has_file(bot.bundle) for bot in hosted.values()):
            return None
        authors = {str(match.players[seat]): seat for seat in hosted}
        for player in await self._players.disabled(list(authors)):
            await self._withdraw(match, authors[player])
            await self.report(match_id, partial(_resign, player))
        lease = secrets.token_hex(8)

        def take_up(match: Match, now: int) -> Match:
            return leases.take_up(match, lease, languages, now + self._ms)

        return await self._referee.apply(match_id, take_up), lease

    def _has_file(self, digest: str) -> bool:
        if not (found := self._files.has(digest)) and digest not in self._missing:
            self._missing.add(digest)
            logger.error(
                "The bundle %s is not in %s, so its matches wait. Servers must share that folder",
                digest,
                self._files.folder,
            )
        return found

    async def _lapse(self, lease: Lease) -> None:
        (match,) = await self._store.load([lease.match])
        if match is None:
            await work.forget(self._store, lease)
            return
        ids = {"game": self._store.plugin.name, "match": lease.match}
        logger.warning("The runner of match %s is lost", lease.match, extra=ids)
        if (due := leases.seats_due(match, lease.token)) and leases.is_last_chance(match):
            logger.error("%s keeps killing runners", match.players[due[0]], extra=ids)
            await self.keep_log(match, BotLog(lease.match, due[0], _KILLS_RUNNERS, ""))
            await self._withdraw(match, due[0])
        with suppress(Refusal):  # It is of newer rules, and so another server's.
            await self.report(lease.match, lambda match, now: leases.lapse(match, lease.token, now))

    async def _strand(self, match_id: str) -> None:
        """A contest waits for a runner. A visitor to an open-ended ladder has others to play."""
        (match,) = await self._store.read([match_id], with_positions=False)
        if match is None or match.hosting is None:
            return
        with suppress(Refusal):
            for lease in filter(None, set(match.hosting.leases)):
                await self.give_back(match_id, lease)
            if (pairing := match.setup.pairing) and work.has_visitor(match):
                ladder, _ = await self._ladders.get(pairing.ladder)
                if is_open_ended(ladder):
                    await self._referee.apply(match_id, lambda match, now: abort(match, "aborted"))

    async def _withdraw(self, match: Match, seat: int) -> None:
        if pairing := match.setup.pairing:
            with suppress(Refusal):
                player, version = str(match.players[seat]), pairing.versions[seat]
                await self._entries.withdraw(pairing.ladder, player, version)


def _resign(player: str, match: Match, now: int) -> Match:
    return resign(match, player, now)
