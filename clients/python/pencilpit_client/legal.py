"""`match.legal_moves`: a whole sequence, whether or not the server sent it with the match."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, TypeAlias, overload

import msgspec

from pencilpit_client.errors import TurnOver
from pencilpit_client.match import Match
from pencilpit_client.shapes import Page

LONGEST_INLINE = 512
_LONGEST_PAGE = 10_000
_FIRST_PAGE = 64
_GROWTH = 16

Fetch: TypeAlias = Callable[..., Page[Any]]
"""Takes a match, and either `offset` and `limit` or `sample`."""


def legal_moves(fetch: Fetch, move_type: Any, match: Match) -> Sequence[Any]:
    """A plain list where the moves are few, so that they always behave alike."""
    if match.turn is None:
        return []
    if match._listed is not None:
        return _typed(move_type, match._listed)
    return _fetched(fetch, partial(_typed, move_type), match)


def _typed(move_type: Any, moves: list[Any]) -> list[Any]:
    return moves if move_type is Any else msgspec.convert(moves, list[move_type])


def _fetched(fetch: Fetch, typed: Callable[[list[Any]], list[Any]], match: Match) -> Sequence[Any]:
    count = match.legal_count
    if count is None:
        first = fetch(match, offset=0, limit=LONGEST_INLINE)
        if first.count is None:
            # The game cannot list its moves, so a random few have to stand for them.
            first = fetch(match, sample=_FIRST_PAGE)
        if not first.items:
            raise TurnOver(f"The turn in match {match.id} is over")
        if first.count is None:
            return SampledMoves(typed(first.items))
        if first.count == len(first.items):
            return typed(first.items)
        count = first.count

    def page(offset: int, limit: int) -> list[Any]:
        reply = fetch(match, offset=offset, limit=limit)
        if reply.count != count:
            raise TurnOver(f"The turn in match {match.id} is over")
        return typed(reply.items)

    return LazyMoves(count, page)


class SampledMoves(list[Any]):
    """Some of the moves of a game that cannot list them."""


class LazyMoves(Sequence[Any]):
    """Fetches one move for one read, and ever larger pages as the reads go on."""

    def __init__(self, count: int, page: Callable[[int, int], list[Any]]) -> None:
        self._count = count
        self._page = page
        self._known: dict[int, Any] = {}
        self._page_size = 1

    def __len__(self) -> int:
        return self._count

    @overload
    def __getitem__(self, index: int) -> Any: ...
    @overload
    def __getitem__(self, index: slice) -> list[Any]: ...
    def __getitem__(self, index: int | slice) -> Any:
        at = range(self._count)[index]
        if isinstance(at, range):
            self._page_size = max(self._page_size, min(len(at), _LONGEST_PAGE))
            return [self[each] for each in at]
        if at not in self._known:
            size = self._page_size
            self._load(at - at % size, size)
            self._page_size = min(size * _GROWTH, _LONGEST_PAGE)
        return self._known[at]

    def __setitem__(self, index: int, move: Any) -> None:
        """Lets `random.shuffle` work, as it does on a short list."""
        self._known[range(self._count)[index]] = move

    def __iter__(self) -> Iterator[Any]:
        for at in range(self._count):
            if at not in self._known:
                self._load(at, _FIRST_PAGE if at < _FIRST_PAGE else _LONGEST_PAGE)
            yield self._known[at]

    def __repr__(self) -> str:
        return f"<{self._count} legal moves>"

    def _load(self, offset: int, limit: int) -> None:
        for at, move in enumerate(self._page(offset, limit), offset):
            self._known.setdefault(at, move)
