"""A scheduler's copy of its ladder, kept up by reading only what has changed."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from typing import TYPE_CHECKING

from msgspec.structs import replace

from pencilpit.ladder.groups import Group
from pencilpit.ladder.model import Entry, Ladder, Progress, player_of
from pencilpit.ladder.schedules.contender import Contender
from pencilpit.ladder.schedules.schedule import Changes, LadderState
from pencilpit.ladder.tournament.history import History
from pencilpit.service.ladders.activity import Activity
from pencilpit.store.game import GameStore
from pencilpit.store.ladders import history, reading
from pencilpit.store.ladders.reading import Attendee

if TYPE_CHECKING:
    from pencilpit.ladder.ratings.standings import Standings

_MOST_A_READ = 200
_FIXTURES_A_PLAN = 24
_FIXTURES_FOR_TWO = 256
"""They cost less each, as no opponent is chosen, and each further plan would cost a commit."""
_LOOK_AGAIN_MS = 500


class LadderMirror:
    def __init__(self, store: GameStore, activity: Activity, ladder: Ladder) -> None:
        self.active: dict[str, Contender] = {}
        self.house = activity.house_entries(ladder)
        self.rules_version = 0
        self._store = store
        self._activity = activity
        self._ladder = ladder
        self._state = LadderState(Progress(), {})
        self._groups: dict[int, Group] = {}
        self._present: set[str] = set()
        self._versions = defaultdict[str, set[str]](set)
        """Each player's entries that are present."""
        self._room: dict[str, int] = {}
        self._stalled: set[str] = set()
        """Resting, or at their player's limit. Nothing on this ladder need change to end that."""
        self._standings: Standings | None = None
        self._history = History() if ladder.tournament else None
        self._entries: list[Entry] = []
        self._history_epoch = self._entries_roster = -1
        self._cursor: int | None = None
        self._since = self._look_again_at = 0
        self._unread_entries: set[str] = set()
        self._unread_groups: set[int] = set()
        self._changed_entries: set[str] = set()
        self._changed_groups: set[int] = set()

    @property
    def progress(self) -> Progress:
        return self._state.progress

    @property
    def has_stalled_entries(self) -> bool:
        return bool(self._stalled)

    async def refresh(self) -> None:
        """Afterwards all of it is as of one instant, that of the last read."""
        if (now := self._store.uptime.now()) >= self._look_again_at:
            self._look_again_at = now + _LOOK_AGAIN_MS
            self._unread_entries |= self._stalled
        # The scheduler rations house bots afresh for each plan.
        self._unread_entries.update(self.house)
        while not (await self._read_some() and await self._read_tournament()):
            pass

    def doubt(self, entries: Iterable[str]) -> None:
        """Read these again, since their players have opened matches elsewhere."""
        self._unread_entries.update(entries)

    def rate(self, standings: "Standings | None") -> None:
        if standings is not None and standings is not self._standings:
            self._standings = standings
            standings.inform(self.active.values())
            self._changed_entries.update(self.active)

    def take_state(self) -> LadderState:
        """With the changes since it was last taken."""
        changes = Changes(self._changed_entries, self._changed_groups)
        self._changed_entries, self._changed_groups = set(), set()
        return replace(
            self._state,
            groups=self._groups,
            room=self._room,
            history=self._history,
            entries=self._entries,
            changes=changes,
            budget=_FIXTURES_A_PLAN if len(self.active) > 2 else _FIXTURES_FOR_TWO,
        )

    async def _read_some(self) -> bool:
        """True if nothing is left to read."""
        store, name, since = self._store, self._ladder.name, self._activity.since()
        if self._cursor is None:
            cursor, numbers, present = await reading.outline(store, name, since)
            self._cursor, self._since = cursor, since
            self._unread_groups.update(numbers, self._groups)
            self._unread_entries.update(present, self._present, self.house)
        entries = list(islice(self._unread_entries, _MOST_A_READ))
        numbers = list(islice(self._unread_groups, _MOST_A_READ - len(entries)))
        found = await reading.changes(
            store, name, self._cursor, _MOST_A_READ, numbers, entries, (self._since, since)
        )
        if found is None:
            self._cursor = None
            return False
        self._cursor, self._since = found.cursor, since
        self._state, self.rules_version = found.state, found.rules_version
        self._unread_entries.update(found.lapsed)
        self._take_groups(found.groups)
        self._take_entries(found.entries, since)
        if found.more or self._unread_entries or self._unread_groups:
            return False
        if found.present != len(self._present):
            # A bot may lapse and return before the process that it asks takes it for gone.
            present = await reading.present(store, name, since)
            self._unread_entries |= self._present.symmetric_difference(present)
        return not self._unread_entries

    async def _read_tournament(self) -> bool:
        """False if a plan has been carried out since the rest was read."""
        progress, name = self.progress, self._ladder.name
        if self._history is None or not progress.begun:
            return True
        if self._entries_roster != progress.roster:
            self._entries, _ = await reading.roster(self._store, name)
            self._entries_roster = progress.roster
        elif self._history_epoch == progress.epoch:
            return True
        added, self._history_epoch = await history.events(self._store, name, self._history.length)
        self._history.extend(added)
        return self._history_epoch == progress.epoch

    def _take_groups(self, groups: dict[int, Group | None]) -> None:
        self._unread_groups.difference_update(groups)
        self._changed_groups.update(groups)
        for number, group in groups.items():
            if group is None:
                self._groups.pop(number, None)
            else:
                self._groups[number] = group

    def _take_entries(self, entries: dict[str, Attendee], since: int) -> None:
        self._unread_entries.difference_update(entries)
        self._changed_entries.update(entries)
        self._stalled.difference_update(entries)
        for key, attendee in entries.items():
            is_present = attendee.seen >= since
            (self._present.add if is_present else self._present.discard)(key)
            self.active.pop(key, None)
            if key not in self.house:
                self._note_room(key, attendee if is_present else None)
            if attendee.state is not None and (is_present or key in self.house):
                contenders, resting = self._activity.among(self._ladder, [attendee.state])
                self.active.update(contenders)
                if resting:
                    self._stalled.add(key)
        if self._standings is not None:
            self._standings.inform([self.active[key] for key in entries if key in self.active])

    def _note_room(self, key: str, attendee: Attendee | None) -> None:
        player = player_of(key)
        versions = self._versions[player]
        if self._room.get(player, 0) <= 2 * _FIXTURES_FOR_TWO:
            self._changed_entries |= versions  # They may have been waiting for the same room.
        if attendee is None:
            versions.discard(key)
            if not versions:
                del self._versions[player]
                self._room.pop(player, None)
        else:
            versions.add(key)
            self._room[player] = room = self._activity.room(attendee)
            if room <= 0:
                self._stalled.add(key)
