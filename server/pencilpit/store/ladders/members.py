"""Ladders' rosters, who has joined them, and who may see a hidden one."""

from collections.abc import Sequence

from msgspec import json
from msgspec.structs import replace

from pencilpit.ladder.model import Ladder
from pencilpit.ladder.roster import Place
from pencilpit.store.commit import Commit, Write, field_is
from pencilpit.store.game import GameStore
from pencilpit.store.keys import GameKeys
from pencilpit.store.ladders.reading import snapshot
from pencilpit.store.ladders.topics import progress_topic

_decode_place = json.Decoder(Place).decode


async def places(store: GameStore, ladder: str) -> list[Place]:
    """In the order in which they were named."""
    stored = await store.connection.call("HVALS", store.keys.ladder(ladder).places)
    return sorted(map(_decode_place, stored), key=lambda place: place.number)


async def place(store: GameStore, ladder: str, key: str) -> Place | None:
    stored = await store.connection.call("HGET", store.keys.ladder(ladder).places, key)
    return _decode_place(stored) if stored else None


async def joined(store: GameStore, ladder: str, players: Sequence[str]) -> dict[str, str | None]:
    """Those of these players who have joined, each with its name on the roster if there is one."""
    if not players:
        return {}
    stored = await store.connection.call("HMGET", store.keys.ladder(ladder).members, *players)
    return {player: json.decode(name) for player, name in zip(players, stored, strict=True) if name}


async def everyone(store: GameStore, ladder: str) -> list[str]:
    """All who have joined."""
    players = await store.connection.call("HKEYS", store.keys.ladder(ladder).members)
    return [each.decode() for each in players]


async def shown_to(store: GameStore, player: str, hidden: Sequence[str]) -> set[str]:
    """Those of these hidden ladders that the player may see."""
    scores = await snapshot(store, *(("ZSCORE", store.keys.hidden_of(player), n) for n in hidden))
    return {name for name, score in zip(hidden, scores, strict=True) if score is not None}


def showing(game: GameKeys, ladder: Ladder, players: Sequence[str]) -> list[Write]:
    hidden = ladder.admission.hidden
    return [("ZADD", game.hidden_of(player), "0", ladder.name) for player in players if hidden]


def adding(store: GameStore, ladder: str, new: Sequence[Place]) -> Commit:
    """It fails if other places have been added since these were numbered."""
    keys, before = store.keys.ladder(ladder), new[0].number
    writes: list[Write] = [("HSET", keys.places, each.key, _encoded(each)) for each in new]
    writes.append(("HSET", keys.progress, "places", str(before + len(new))))
    return Commit([field_is(keys.progress, "places", str(before or ""))], writes)


def joining(store: GameStore, ladder: Ladder, player: str, free: Place | None) -> Commit:
    """It fails if the player has joined, or the place has been taken, since they were read."""
    keys = store.keys.ladder(ladder.name)
    commit = Commit([field_is(keys.members, player, "")], showing(store.keys, ladder, [player]))
    commit.writes.append(("HSET", keys.members, player, _encoded(free and free.name)))
    commit.wakes.append(progress_topic(ladder.name))
    if free is not None:
        commit.checks.append(field_is(keys.places, free.key, _encoded(free)))
        commit.writes.append(
            ("HSET", keys.places, free.key, _encoded(replace(free, player=player)))
        )
    return commit


def _encoded(value: object) -> str:
    return json.encode(value).decode()
