"""Running the migrations that the ledger lacks.

The format rises before anything else changes, so an older release refuses even half-migrated data.
A step's writes and its cursor are one script, so a run that is killed goes on where it stopped.

On a cluster no script can see both the lease and a game. So the holder first puts its token in the
game, then confirms its lease, and only then reads; a step is written only while that token is
there. Whoever takes over replaces the token, which fences off a holder that was merely paused.
"""

import logging
from contextlib import suppress
from datetime import UTC, datetime
from threading import Event
from time import monotonic

from msgspec import Raw, msgpack
from redis.exceptions import OutOfMemoryError

from pencilpit.store.backup.keyspace import Keyspace
from pencilpit.store.commit import blob
from pencilpit.store.errors import CannotOpen
from pencilpit.store.keys import FORMAT, GameKeys, PlayerKeys, format_key, never_stored
from pencilpit.store.migrations import catalog
from pencilpit.store.migrations.lease import Lease, LeaseLost
from pencilpit.store.migrations.migration import GameData, Migration, Step
from pencilpit.store.scripts import Script

logger = logging.getLogger(__name__)

_STEP, _IF_EQUAL = Script("migration_step"), Script("if_equal")
_HOLDER = "!holder"
_POLL_SECONDS = 0.1
_PROGRESS_SECONDS = 2


def migrate(space: Keyspace, stop: Event | None = None) -> None:
    """Return once the data is up to date, by this process's work or another's, or on `stop`."""
    try:
        _Runner(space, stop or Event()).run()
    except OutOfMemoryError:
        raise CannotOpen(
            "Redis is out of memory, so the data cannot be migrated. Raise its maxmemory and "
            "start again: nothing is lost, and the migration goes on where it stopped."
        ) from None


class _Stopped(Exception):
    pass


class _Runner:
    def __init__(self, space: Keyspace, stop: Event) -> None:
        self._space = space
        self._redis = space.client
        self._stop = stop
        self._format_key = format_key(space.prefix)
        self._quiet_until = 0.0

    def run(self) -> None:
        while not self._stop.is_set() and not self._is_current():
            lease = Lease(self._space)
            if lease.take():
                with lease.kept(), suppress(LeaseLost, _Stopped):
                    self._run_pending(lease)
            else:
                self._progress("Waiting for another process to migrate the data")
                self._stop.wait(_POLL_SECONDS)

    def _is_current(self) -> bool:
        stamp = self._redis.get(self._format_key)
        return catalog.is_current(self._space.prefix, stamp, self._space.ledger())

    def _run_pending(self, lease: Lease) -> None:
        stamp = self._redis.get(self._format_key)
        ledger = self._space.ledger()
        if catalog.is_current(self._space.prefix, stamp, ledger):
            return
        self._refuse_if_served(lease)
        self._redis.eval(_IF_EQUAL.text, 1, self._format_key, stamp, "SET", FORMAT)
        games, pending = self._space.games(), catalog.pending(ledger)
        for number, migration in enumerate(pending, 1):
            logger.info("Migrating the data: %s (%d of %d)", migration.name, number, len(pending))
            self._quiet_until = monotonic() + _PROGRESS_SECONDS
            for game in games:
                keys = GameKeys(self._space.prefix, game)
                self._run_on(GameData(game, keys, self._redis), migration, lease)
            self._refuse_if_served(lease)
            now = datetime.now(UTC).isoformat(timespec="seconds")
            lease.write("HSET", PlayerKeys(self._space.prefix).ledger, migration.name, now)
        logger.info("The data is migrated to format %d", FORMAT)

    def _run_on(self, game: GameData, migration: Migration, lease: Lease) -> None:
        self._redis.hset(game.keys.migration, _HOLDER, lease.token)
        self._refuse_if_served(lease)
        cursor = self._redis.hget(game.keys.migration, migration.name) or b""
        try:
            for step in migration.steps(game, cursor.decode()):
                self._write(game.keys, migration, step, lease)
                self._progress(f"{migration.name}: {game.name}, {step.done:,} of {step.total:,}")
                if self._stop.is_set():
                    raise _Stopped
        except Exception:
            lease.renew()  # If it was lost, the step may have choked on data already migrated.
            raise

    def _write(self, keys: GameKeys, migration: Migration, step: Step, lease: Lease) -> None:
        writes = [*step.writes, ("HSET", keys.migration, migration.name, step.cursor)]
        packed = msgpack.encode([[_argument(each) for each in write] for write in writes])
        # The second key makes a slot that is moving refuse the whole script: see cluster.py.
        named = (keys.migration, never_stored(keys.migration))
        if not self._redis.eval(_STEP.text, 2, *named, _HOLDER, lease.token, packed):
            raise LeaseLost

    def _refuse_if_served(self, lease: Lease) -> None:
        """While the lease is held no server of this release can have started."""
        served = self._space.is_served()
        lease.renew()
        if served:
            raise CannotOpen(
                "An older pencilpit is still serving this data, and would go on writing the old "
                "format. Stop every older server, then try again to migrate it."
            )

    def _progress(self, message: str) -> None:
        if monotonic() >= self._quiet_until:
            self._quiet_until = monotonic() + _PROGRESS_SECONDS
            logger.info("%s", message)


def _argument(value: str | bytes | float) -> str | Raw:
    """Numbers go as text, since Lua would round them."""
    return blob(value) if isinstance(value, bytes) else str(value)
