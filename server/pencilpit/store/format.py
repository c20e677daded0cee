"""Opening the data: starting it, migrating it, or refusing it."""

import asyncio
from datetime import UTC, datetime
from threading import Event

from pencilpit.store import keys
from pencilpit.store.backup.keyspace import keyspace
from pencilpit.store.connection import Connection
from pencilpit.store.errors import CannotOpen, Unavailable
from pencilpit.store.migrations import catalog
from pencilpit.store.migrations.runner import migrate


async def check_format(
    connection: Connection, prefix: str, *, create: bool, upgrade: bool = True
) -> None:
    """Leave the data in this release's format; without `upgrade`, in any that it can migrate."""
    format_key, ledger_key = keys.format_key(prefix), keys.PlayerKeys(prefix).ledger
    try:
        if create and await connection.call("GET", format_key) is None:
            # New data needs no migration. The format comes last, as it makes the data exist.
            for migration in catalog.MIGRATIONS:
                now = datetime.now(UTC).isoformat(timespec="seconds")
                await connection.call("HSETNX", ledger_key, migration.name, now)
            await connection.call("SETNX", format_key, keys.FORMAT)
        stamp = await connection.call("GET", format_key)
        names = await connection.call("HKEYS", ledger_key)
        ledger = [name.decode(errors="replace") for name in names]
        if not catalog.is_current(prefix, stamp, ledger) and upgrade:
            await _migrate(connection, prefix)
    except Unavailable as error:
        raise CannotOpen(f"Cannot use Redis: {error}") from None


async def _migrate(connection: Connection, prefix: str) -> None:
    stop = Event()

    def run() -> None:
        with keyspace(connection, prefix) as space:
            migrate(space, stop)

    try:
        await asyncio.to_thread(run)
    finally:
        stop.set()
