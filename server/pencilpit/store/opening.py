"""Connecting to a Redis, and checking that it and its data are fit to use."""

import asyncio
from typing import Any
from urllib.parse import urlsplit

from redis.asyncio import Redis
from redis.asyncio.connection import parse_url
from redis.exceptions import ResponseError

from pencilpit.store import keys, rights
from pencilpit.store.causes import NO_DATABASES, cause_of, is_an_answer, is_lack_of_rights
from pencilpit.store.cluster import ClusterConnection
from pencilpit.store.connection import (
    FAILURES,
    Connection,
    plain_client,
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
    connection, warnings = await reach(url, prefix)
    try:
        await check_format(connection, prefix, create=True)
    except CannotOpen:
        await connection.close()
        raise
    return connection, warnings


async def reach(url: str, prefix: str | None = None) -> tuple[Connection, list[str]]:
    """As `connect`, without a look at the data. With a prefix, it checks the rights to serve it."""
    client, where = _client_for(url), without_password(url)
    try:
        async with client:
            info = await _info_once_loaded(client, where)
    except FAILURES as error:
        verb = "use" if is_an_answer(error) else "reach"
        raise CannotOpen(f"Cannot {verb} Redis at {where}: {cause_of(error)}") from None
    if int(str(info["redis_version"]).split(".")[0]) < _OLDEST_VERSION:
        version = info["redis_version"]
        raise CannotOpen(f"This Redis is version {version}; pencilpit needs 7 or newer")
    if info.get("cluster_enabled"):
        return await _reach_cluster(url, prefix)
    await _check_rights(url, prefix, rights.FOR_STARTING)
    return Connection(url), await _weak_settings("Redis", url)


def _client_for(url: str) -> Redis:
    try:
        parts = urlsplit(url)
        if (
            parts.scheme != "unix"
            and "@" in parts.path + parts.fragment + parts.query.partition("=")[0]
        ):
            # Any other complaint would quote a piece of the password.
            raise ValueError("write / ? and # in a password as %2F %3F and %23")
        return plain_client(url)
    except ValueError as error:
        raise CannotOpen(f"The Redis URL is not valid: {error}") from None


async def _reach_cluster(url: str, prefix: str | None) -> tuple[Connection, list[str]]:
    if url.startswith("unix:"):
        raise CannotOpen("This Redis is part of a cluster; name it as redis://HOST:PORT")
    if parse_url(url).get("db"):
        raise CannotOpen(f"Cannot use Redis at {without_password(url)}: {NO_DATABASES}")
    needed = rights.FOR_STARTING + rights.FOR_A_CLUSTER
    await _check_rights(url, prefix, needed)
    connection = ClusterConnection(url)
    try:
        try:
            nodes = await connection.node_urls()
        except FAILURES as error:
            raise CannotOpen(f"Cannot use this Redis Cluster: {cause_of(error)}") from None
        await asyncio.gather(*(_check_rights(node, prefix, needed) for node in nodes))
    except CannotOpen:
        await connection.close()
        raise
    checks = [_weak_settings(f"Redis at {without_password(node)}", node) for node in nodes]
    return connection, [warning for found in await asyncio.gather(*checks) for warning in found]


async def _info_once_loaded(client: Redis, where: str) -> dict[str, Any]:
    """Waits for a Redis that is still reading its files."""
    while True:
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                info: dict[str, Any] = await client.info()
        except ResponseError as error:
            if "'info'" not in str(error).lower():
                raise
            need = "which pencilpit needs to tell its version and its failovers"
            raise CannotOpen(f"Redis at {where} refuses INFO, {need}: {error}") from None
        if not info.get("loading"):
            return info
        await asyncio.sleep(0.05)


async def _check_rights(url: str, prefix: str | None, needed: tuple[str, ...]) -> None:
    """Each node of a cluster has users of its own. One that is down is not held against it."""
    if prefix is None:
        return
    where, database = without_password(url), parse_url(url).get("db", 0)
    finding = rights.lua_finding_refused(needed)
    script = f"local key, channel = unpack(ARGV) {finding} return refused"
    channel = keys.wake_channel(prefix, "any", database)
    refused: dict[bytes, None] = {}
    try:
        async with plain_client(url) as client, asyncio.timeout(_PATIENCE_SECONDS):
            for key in (keys.format_key(prefix), keys.GameKeys(prefix, "any").uptime):
                refused |= dict.fromkeys(await client.eval(script, 0, key, channel))
    except FAILURES as error:
        if is_lack_of_rights(error):
            refused = {b"EVAL": None}
        elif is_an_answer(error):
            raise CannotOpen(f"Cannot use Redis at {where}: {cause_of(error)}") from None
    if refused:
        lacking = rights.in_words([each.decode() for each in refused], prefix)
        raise CannotOpen(
            f"Redis at {where} does not let this user use {lacking}. "
            f"Give it the ACL rule: {rights.RULE.format(prefix=prefix)}"
        )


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
