"""Players and their tokens. Only a token's digest is ever stored."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Literal, cast

from msgspec import Struct, msgpack

from pencilpit.store.connection import Connection
from pencilpit.store.keys import PlayerKeys
from pencilpit.store.scripts import Script

Registration = Literal["registered", "repeated", "taken", "key_reused", "too_many"]

_REGISTER = Script("register")
_OFFER_TOKEN = Script("offer_token")
_AUTHENTICATE = Script("authenticate")
_RESET_TOKEN = Script("reset_token")
_DISABLE = Script("disable")
_HOUSE_TOKEN = Script("house_token")
_SNAPSHOT = Script("snapshot")
_REGISTRATION_SECONDS = 600


class Profile(Struct, frozen=True):
    name: str
    created_at: datetime


class Quota(Struct, frozen=True):
    """At most `most` registrations from one origin, in the `seconds` after its first."""

    origin_digest: str
    most: int
    seconds: int


class Bearer(Struct, frozen=True):
    name: str
    retired_another: bool
    """Whether this use of the token retired an older one."""
    disabled: bool


class PlayerStore:
    def __init__(self, connection: Connection, prefix: str) -> None:
        self._connection = connection
        self._keys = PlayerKeys(prefix)
        self.on_new_history = connection.on_new_history

    async def register(
        self, name: str, token_digest: str, key_digest: str | None, quota: Quota
    ) -> tuple[Registration, float]:
        """The outcome, and with `too_many` the seconds until the quota is renewed."""
        keys = [self._keys.player(name), self._keys.tokens]
        keys.append(self._keys.registered_from(quota.origin_digest))
        if key_digest is not None:
            keys.append(self._keys.registration(key_digest))
        outcome, ms = await self._connection.run(
            _REGISTER, keys, name, token_digest, _REGISTRATION_SECONDS, quota.most, quota.seconds
        )
        return cast(Registration, outcome.decode()), ms / 1000

    async def offer_token(self, name: str, token_digest: str) -> None:
        keys = (self._keys.player(name), self._keys.tokens)
        await self._connection.run(_OFFER_TOKEN, keys, token_digest)

    async def add_house_token(self, name: str, token_digest: str) -> None:
        keys = (self._keys.player(name), self._keys.tokens, self._keys.house_tokens(name))
        await self._connection.run(_HOUSE_TOKEN, keys, name, token_digest)

    async def reset_token(self, name: str, token_digest: str) -> None:
        keys = (self._keys.player(name), self._keys.tokens)
        await self._connection.run(_RESET_TOKEN, keys, token_digest)

    async def set_disabled(self, name: str, disabled: bool) -> None:
        if disabled:
            await self._connection.run(_DISABLE, [self._keys.player(name)])
        else:
            await self._connection.call("HDEL", self._keys.player(name), "disabled")

    async def disabled(self, names: Sequence[str]) -> set[str]:
        """Those of these players who are."""
        reads = msgpack.encode([("HGET", self._keys.player(name), "disabled") for name in names])
        marks = await self._connection.run(_SNAPSHOT, [self._keys.tokens], reads)
        return {name for name, mark in zip(names, marks, strict=True) if mark}

    async def authenticate(self, token_digest: str) -> Bearer | None:
        keys = [self._keys.tokens]
        name, retired, disabled = await self._connection.run(_AUTHENTICATE, keys, token_digest)
        return Bearer(name.decode(), bool(retired), bool(disabled)) if name else None

    async def profile(self, name: str) -> Profile | None:
        key = self._keys.player(name)
        stored, created = await self._connection.call("HMGET", key, "name", "created")
        return stored and Profile(stored.decode(), datetime.fromtimestamp(int(created), UTC))
