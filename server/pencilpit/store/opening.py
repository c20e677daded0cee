"""Connecting to a Redis, and checking that it and its data are fit to use."""

import asyncio
from contextlib import suppress

from redis.asyncio import Redis
from redis.exceptions import BusyLoadingError

from pencilpit.store.cluster import ClusterConnection
from pencilpit.store.connection import (
    FAILURES,
    Connection,
    plain_client,
    unavailable,
    without_password,
)
from pencilpit.store.errors import CannotOpen
from pencilpit.store.format import check_format

DURABLE = {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction"}
"""The settings under which a reply means that the write is on disk and will stay."""

_OLDEST_VERSION = 7
_PATIENCE_SECONDS = 5


async def connect(url: str, prefix: str) -> tuple[Connection, list[str]]:
    """A connection, and a warning for each way in which this Redis promises too little."""
    connection, warnings = await reach(url)
    try:
        await check_format(connection, prefix, create=True)
    except CannotOpen:
        await connection.close()
        raise
    return connection, warnings


async def reach(url: str) -> tuple[Connection, list[str]]:
    """As `connect`, without a look at the data."""
    try:
        client = plain_client(url)
    except ValueError as error:
        raise CannotOpen(f"The Redis URL is not valid: {error}") from None
    try:
        async with client:
            await _loaded(client)
            async with asyncio.timeout(_PATIENCE_SECONDS):
                info = await client.info()
    except FAILURES as error:
        where = without_password(url)
        raise CannotOpen(f"Cannot reach Redis at {where}: {unavailable(error)}") from None
    if int(str(info["redis_version"]).split(".")[0]) < _OLDEST_VERSION:
        version = info["redis_version"]
        raise CannotOpen(f"This Redis is version {version}; pencilpit needs 7 or newer")
    if info.get("cluster_enabled"):
        return await _reach_cluster(url)
    return Connection(url), await _weak_settings("Redis", url)


async def _reach_cluster(url: str) -> tuple[Connection, list[str]]:
    if url.startswith("unix:"):
        raise CannotOpen("This Redis is part of a cluster; name it as redis://HOST:PORT")
    connection = ClusterConnection(url)
    try:
        nodes = await connection.node_urls()
    except FAILURES as error:
        await connection.close()
        raise CannotOpen(f"Cannot use this Redis Cluster: {error}") from None
    checks = [_weak_settings(f"Redis at {without_password(node)}", node) for node in nodes]
    return connection, [warning for found in await asyncio.gather(*checks) for warning in found]


async def _loaded(client: Redis) -> None:
    """Wait for a Redis that is still reading its files."""
    while True:
        with suppress(BusyLoadingError):
            async with asyncio.timeout(_PATIENCE_SECONDS):
                await client.dbsize()
            return
        await asyncio.sleep(0.05)


async def _weak_settings(who: str, url: str) -> list[str]:
    try:
        async with plain_client(url) as client, asyncio.timeout(_PATIENCE_SECONDS):
            actual = await client.config_get(*DURABLE)
    except FAILURES:
        wanted = ", ".join(f"{name} {value}" for name, value in DURABLE.items())
        return [f"{who} will not show its settings; to lose no move it needs {wanted}"]
    return [
        f"{who} has {name} {actual.get(name)}, so acknowledged moves can be lost; set it to {value}"
        for name, value in DURABLE.items()
        if actual.get(name) != value
    ]
