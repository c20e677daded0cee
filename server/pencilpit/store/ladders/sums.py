"""Reading all that a ladder's standings are made from, a little at a time, so that moves go on."""

from collections.abc import AsyncIterator, Iterator, Mapping
from struct import Struct as Packing
from typing import NamedTuple

from pencilpit.ladder.model import Counts, Entry
from pencilpit.ladder.ratings.lineup import DOUBLE
from pencilpit.ladder.ratings.tally import Tally
from pencilpit.store.game import GameStore
from pencilpit.store.ladders.reading import decode_entry

_BYTES_A_CALL = DOUBLE * len(Tally._fields) * 4096
_FIELDS_A_CALL = 500
_COUNTS = Packing(f"<{len(Counts._fields)}d")


class _PackedCounts(Mapping[str, Counts]):
    def __init__(self, packed: dict[bytes, bytes]) -> None:
        self._packed = packed

    def __getitem__(self, entry: str) -> Counts:
        return Counts(*_COUNTS.unpack(self._packed[entry.encode()]))

    def __iter__(self) -> Iterator[str]:
        return map(bytes.decode, self._packed)

    def __len__(self) -> int:
        return len(self._packed)


class Sums(NamedTuple):
    entries: list[Entry]
    """In order of number."""
    counts: Mapping[str, Counts]
    tallies: bytearray
    lineups: bytearray


async def read_sums(store: GameStore, ladder: str) -> Sums:
    """Each part is as of its own instant. The entries come last, so that none is missing."""
    keys = store.keys.ladder(ladder)
    tallies, lineups = await _string(store, keys.tallies), await _string(store, keys.lineups)
    counts: dict[bytes, bytes] = {}
    async for some in _fields(store, keys.counts):
        counts |= some
    entries: dict[int, Entry] = {}
    async for some in _fields(store, keys.entries):
        entries |= {entry.number: entry for entry in map(decode_entry, some.values())}
    in_order = filter(None, map(entries.get, range(max(entries, default=-1) + 1)))
    return Sums(list(in_order), _PackedCounts(counts), tallies, lineups)


async def _string(store: GameStore, key: str) -> bytearray:
    whole = bytearray()
    while True:
        last = len(whole) + _BYTES_A_CALL - 1
        whole += await store.connection.call("GETRANGE", key, len(whole), last)
        if len(whole) <= last:
            return whole


async def _fields(store: GameStore, key: str) -> AsyncIterator[dict[bytes, bytes]]:
    cursor = 0
    while True:
        cursor, some = await store.connection.call("HSCAN", key, cursor, "COUNT", _FIELDS_A_CALL)
        yield some
        if not cursor:
            return
