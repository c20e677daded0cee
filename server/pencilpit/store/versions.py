"""Which versions of bots a game has seen."""

from pencilpit.store.game import GameStore


async def was_entered(store: GameStore, version: str, player: str | None) -> bool:
    """On any ladder, by this player, or with None by any."""
    if player is None:
        bounds = f"[{version}|", f"({version}}}"
    else:
        bounds = f"[{version}|{player}", f"[{version}|{player}"
    return bool(await store.connection.call("ZLEXCOUNT", store.keys.entered_versions, *bounds))
