"""Which languages some runner can play, whichever server it calls."""

import asyncio
from collections.abc import Collection
from time import monotonic

from pencilpit.store.hosting.languages import OfferedLanguages

_LEASES_AN_OFFER_LASTS = 3


class RunnerLanguages:
    def __init__(self, offered: OfferedLanguages, lease_seconds: int) -> None:
        self.live: frozenset[str] = frozenset()
        self._offered = offered
        self._lease_seconds = lease_seconds
        self._note_at: dict[str, float] = {}
        self._looks = 0
        self._last_live: dict[str, int] = {}
        """Counted in looks and not in time, so that an outage is not taken for an absence."""

    async def offer(self, languages: Collection[str]) -> None:
        """A runner says this at least once a lease."""
        now = monotonic()
        if any(self._note_at.get(each, 0) <= now for each in languages):
            await self._offered.note(languages, _LEASES_AN_OFFER_LASTS * self._lease_seconds)
            self._note_at |= dict.fromkeys(languages, now + self._lease_seconds / 2)
            self.live = self.live.union(languages)

    async def read(self) -> frozenset[str]:
        self.live = await self._offered.read()
        return self.live

    async def follow(self) -> None:
        live = await self.read()
        self._looks += 1
        self._last_live |= dict.fromkeys(live, self._looks)
        await asyncio.sleep(1)

    def is_gone(self, language: str) -> bool:
        """Whether this process has seen no runner for it for a whole lease."""
        absence = self._looks - self._last_live.get(language, 0)
        return language not in self.live and absence > self._lease_seconds
