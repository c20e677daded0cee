"""Which of a ladder's entries are active: there, willing, and not set aside."""

from collections.abc import Sequence

from msgspec import Struct

from pencilpit.game.plugin import HOUSE_PREFIX
from pencilpit.ladder.model import MAIN, Ladder, allowance, entry_key
from pencilpit.ladder.pairing import Contender
from pencilpit.service.settings import Settings
from pencilpit.store.game import GameStore
from pencilpit.store.ladders import reading
from pencilpit.store.ladders.reading import Entrant, Field

_STRIKES = 3
_ON_PROBATION = 2
"""The concurrency of an entry that is given another chance: one pair."""


class ActiveEntries(Struct, frozen=True):
    field: Field
    active: dict[str, Contender]
    resting: bool
    """Whether an entry has been set aside for a while."""


class Activity:
    def __init__(self, store: GameStore, settings: Settings, house_bots: bool) -> None:
        self._store = store
        self._settings = settings
        self.house_bots = house_bots
        self.house_version = str(store.plugin.version)

    def house_on(self, ladder: Ladder) -> list[str]:
        """The house bots that this server plays on a ladder."""
        named = self._store.plugin.bots if ladder.name == MAIN else ladder.players or ()
        return [name for name in named if self.house_bots and name.startswith(HOUSE_PREFIX)]

    async def turnout(self, ladder: Ladder, likely: Sequence[str] = ()) -> ActiveEntries:
        """If `likely` holds every entry that is present, this takes a single read."""
        now = self._store.uptime.now()
        since = now - self._settings.presence_seconds * 1000
        house = [entry_key(name, self.house_version) for name in self.house_on(ladder)]
        field = await reading.field(self._store, ladder.name, since, [*house, *likely])
        if not field.entrants.keys() >= set(field.present):
            field = await reading.field(self._store, ladder.name, since, house + field.present)
        active, resting = {}, False
        for key in () if field.progress.closed else house + field.present:
            entrant = field.entrants.get(key)
            if entrant is None or not entrant.entry.entered:
                continue
            contender = self._contender(ladder, entrant)
            # A ladder with a cap has an end to reach, and a bot that never moves may lose it.
            if entrant.strikes >= _STRIKES and ladder.max_matches is None:
                contender.concurrency = min(contender.concurrency, _ON_PROBATION)
                if now < entrant.struck + self._settings.rest_seconds * 1000:
                    resting = True
                    continue
            if contender.allowance > 0:
                active[key] = contender
        return ActiveEntries(field, active, resting)

    def _contender(self, ladder: Ladder, entrant: Entrant) -> Contender:
        entry, counts = entrant.entry, entrant.counts
        return Contender(
            entry.key,
            entry.player,
            entry.concurrency,
            allowance(entry.max_matches, counts.started),
            pace_ms=(counts.move_ms + counts.lost_on_time_ms) / max(counts.ended, 1),
            filler=ladder.max_matches is None and entry.player.startswith(HOUSE_PREFIX),
            settled=counts.started >= self._settings.house_matches,
            started=int(counts.started),
        )
