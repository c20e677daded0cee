"""Who is there to play on a ladder."""

from collections.abc import AsyncIterator, Iterable

from pencilpit.game.plugin import HOUSE_PREFIX
from pencilpit.ladder.model import EntryState, Ladder, Progress, entry_key, house_players
from pencilpit.ladder.schedules.activity import ActiveEntries, HostedTerms, active_entries
from pencilpit.ladder.schedules.contender import Contender
from pencilpit.ladder.schedules.schedule import LadderState
from pencilpit.ladder.schedules.waiting import waiting_for
from pencilpit.match.layout import layout_of
from pencilpit.service.hosting.languages import RunnerLanguages
from pencilpit.service.settings import Settings
from pencilpit.store.game import GameStore
from pencilpit.store.ladders import reading
from pencilpit.store.ladders.reading import Attendee

_ENTRIES_A_READ = 250


class Activity:
    def __init__(
        self, store: GameStore, settings: Settings, house_bots: bool, languages: RunnerLanguages
    ) -> None:
        self._languages = languages
        self._store = store
        self._settings = settings
        self.house_bots = house_bots
        self.hosts_bots = settings.runner_key is not None
        self.max_open_matches = settings.max_open_matches

    def since(self) -> int:
        """An entry is present if it has asked for turns since this uptime."""
        return max(1, self._store.uptime.now() - self._settings.presence_seconds * 1000)

    def house_entries(self, ladder: Ladder) -> list[str]:
        """Those that are always present."""
        plugin = self._store.plugin
        bots = house_players(ladder, plugin) if self.house_bots else ()
        return [entry_key(name, str(plugin.version)) for name in bots]

    def among(self, ladder: Ladder, present: Iterable[EntryState]) -> ActiveEntries:
        settings, now = self._settings, self._store.uptime.now()
        rest_ms = settings.rest_seconds * 1000
        hosting = HostedTerms(settings.hosted_matches, self._languages.live)
        return active_entries(ladder, present, now, rest_ms, settings.house_matches, hosting)

    def room(self, attendee: Attendee) -> int:
        return self.max_open_matches - attendee.open_matches

    def is_active(self, ladder: Ladder, progress: Progress, state: EntryState, seen: int) -> bool:
        is_present = seen >= self.since() or state.entry.key in self.house_entries(ladder)
        return is_present and not progress.closed and bool(self.among(ladder, [state]).contenders)

    async def active(self, ladder: Ladder) -> set[str]:
        """The entries that are being paired."""
        found: set[str] = set()
        if not (await reading.state(self._store, ladder.name, groups=False)).progress.closed:
            async for some in self._present(ladder):
                found.update(self.among(ladder, (state for state, _ in some)).contenders)
        return found

    async def waiting_for(self, ladder: Ladder, progress: Progress) -> str | None:
        """What an open ladder with no running match lacks."""
        if progress.closed or progress.running:
            return None
        present: list[EntryState] = []
        active: dict[str, Contender] = {}
        room = {}
        async for some in self._present(ladder):
            states = [state for state, _ in some]
            present += states
            active |= self.among(ladder, states).contenders
            for state, attendee in some:
                if not state.entry.player.startswith(HOUSE_PREFIX):
                    room[state.entry.player] = self.room(attendee)
        layout = layout_of(self._store.plugin, ladder.options, ladder.seats)
        return waiting_for(ladder, layout, LadderState(progress, {}, room=room), present, active)

    async def _present(self, ladder: Ladder) -> AsyncIterator[list[tuple[EntryState, Attendee]]]:
        """In parts, so that a crowd holds up no other request."""
        store = self._store
        keys = self.house_entries(ladder) + await reading.present(store, ladder.name, self.since())
        for start in range(0, len(keys), _ENTRIES_A_READ):
            found = await reading.attendees(
                store, ladder.name, keys[start : start + _ENTRIES_A_READ]
            )
            yield [(each.state, each) for each in found.values() if each.state]
