"""What a migration is: for each game, a series of steps that are each made whole or not at all."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeAlias

from msgspec import Struct

from pencilpit.store.keys import GameKeys

Command: TypeAlias = Sequence[str | bytes | int | float]
"""A Redis command on the game's own keys, with a few thousand arguments at most."""


class GameData(Struct, frozen=True):
    """One game's keys. Its plugin may not be installed, and no server is running on them."""

    name: str
    keys: GameKeys
    redis: Any
    """A blocking redis-py client, for reading only. Strings come as bytes."""


class Step(Struct, frozen=True):
    cursor: str
    """Stored with the writes, and given back to go on from. Never empty."""
    writes: Sequence[Command]
    done: int
    total: int
    """With `done`, how far through the game this is, in any unit."""


Steps: TypeAlias = Callable[[GameData, str], Iterator[Step]]
"""The steps after a cursor, or all after "". Each is written before the next is asked for."""


class Migration(Struct, frozen=True):
    name: str
    """Its name in the ledger, for good."""
    steps: Steps


def unit_by_unit(
    units: Callable[[GameData], Iterable[str]],
    convert: Callable[[GameData, str], Iterable[Command]],
) -> Steps:
    """One step for each of a game's units, such as its ladders, in the order of their names."""

    def steps(game: GameData, after: str) -> Iterator[Step]:
        names = sorted(set(units(game)))
        for done, name in enumerate(names, 1):
            if name > after:
                yield Step(name, list(convert(game, name)), done, len(names))

    return steps
