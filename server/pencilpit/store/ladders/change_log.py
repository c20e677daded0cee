"""Which of a ladder's groups and entries have changed, so that a scheduler reads only those."""

from collections.abc import Iterable

from pencilpit.store.commit import Write
from pencilpit.store.keys import LadderKeys

_ITEMS_KEPT = 1024
"""A scheduler that falls further behind reads the ladder afresh."""


def noting(keys: LadderKeys, entries: Iterable[str], groups: Iterable[int] = ()) -> list[Write]:
    """To go with every write to a group, or to an entry or its counts."""
    item = " ".join([*entries, *map(str, groups)])
    return [("NEWS", keys.change_log, item, _ITEMS_KEPT)] if item else []
