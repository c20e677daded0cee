"""A tournament's events."""

from collections.abc import Sequence

from msgspec import msgpack

from pencilpit.ladder.tournament.history import Event
from pencilpit.store.commit import Write, blob
from pencilpit.store.game import GameStore
from pencilpit.store.keys import LadderKeys
from pencilpit.store.ladders.reading import snapshot

_EVENTS_A_CALL = 500

_encode = msgpack.Encoder().encode
_decode = msgpack.Decoder[Event](Event).decode


def appending(keys: LadderKeys, events: Sequence[Event]) -> list[Write]:
    """To go in a commit that checks the ladder's epoch, and so is made once."""
    parts = (events[at : at + _EVENTS_A_CALL] for at in range(0, len(events), _EVENTS_A_CALL))
    return [("RPUSH", keys.history, *(blob(_encode(each)) for each in part)) for part in parts]


async def events(store: GameStore, ladder: str, start: int) -> tuple[list[Event], int]:
    """Those from `start` on, and the ladder's epoch as of the last of them."""
    keys, found = store.keys.ladder(ladder), list[Event]()
    while True:
        first = start + len(found)
        stored, epoch = await snapshot(
            store,
            ("LRANGE", keys.history, str(first), str(first + _EVENTS_A_CALL - 1)),
            ("HGET", keys.progress, "epoch"),
        )
        found += map(_decode, stored)
        if len(stored) < _EVENTS_A_CALL:
            return found, int(epoch or 0)
