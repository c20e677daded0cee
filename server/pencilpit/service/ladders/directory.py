"""Finding the ladders that a reader may see. Duels are listed apart."""

import re
from collections.abc import AsyncIterator, Sequence

from pencilpit.ladder.model import MAIN, Ladder, Progress
from pencilpit.service.ladders.ladders import Ladders
from pencilpit.store.game import GameStore
from pencilpit.store.ladders import reading

_NAMES_A_READ = 500
_ARENA = re.compile("arena-[0-9a-f]{12}")


def is_arena(name: str) -> bool:
    """Whether `pencilpit arena --url` made the name up."""
    return _ARENA.fullmatch(name) is not None


def prominence(ladder: Ladder, progress: Progress) -> tuple[bool, bool, bool, float]:
    """A sort key: `main`, the unfinished, the named, and last the arenas; newest first in each."""
    age = -ladder.created_at.timestamp() if ladder.created_at else 0
    return ladder.name != MAIN, progress.status == "finished", is_arena(ladder.name), age


class LadderDirectory:
    def __init__(self, store: GameStore, ladders: Ladders) -> None:
        self._store = store
        self._ladders = ladders

    async def listed(self, reader: str | None, *, arenas: bool) -> list[tuple[Ladder, Progress]]:
        """The most prominent first."""
        found = []
        async for names in self._names(reader):
            found += await self._read([name for name in names if arenas or not is_arena(name)])
        return sorted(found, key=lambda each: prominence(*each))

    async def entered_by(self, player: str, reader: str | None) -> list[tuple[Ladder, Progress]]:
        """Those that the player has ever entered."""
        found = []
        async for names in self._names(reader):
            found += await self._read(await reading.ever_entered(self._store, player, names))
        return found

    async def _names(self, reader: str | None) -> AsyncIterator[list[str]]:
        """In parts, so that thousands hold up no other request."""
        names = await reading.names(self._store, reader, None, _NAMES_A_READ)
        yield [MAIN, *names]
        while len(names) == _NAMES_A_READ:
            yield (names := await reading.names(self._store, reader, names[-1], _NAMES_A_READ))

    async def _read(self, names: Sequence[str]) -> list[tuple[Ladder, Progress]]:
        stored = await reading.ladders(self._store, names)
        return [(ladder, now) for each, now in stored if (ladder := each or self._ladders.main)]
