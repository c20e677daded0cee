"""The way to a Redis Cluster, where each game's slot can stall, fail over or move by itself."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial
from typing import Any
from urllib.parse import urlsplit

from redis.asyncio import RedisCluster

from pencilpit.store.connection import FAILURES, Argument, Connection, client_options
from pencilpit.store.keys import PLAYERS_TAG, never_stored
from pencilpit.store.scripts import Script

_SLOW_SECONDS = 0.5
"""The silence that lua/uptime.lua takes for a stall."""
_NODE_SECONDS = 4
"""Longer than a request waits, so only probes meet it. redis-py then looks for a new primary."""
_CONNECT_SECONDS = 2


class ClusterConnection(Connection):
    """`url` names any one node. Every command must have a key, straight after its name."""

    def __init__(self, url: str) -> None:
        super().__init__(url)
        self._probes: dict[int, asyncio.Task[None]] = {}
        """One for each slot that is known to be stalled."""

    def _open(self) -> RedisCluster:
        limits = {"socket_timeout": _NODE_SECONDS, "socket_connect_timeout": _CONNECT_SECONDS}
        # The name in the URL may be all that is left when the nodes come back at new addresses.
        options = client_options() | limits | {"dynamic_startup_nodes": False}
        self._cluster = RedisCluster.from_url(self.url, **options)
        return self._cluster

    async def run(self, script: Script, keys: Sequence[str], *arguments: Argument) -> Any:
        """While a slot moves, a script would fail halfway, at the first key on the other node.

        Redis refuses the whole script if a key that it names is missing, so name one that is.
        """
        guarded = [*keys, never_stored(beside=keys[0])]
        return await super().run(_ignoring_last_key(script), guarded, *arguments)

    def shard_of(self, key: str) -> int:
        return self._cluster.keyslot(key)

    async def url_of(self, key: str) -> str:
        await self._cluster.initialize()
        node = self._cluster.get_node_from_key(key)
        assert node is not None
        return self._url_of(node.host, node.port)

    async def node_urls(self) -> list[str]:
        await self._cluster.initialize()
        return [self._url_of(node.host, node.port) for node in self._cluster.get_nodes()]

    async def close(self) -> None:
        for probe in self._probes.values():
            probe.cancel()
        await super().close()

    def _url_of(self, host: str, port: int | str) -> str:
        parts = urlsplit(self.url)
        login, at, _ = parts.netloc.rpartition("@")
        address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        return parts._replace(netloc=login + at + address).geturl()

    async def _send(self, command: Sequence[Any]) -> Any:
        key = command[3 if command[0] in ("EVALSHA", "EVAL") else 1]
        if self._probes and self.shard_of(key) in self._probes:
            raise TimeoutError
        # A game's clock notices a stall of its own node, but nobody moves without a token either.
        alarm = None
        if f"{{{PLAYERS_TAG}}}" in key:
            stalled = partial(self._failed, TimeoutError())
            alarm = asyncio.get_running_loop().call_later(_SLOW_SECONDS, stalled)
        try:
            return await super()._send(command)
        except TimeoutError:
            if (slot := self.shard_of(key)) not in self._probes:
                self._probes[slot] = asyncio.create_task(self._until_slot_stirs(slot, key))
            raise
        finally:
            if alarm is not None:
                alarm.cancel()

    def _stalled(self) -> None:
        """The other nodes may be well."""

    def _reconnect(self) -> None:
        """redis-py follows a cluster's failovers itself."""

    async def _until_slot_stirs(self, slot: int, key: str) -> None:
        loop, waited = asyncio.get_running_loop(), float(_CONNECT_SECONDS)
        while waited >= _CONNECT_SECONDS:
            began = loop.time()
            with suppress(*FAILURES):
                await self._cluster.exists(key)
            waited = loop.time() - began
        del self._probes[slot]


@cache
def _ignoring_last_key(script: Script) -> Script:
    return script.after("table.remove(KEYS) ")
