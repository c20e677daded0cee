"""Making a thing once, however often its request is repeated."""

from typing import Protocol

from msgspec import msgpack

from pencilpit.match.refusal import Refusal
from pencilpit.service.players import key_reused
from pencilpit.store.commit import Commit, Conflict
from pencilpit.store.creations import Creation
from pencilpit.store.game import GameStore


class Once(Protocol):
    """What keeps a second request from making a second thing."""

    def claim(self, made_id: str) -> Commit:
        """To be absorbed by the commit that makes it."""

    async def earlier(self, conflict: Conflict) -> str | None:
        """After that commit has failed: the id of what a repeat made, or None at a limit."""


class IdempotentCreate:
    """`request` is all that was asked for, in a normal form. With no key, nothing is remembered."""

    def __init__(self, store: GameStore, player: str, key: str | None, request: object) -> None:
        self._store = store
        self._creation = None if key is None else Creation(player, key, msgpack.encode(request))

    def claim(self, made_id: str) -> Commit:
        return self._creation.claim(self._store, made_id) if self._creation else Commit()

    async def earlier(self, conflict: Conflict) -> str | None:
        if self._creation and (earlier := await self._creation.earlier(self._store)):
            made_id, same_request = earlier
            if not same_request:
                raise key_reused()
            return made_id
        if conflict == "stale":
            raise Refusal("unavailable", "It could not be made; send the request again")
        return None
