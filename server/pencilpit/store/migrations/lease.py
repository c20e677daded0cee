"""The right to migrate, which one process has at a time, and a dead one not for long."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread

from pencilpit.store.backup.keyspace import Keyspace
from pencilpit.store.connection import FAILURES
from pencilpit.store.keys import PlayerKeys
from pencilpit.store.scripts import Script

LEASE_MS = 5000

_IF_EQUAL = Script("if_equal")


class LeaseLost(Exception):
    """Another process may have taken over. Start again from what is stored."""


class Lease:
    def __init__(self, space: Keyspace) -> None:
        self._client = space.client
        self._key = PlayerKeys(space.prefix).migration_lease
        self.token = secrets.token_hex(16)

    def take(self) -> bool:
        return bool(self._client.set(self._key, self.token, nx=True, px=LEASE_MS))

    @contextmanager
    def kept(self) -> Iterator[None]:
        """Renewed from a thread, so that a long step does not lose it."""
        over = Event()

        def keep_renewing() -> None:
            while not over.wait(LEASE_MS / 5000):
                with suppress(LeaseLost, *FAILURES):
                    self.renew()

        Thread(target=keep_renewing, daemon=True).start()
        try:
            yield
        finally:
            over.set()
            with suppress(LeaseLost, *FAILURES):
                self.write("DEL", self._key)

    def renew(self) -> None:
        """If this returns, the lease has been held without a break since it was taken."""
        self.write("PEXPIRE", self._key, LEASE_MS)

    def write(self, command: str, key: str, *arguments: str | int) -> None:
        """Write to a key beside the lease, if it is still held."""
        if not self._client.eval(
            _IF_EQUAL.text, 2, self._key, key, self.token, command, *arguments
        ):
            raise LeaseLost
