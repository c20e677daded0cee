"""All of one prefix's keys, through a client that waits as long as big replies take."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from redis import Redis, RedisCluster
from redis.backoff import NoBackoff
from redis.exceptions import RedisClusterException, RedisError
from redis.retry import Retry

from pencilpit.store import keys
from pencilpit.store.cluster import ClusterConnection
from pencilpit.store.connection import Connection, unavailable

_PATIENCE_SECONDS = 120
_STRIDE = 2000


class Keyspace:
    def __init__(self, client: Any, prefix: str) -> None:
        self.client = client
        self.prefix = prefix
        self._tagged = re.compile(re.escape(prefix) + r":\d+:\{([^}]+)\}:")

    def nodes(self) -> list[Any]:
        """A client for each Redis that there is."""
        client = self.client
        if issubclass(type(client), RedisCluster):
            return [client.get_redis_connection(node) for node in client.get_nodes()]
        return [client]

    def scan(self, start: str) -> Iterator[str]:
        """The keys that start so. One may come twice."""
        for key in self.client.scan_iter(f"{start}*", _STRIDE):
            yield key.decode(errors="replace")

    def tagged(self) -> Iterator[re.Match[str]]:
        """Every key but the format's, with its hash tag as group 1.

        A server whose prefix merely starts with this one keeps its keys to itself.
        """
        return filter(None, map(self._tagged.match, self.scan(f"{self.prefix}:")))

    def games(self) -> list[str]:
        """From the keys and not the plugins, so that a game which is not installed is found too."""
        return sorted({found[1] for found in self.tagged()} - {keys.PLAYERS_TAG})

    def ledger(self) -> list[str]:
        """The migrations that have run."""
        names = self.client.hkeys(keys.PlayerKeys(self.prefix).ledger)
        return sorted(name.decode(errors="replace") for name in names)

    def is_served(self) -> bool:
        """Every server, of any release, listens for wake-ups."""
        nodes = self.nodes()
        database = nodes[0].get_connection_kwargs().get("db", 0)
        any_game = keys.wake_channel(self.prefix, "*", database)
        return any(node.pubsub_shardchannels(any_game) for node in nodes)


@contextmanager
def keyspace(connection: Connection, prefix: str) -> Iterator[Keyspace]:
    kind: Any = RedisCluster if isinstance(connection, ClusterConnection) else Redis
    options = {"protocol": 2, "socket_timeout": _PATIENCE_SECONDS, "retry": Retry(NoBackoff(), 0)}
    try:
        with kind.from_url(connection.url, **options) as client:
            yield Keyspace(client, prefix)
    # Not OSError, which is the file's: redis-py wraps those of its sockets.
    except (RedisError, RedisClusterException) as error:
        raise unavailable(error) from error
