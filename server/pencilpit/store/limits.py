"""The lists whose lengths are limited."""

from pencilpit.match.model import Match
from pencilpit.store.commit import Commit, Limit, room
from pencilpit.store.game import GameStore
from pencilpit.store.labels import id_of


def needing_room(store: GameStore, limit: Limit, player: str, most: int, added: int = 1) -> Commit:
    """To be absorbed by a commit that adds to what the limit counts."""
    return Commit([room(_key(store, limit, player), most - added + 1, limit)])


async def count(store: GameStore, limit: Limit, player: str) -> int:
    return int(await store.connection.call("ZCARD", _key(store, limit, player)))


async def oldest_matches(store: GameStore, limit: Limit, player: str, most: int) -> list[Match]:
    labels = await store.connection.call("ZRANGE", _key(store, limit, player), 0, most - 1)
    return [match for match in await store.read([id_of(x.decode()) for x in labels]) if match]


def _key(store: GameStore, limit: Limit, player: str) -> str:
    if limit == "max_open_matches":
        return store.keys.live_of(player)
    if limit == "max_invitations":
        return store.keys.inviting(player)
    return store.keys.open_ladders(player)
