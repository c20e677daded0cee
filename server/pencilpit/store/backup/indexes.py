"""A game's indexes, worked out from its matches. Reading them would hold Redis up for seconds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from pencilpit.store import codec
from pencilpit.store.backup.archive import Item
from pencilpit.store.keys import GameKeys
from pencilpit.store.labels import listings

_MATCHES_AN_ITEM = 2000


def index_items(keys: GameKeys, stored: Sequence[bytes]) -> Iterator[Item]:
    """An index may come in several Items, which a restore adds together."""
    of_a_player = keys.index_of("")
    for start in range(0, len(stored), _MATCHES_AN_ITEM):
        values = defaultdict[str, list[bytes]](list)
        for data in stored[start : start + _MATCHES_AN_ITEM]:
            match = codec.decode(None, data, None)
            for key, line in listings(keys, match) if match else ():
                if key == keys.index or key.startswith(of_a_player):
                    values[key] += line.encode(), b"0"
        yield from (Item(key, "zset", -1, each) for key, each in values.items())
