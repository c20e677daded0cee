"""Who is asking for turns. A request notes it in memory only; reports tell other processes."""

import math
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import islice
from typing import Self, TypeAlias

from pencilpit.game.plugin import HOUSE_PREFIX
from pencilpit.ladder.model import entry_key
from pencilpit.match.model import Match
from pencilpit.store.game import GameStore
from pencilpit.store.ladders import reading, writing
from pencilpit.store.ladders.topics import entries_topic
from pencilpit.store.wakeups import Watch

ARRIVAL = "!arrival"
"""Woken, in this process only, by a request or an entry that may make an entry active."""

_Scope: TypeAlias = tuple[str, str | None, str | None]
"""A player, with the ladder and the version that its request was narrowed to."""

_PLAYERS_A_CALL = 250
_WITHDRAWN_MS = 120_000
"""How long a withdrawn entry is still reported, for it must show up for its last matches."""


class Poller:
    """Open, as a context manager, for as long as a request for turns is."""

    __slots__ = ("_last", "_requests", "_store", "entries")

    def __init__(self, store: GameStore) -> None:
        self._store = store
        self._requests = 0
        self._last = 0
        self.entries: dict[tuple[str, str], float] = {}
        """Each ladder and entry that it speaks for, and until when."""

    def __enter__(self) -> Self:
        self._requests += 1
        return self

    def __exit__(self, *_: object) -> None:
        self._requests -= 1
        self._last = self._store.uptime.now()

    def seen(self, now: int) -> int:
        return now if self._requests else self._last


class Presence:
    def __init__(self, store: GameStore, lapse_ms: int) -> None:
        self._store = store
        self._lapse_ms = lapse_ms
        self._pollers: dict[_Scope, Poller] = {}
        self._entered: dict[_Scope, Poller] = {}
        """The pollers that have entries, so that any number of others cost nothing."""
        self._unknown: set[_Scope] = set()
        """The pollers whose entries are yet to be looked up."""
        self._watches: dict[_Scope, Watch] = {}
        self._swept = 0
        self._house = Poller(store)

    def asking(self, player: str, ladder: str | None, version: str | None) -> Poller:
        # House bots always ask, and an idle server would never stop writing that down.
        if player.startswith(HOUSE_PREFIX):
            return self._house
        scope = (player, ladder, version)
        poller = self._pollers.get(scope)
        if poller is None:
            poller = self._pollers[scope] = Poller(self._store)
            watch = self._store.topics.on(entries_topic(player), partial(self._doubt, scope))
            self._watches[scope] = watch.__enter__()
            self._doubt(scope)
        return poller

    async def report_arrivals(self) -> set[str]:
        """Look up those whose entries are not known, and report them. Returns their ladders."""
        ladders = set()
        while scopes := list(islice(self._unknown, _PLAYERS_A_CALL)):
            # First, so that a change during the read has them looked up again.
            self._unknown.difference_update(scopes)
            try:
                await self._look_up(scopes)
                ladders |= await self._report(map(self._pollers.__getitem__, scopes), arriving=True)
            except BaseException:
                self._unknown.update(scopes)
                raise
        return ladders

    async def report_all(self) -> set[str]:
        """Store when each entry last asked. Returns the ladders that they are on."""
        ladders = await self._report(self._entered.values(), arriving=False)
        self._forget_the_silent(self._store.uptime.now())
        return ladders

    async def showed_up(self, overdue: Sequence[Match]) -> set[tuple[str, int]]:
        """The match ids and seats whose entry has asked for turns since the match began."""
        now = self._store.uptime.now()
        seats = [
            (match, seat, pairing.ladder, str(match.players[seat]), pairing.versions[seat])
            for match in overdue
            if (pairing := match.setup.pairing)
            for seat in match.to_move
            if not match.timers[seat].moves
        ]
        entries = [(ladder, entry_key(player, version)) for *_, ladder, player, version in seats]
        stored = await reading.last_seen(self._store, entries)
        found = set()
        for (match, seat, ladder, player, version), seen in zip(seats, stored, strict=True):
            scopes = [(player, a, b) for a in (None, ladder) for b in (None, version)]
            here = [self._pollers[scope].seen(now) for scope in scopes if scope in self._pollers]
            if max([seen, *here]) >= match.began:
                found.add((match.setup.id, seat))
        return found

    def _doubt(self, scope: _Scope) -> None:
        self._unknown.add(scope)
        self._store.topics.wake([ARRIVAL])

    async def _report(self, pollers: Iterable[Poller], *, arriving: bool) -> set[str]:
        now = self._store.uptime.now()
        seen: dict[tuple[str, str], int] = {}
        for poller in pollers:
            last = poller.seen(now)
            for entry, until in poller.entries.items():
                if until > now and last > seen.get(entry, 0):
                    seen[entry] = last
        if seen:
            await self._store.commit([writing.sighting(self._store, seen, arriving=arriving)])
        return {ladder for ladder, _ in seen}

    async def _look_up(self, scopes: Sequence[_Scope]) -> None:
        found = await reading.entered(self._store, [player for player, _, _ in scopes])
        now = self._store.uptime.now()
        for scope, entered in zip(scopes, found, strict=True):
            (player, only_ladder, only_version), poller = scope, self._pollers[scope]
            poller.entries = {
                entry: min(until, now + _WITHDRAWN_MS)
                for entry, until in poller.entries.items()
                if until > now
            }
            for ladder, version in entered:
                if only_ladder in (None, ladder) and only_version in (None, version):
                    poller.entries[ladder, entry_key(player, version)] = math.inf
                    self._entered[scope] = poller

    def _forget_the_silent(self, now: int) -> None:
        among = self._entered
        if now - self._swept > self._lapse_ms:
            among, self._swept = self._pollers, now
        for scope in [s for s, poller in among.items() if now - poller.seen(now) > self._lapse_ms]:
            del self._pollers[scope]
            self._entered.pop(scope, None)
            self._unknown.discard(scope)
            self._watches.pop(scope).__exit__()
