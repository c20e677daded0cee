"""The languages that runners have lately offered to any server."""

from collections.abc import Collection
from time import time

from pencilpit.store.connection import Connection
from pencilpit.store.keys import PlayerKeys


class OfferedLanguages:
    def __init__(self, connection: Connection, prefix: str) -> None:
        self._connection = connection
        self._key = PlayerKeys(prefix).runner_languages

    async def note(self, languages: Collection[str], seconds: float) -> None:
        pairs = [part for language in languages for part in (str(time() + seconds), language)]
        await self._connection.call("ZADD", self._key, "GT", *pairs)

    async def read(self) -> frozenset[str]:
        found = await self._connection.call("ZRANGE", self._key, str(time()), "+inf", "BYSCORE")
        return frozenset(each.decode() for each in found)
