"""Filling a store from a backup. No server opens the store until all of it is there."""

from collections.abc import Iterator
from itertools import islice
from typing import IO

from pencilpit.store import keys
from pencilpit.store.backup import archive
from pencilpit.store.backup.archive import Item
from pencilpit.store.backup.keyspace import Keyspace
from pencilpit.store.errors import CannotOpen
from pencilpit.store.hosting.bundle_files import BundleFiles
from pencilpit.store.migrations.runner import migrate

_COMMANDS = {"string": "SET", "hash": "HSET", "list": "RPUSH", "set": "SADD", "zset": "ZADD"}
_VALUES_A_COMMAND = 2000
"""Even, as hashes and sorted sets come in pairs."""
_KEYS_A_CALL = 1000


def restore(space: Keyspace, file: IO[bytes], bundles: BundleFiles, *, replace: bool) -> None:
    """`file` has passed `archive.check`."""
    client, format_key = space.client, keys.format_key(space.prefix)
    if space.is_served():
        raise CannotOpen("A server is running on this data; stop it first. Nothing was changed.")
    # What an unfinished restore left is nobody's data.
    if not replace and client.get(format_key) != keys.RESTORING and any(space.tagged()):
        raise CannotOpen(
            "There is pencilpit data here already, so nothing was changed. Restore to a new "
            "folder or an empty Redis, or pass --replace to delete that data."
        )
    client.set(format_key, keys.RESTORING)
    old = (found.string for found in space.tagged())
    while some := list(islice(old, _KEYS_A_CALL)):
        client.unlink(*some)
    for run in archive.runs(file):
        pipeline = client.pipeline(transaction=False)
        for item in run:
            if item.kind == "bundle":
                _keep(bundles, item)
                continue
            for command in _writes(item):
                pipeline.execute_command(*command)
        pipeline.execute()
    client.set(format_key, archive.header(file).format)
    migrate(space)


def _keep(bundles: BundleFiles, item: Item) -> None:
    try:
        bundles.put(item.values[0])
    except OSError as error:
        detail = f"Cannot write hosted bots to {bundles.folder}: {error.strerror}"
        raise CannotOpen(f"{detail}. Restore again, with another folder as --bundles") from None


def _writes(item: Item) -> Iterator[tuple[str | bytes | int, ...]]:
    # Reversed, a sorted set has each score before its member.
    values = item.values[::-1] if item.kind == "zset" else item.values
    for start in range(0, len(values), _VALUES_A_COMMAND):
        yield _COMMANDS[item.kind], item.key, *values[start : start + _VALUES_A_COMMAND]
    if item.expires_ms >= 0:
        yield "PEXPIREAT", item.key, item.expires_ms
