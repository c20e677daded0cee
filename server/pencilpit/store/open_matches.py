"""A player's unfinished matches that no ladder paired."""

from pencilpit.store.game import GameStore
from pencilpit.store.labels import id_of, ladder_of
from pencilpit.store.ladders.reading import snapshot


async def casual_ids(store: GameStore, player: str, most_invitations: int) -> list[str]:
    """Its turns, the most urgent first; then its invitations and the rest, newest first."""
    keys = store.keys
    replies = await snapshot(
        store,
        ("ZRANGE", keys.turns(player), "0", "-1"),
        ("ZRANGE", keys.invited(player), "0", str(most_invitations - 1), "REV"),
        ("ZRANGE", keys.live_of(player), "0", "-1", "REV"),
    )
    turns, invited, joined = ([line.decode() for line in reply] for reply in replies)
    casual = [id_of(label) for label in invited + joined if not ladder_of(label)]
    known = set(casual)
    return list(dict.fromkeys([*filter(known.__contains__, map(id_of, turns)), *casual]))
