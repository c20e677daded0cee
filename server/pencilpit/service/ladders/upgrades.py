"""Bringing a game's ladders to the installed version of its rules."""

import logging
from datetime import UTC, datetime
from itertools import count

from msgspec import ValidationError, json
from msgspec.structs import replace

from pencilpit.ladder.model import MAIN, Counts, Entry, Ladder
from pencilpit.ladder.openings import checked_openings
from pencilpit.match.refusal import Refusal
from pencilpit.service.ladders.closing import LadderCloser
from pencilpit.service.ladders.entries import Entries
from pencilpit.service.ladders.ladders import Ladders
from pencilpit.service.players import is_house
from pencilpit.service.setups import Setups
from pencilpit.store.commit import Commit
from pencilpit.store.game import GameStore
from pencilpit.store.ladders import reading, writing

logger = logging.getLogger(__name__)

_SPANS_TWO_VERSIONS = "one test cannot span two versions of the rules"


class RulesUpgrade:
    """Each step is harmless when repeated, and the version is noted with the last."""

    def __init__(
        self,
        store: GameStore,
        setups: Setups,
        ladders: Ladders,
        entries: Entries,
        closer: LadderCloser,
    ) -> None:
        self._store = store
        self._setups = setups
        self._ladders = ladders
        self._entries = entries
        self._closer = closer
        self._has_warned = False

    async def run(self) -> bool:
        """False if a newer version has been served, so that this server must pair nobody."""
        store, plugin = self._store, self._store.plugin
        while (known := await reading.rules_version(store)) < plugin.version:
            # Data with no version noted counts as the installed version's.
            for ladder, progress in await self._ladders.all():
                if progress.closed:
                    continue
                if known and ladder.duel:
                    await self._close(ladder, _SPANS_TWO_VERSIONS)
                elif await self._check(ladder, with_book=True) and not ladder.duel:
                    await self._entries.enter_house(ladder)
            commit = writing.serving_rules(store, known)
            if known:
                commit.absorb(await self._restarting_main(known))
            await store.commit([commit])
        if known > plugin.version and not self._has_warned:
            self._has_warned = True
            message = "%s has been served in version %d, so this server's %d pairs no ladders"
            logger.warning(message, plugin.name, known, plugin.version)
        return known == plugin.version

    async def adopt(self, ladder: Ladder) -> None:
        """Before an open ladder is scheduled, as an older server may have opened it since `run`."""
        if not await self._check(ladder):
            return
        if not ladder.duel:
            await self._entries.enter_house(ladder)
        elif await self._entries.missing_house(ladder):
            await self._close(ladder, _SPANS_TWO_VERSIONS)

    async def _check(self, ladder: Ladder, *, with_book: bool = False) -> bool:
        """Whether an open ladder can go on. One that cannot is closed."""
        plugin = self._store.plugin
        try:
            self._setups.checked_options(plugin.decode_options(ladder.options), ladder.seats)
            if with_book and (book := await reading.book(self._store, ladder.name)):
                lines = [list(map(json.decode, opening)) for opening in book]
                checked_openings(plugin, ladder.options, ladder.seats, lines)
            for player in ladder.players or ():
                if is_house(player) and player not in plugin.bots:
                    raise Refusal("invalid_setup", f"{player} no longer plays")
        except (Refusal, ValidationError) as error:
            await self._close(ladder, f"the game now refuses its setup: {error}")
            return False
        return True

    async def _close(self, ladder: Ladder, reason: str) -> None:
        await self._closer.end(ladder, at_once=False)
        logger.warning("Closed %s of %s: %s", ladder.name, self._store.plugin.name, reason)

    async def _restarting_main(self, old_version: int) -> Commit:
        store = self._store
        progress = (await reading.state(store, MAIN, groups=False)).progress
        entries, counts = await reading.roster(store, MAIN)
        visitors = [entry for entry in entries if not is_house(entry.player)]
        carried = [_afresh(e, n, counts.get(e.key, Counts())) for n, e in enumerate(visitors)]
        archive = None
        if progress.ended and (main := self._ladders.main):
            name = await self._free_name(f"{MAIN}-v{old_version}")
            archive = replace(main, name=name, created_at=datetime.now(UTC))
            logger.info("The standings of %s's last version are at %s", store.plugin.name, name)
        return await writing.restarting_main(store, progress, entries, counts, carried, archive)

    async def _free_name(self, wanted: str) -> str:
        names = (f"{wanted}-{number}" for number in count(2))
        name = wanted
        while await self._ladders.find(name):
            name = next(names)
        return name


def _afresh(entry: Entry, number: int, counts: Counts) -> Entry:
    """An entry keeps the matches that it had left."""
    left = entry.max_matches and max(0, entry.max_matches - int(counts.ended))
    return replace(entry, number=number, max_matches=left)
