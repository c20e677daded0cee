"""The matches that a person has to come back to."""

from functools import partial

from pencilpit.match.model import Match
from pencilpit.service.memo import Memo
from pencilpit.store import lists
from pencilpit.store.game import GameStore
from pencilpit.store.open_matches import casual_ids


class OpenMatches:
    def __init__(self, store: GameStore) -> None:
        self._store = store
        self.count = partial(Memo[int](store).get, partial(lists.count_live, store))
        """Of everyone's. It costs no read while the game is idle."""

    async def of(self, player: str, most: int) -> list[Match]:
        """Those that no ladder paired, without positions. Those that wait for it come first."""
        match_ids = await casual_ids(self._store, player, most)
        found = await self._store.read(match_ids[:most], with_positions=False)
        return [match for match in found if match and match.ending is None]
