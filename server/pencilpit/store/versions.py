"""Which versions of bots a game has seen."""

from weakref import WeakKeyDictionary

from pencilpit.store.game import GameStore
from pencilpit.store.ladders.reading import snapshot

_MOST_REMEMBERED = 10_000

_remembered = WeakKeyDictionary[GameStore, set[tuple[str, str | None, bool]]]()
"""What was entered stays so, and a bot that polls for turns asks again and again."""


async def was_entered(store: GameStore, version: str, player: str | None, hidden: bool) -> bool:
    """By this player, or with None by any. With `hidden`, hidden ladders count too."""
    known = _remembered.setdefault(store, set())
    if (version, player, hidden) in known:
        return True
    if player is None:
        bounds = f"[{version}|", f"({version}}}"
    else:
        bounds = f"[{version}|{player}", f"[{version}|{player}"
    keys = [store.keys.entered_versions, *([store.keys.hidden_versions] if hidden else [])]
    if not any(await snapshot(store, *(("ZLEXCOUNT", key, *bounds) for key in keys))):
        return False
    if len(known) >= _MOST_REMEMBERED:
        known.clear()
    known.add((version, player, hidden))
    return True
