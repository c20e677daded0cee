"""The one game, over all servers, whose house bots may be playing each other."""

from time import monotonic

from pencilpit.store.connection import Connection
from pencilpit.store.keys import PlayerKeys

_LEASE_MS = 3000
_RENEW_SECONDS = 2


class HouseLease:
    def __init__(self, connection: Connection, prefix: str) -> None:
        self._connection = connection
        self._key = PlayerKeys(prefix).house_lease
        self._renew_at = 0.0

    async def claim(self, game: str) -> bool:
        """Take it or keep it, for a few seconds."""
        call, key = self._connection.call, self._key
        await call("SET", key, game, "PX", _LEASE_MS, "NX")
        return await call("GET", key) == game.encode() and bool(
            await call("PEXPIRE", key, _LEASE_MS)
        )

    async def hold_for_visitors(self) -> None:
        """Keep it from every game, for a few seconds."""
        if (now := monotonic()) >= self._renew_at:
            self._renew_at = now + _RENEW_SECONDS
            await self._connection.call("SET", self._key, "", "PX", _LEASE_MS)
