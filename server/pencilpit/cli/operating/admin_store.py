"""The store as `pencilpit admin` reaches it: directly, and never made by a slip of the hand."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import click

from pencilpit.game.discovery import discover
from pencilpit.match.refusal import Refusal
from pencilpit.service.aborting import abort_without_rules
from pencilpit.service.players import Players
from pencilpit.service.settings import Settings
from pencilpit.store.backup.keyspace import Keyspace, keyspace
from pencilpit.store.connection import Connection
from pencilpit.store.embedded.process import EmbeddedRedis
from pencilpit.store.errors import CannotOpen, Unavailable
from pencilpit.store.format import check_format
from pencilpit.store.opening import reach
from pencilpit.store.players import PlayerStore

T = TypeVar("T")


@dataclass(frozen=True)
class AdminStore:
    data: Path
    redis_url: str | None
    redis_prefix: str

    def on_players(self, action: Callable[[Players], Awaitable[T]]) -> T:
        async def act(connection: Connection) -> T:
            return await action(Players(PlayerStore(connection, self.redis_prefix), Settings()))

        with self._connection(existing=True) as (runner, connection):
            return runner.run(act(connection))

    def abort(self, match_id: str) -> str:
        """Returns the name of the match's game."""
        plugins, prefix = discover().games.values(), self.redis_prefix
        with self._connection(existing=True) as (runner, connection):
            aborting = abort_without_rules(connection, prefix, plugins, match_id, "aborted")
            return runner.run(aborting).name

    @contextmanager
    def keyspace(self, *, existing: bool = True) -> Iterator[Keyspace]:
        with (
            self._connection(existing, upgrade=False) as (_, connection),
            keyspace(connection, self.redis_prefix) as space,
        ):
            yield space

    @contextmanager
    def _connection(
        self, existing: bool, upgrade: bool = True
    ) -> Iterator[tuple[asyncio.Runner, Connection]]:
        try:
            with ExitStack() as stack:
                url = self.redis_url or stack.enter_context(self._embedded(existing)).url
                runner = stack.enter_context(asyncio.Runner())
                connection, _ = runner.run(reach(url))
                stack.callback(lambda: runner.run(connection.close()))
                if existing:
                    runner.run(
                        check_format(connection, self.redis_prefix, create=False, upgrade=upgrade)
                    )
                yield runner, connection
        except (CannotOpen, Refusal) as error:
            raise click.ClickException(str(error)) from None
        except Unavailable as error:
            raise click.ClickException(f"Cannot use Redis: {error}") from None

    def _embedded(self, existing: bool) -> EmbeddedRedis:
        redis = EmbeddedRedis(self.data)
        if existing and not (redis.folder / "appendonlydir").is_dir():
            cure = "pass the server's --data or --redis-url"
            raise CannotOpen(f"There is no pencilpit data in {redis.folder}; {cure}")
        return redis
