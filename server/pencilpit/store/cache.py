"""What this process saw last. Any of it may be stale, so each use confirms the revision."""

from collections import OrderedDict
from collections.abc import Iterable, Mapping

from pencilpit.ladder.groups import Group
from pencilpit.match.model import Match

_MOST_UNFINISHED = 50_000
_MOST_ENDED = 2048
"""Enough for the players to fetch the news of a match that has just ended."""


class Cache:
    def __init__(self) -> None:
        self._unfinished: OrderedDict[str, Match] = OrderedDict()
        self._ended: OrderedDict[str, Match] = OrderedDict()
        self._groups: dict[tuple[str, int], Group] = {}

    def get(self, match_id: str) -> Match | None:
        return self._unfinished.get(match_id) or self._ended.get(match_id)

    def put(self, match: Match) -> None:
        match_id = match.setup.id
        known = self.get(match_id)
        if known is not None and known.revision >= match.revision:
            return
        if match.ending is None:
            shelf, most = self._unfinished, _MOST_UNFINISHED
        else:
            shelf, most = self._ended, _MOST_ENDED
            self._unfinished.pop(match_id, None)
        shelf[match_id] = match
        if len(shelf) > most:
            shelf.popitem(last=False)

    def group(self, ladder: str, number: int) -> Group | None:
        return self._groups.get((ladder, number))

    def put_groups(self, written: Mapping[tuple[str, int], Group | None]) -> None:
        if len(self._groups) > _MOST_UNFINISHED:
            self._groups.clear()
        for which, group in written.items():
            if group is None:
                self._groups.pop(which, None)
            else:
                self._groups[which] = group

    def forget_ended(self) -> None:
        """They are large, and seldom wanted for more than a moment."""
        self._ended.clear()

    def forget(self, match_ids: Iterable[str] | None) -> None:
        """Forget these, or with None all. Groups all go, since nothing says which have changed."""
        self._groups.clear()
        for shelf in (self._unfinished, self._ended):
            if match_ids is None:
                shelf.clear()
            else:
                for match_id in match_ids:
                    shelf.pop(match_id, None)
