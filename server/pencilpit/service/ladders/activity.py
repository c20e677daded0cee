"""Who is there to play on a ladder."""

from collections.abc import Sequence

from pencilpit.game.plugin import HOUSE_PREFIX
from pencilpit.ladder.model import MAIN, Ladder, entry_key
from pencilpit.ladder.schedules.activity import ActiveEntries, active_entries
from pencilpit.service.settings import Settings
from pencilpit.store.game import GameStore
from pencilpit.store.ladders import reading
from pencilpit.store.ladders.reading import Attendance


class Activity:
    def __init__(self, store: GameStore, settings: Settings, house_bots: bool) -> None:
        self._store = store
        self._settings = settings
        self.house_bots = house_bots

    async def active(self, ladder: Ladder) -> set[str]:
        """The entries that are being paired."""
        _, active = await self.read(ladder, groups=False)
        return set(active.contenders)

    async def read(
        self, ladder: Ladder, likely: Sequence[str] = (), *, groups: bool
    ) -> tuple[Attendance, ActiveEntries]:
        """If `likely` holds every entry that is present, this takes a single read."""
        store, settings, now = self._store, self._settings, self._store.uptime.now()
        since = now - settings.presence_seconds * 1000
        named = store.plugin.bots if ladder.name == MAIN else ladder.players or ()
        bots = [name for name in named if self.house_bots and name.startswith(HOUSE_PREFIX)]
        house = [entry_key(name, str(store.plugin.version)) for name in bots]
        found = await reading.attendance(
            store, ladder.name, since, [*house, *likely], groups=groups
        )
        if not found.entries.keys() >= set(found.present):
            keys = house + found.present
            found = await reading.attendance(store, ladder.name, since, keys, groups=groups)
        there = () if found.state.progress.closed else house + found.present
        present = [found.entries[key] for key in there if key in found.entries]
        rest_ms = settings.rest_seconds * 1000
        return found, active_entries(ladder, present, now, rest_ms, settings.house_matches)
