"""Which versions of bots a game has seen."""

from weakref import WeakKeyDictionary

from pencilpit.store.game import GameStore

_MOST_REMEMBERED = 10_000

_remembered = WeakKeyDictionary[GameStore, set[tuple[str, str | None]]]()
"""What was entered stays so, and a bot that polls for turns asks again and again."""


async def was_entered(store: GameStore, version: str, player: str | None) -> bool:
    """On any ladder, by this player, or with None by any."""
    known = _remembered.setdefault(store, set())
    if (version, player) in known:
        return True
    if player is None:
        bounds = f"[{version}|", f"({version}}}"
    else:
        bounds = f"[{version}|{player}", f"[{version}|{player}"
    if not await store.connection.call("ZLEXCOUNT", store.keys.entered_versions, *bounds):
        return False
    if len(known) >= _MOST_REMEMBERED:
        known.clear()
    known.add((version, player))
    return True
