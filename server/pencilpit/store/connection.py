"""The way to Redis; cluster.py adapts it. Every failure leaves here as `Unavailable`."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from time import monotonic
from typing import Any
from urllib.parse import urlsplit

from redis.asyncio import Redis, RedisCluster
from redis.asyncio.connection import parse_url
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import (
    MasterDownError,
    NoScriptError,
    ReadOnlyError,
    RedisClusterException,
    RedisError,
    ResponseError,
)

from pencilpit.store import guard
from pencilpit.store.causes import cause_of, is_lack_of_rights
from pencilpit.store.errors import Unavailable
from pencilpit.store.pipelining import PipeliningClient
from pencilpit.store.scripts import Script

logger = logging.getLogger(__name__)

FAILURES = (RedisError, RedisClusterException, OSError)
"""All that redis-py raises when Redis is away. `TimeoutError` is an `OSError`."""

_PATIENCE_SECONDS = 3
_LAST_PATIENCE_SECONDS = 0.5
_WARNING_SECONDS = 5
_MOST_AT_ONCE = 64

Argument = str | bytes | int | float


class Connection:
    def __init__(self, url: str) -> None:
        self.url = url
        self.database: int = parse_url(url).get("db", 0)
        self._client = self._open()
        self._retiring: set[asyncio.Task[None]] = set()
        self.on_failure: list[Callable[[], None]] = []
        """Each is called whenever Redis fails."""
        self.on_new_history: list[Callable[[], None]] = []
        """Each is called after a failover or a restart, when all that was read may be undone."""
        self._histories: dict[int, str] = {}
        """The replication id that each shard was last seen with."""
        self._places = asyncio.Semaphore(_MOST_AT_ONCE)
        self._limits: set[asyncio.Timeout] = set()
        self._probe: asyncio.Task[None] | None = None
        """Set while Redis is known to be stalled."""
        self._closes_at = float("inf")
        self._quiet_until = 0.0

    async def call(self, *command: Argument) -> Any:
        """Send one command. Its reply is as redis-py parses it, with strings as bytes."""
        try:
            return await self._send(command)
        except FAILURES as error:
            raise self._failed(error) from error

    async def run(self, script: Script, keys: Sequence[str], *arguments: Argument) -> Any:
        try:
            if script.writes:
                return await self._run_guarded(script, keys, arguments)
            return await self._evaluate(script, keys, *arguments)
        except FAILURES as error:
            raise self._failed(error) from error

    def shard_of(self, key: str) -> int:
        """Keys of one shard are always on one node."""
        return 0

    def history_of(self, key: str) -> str | None:
        """It changes once a write has shown that the key's Redis is another, or has restarted."""
        return self._histories.get(self.shard_of(key))

    async def url_of(self, key: str) -> str:
        """The node that holds a key."""
        return self.url

    def hurry(self) -> None:
        """The process is stopping: whatever Redis has not answered in a moment fails."""
        self._closes_at = asyncio.get_running_loop().time() + _LAST_PATIENCE_SECONDS
        for limit in self._limits:
            if not limit.expired():
                limit.reschedule(self._closes_at)

    async def close(self) -> None:
        if self._probe is not None:
            self._probe.cancel()
        for task in self._retiring:
            task.cancel()
        await asyncio.gather(*self._retiring, return_exceptions=True)
        await self._client.aclose()

    def _open(self) -> Redis | RedisCluster:
        return PipeliningClient.from_url(self.url, **client_options())

    async def _evaluate(self, script: Script, keys: Sequence[str], *arguments: Argument) -> Any:
        try:
            return await self._send(("EVALSHA", script.sha, len(keys), *keys, *arguments))
        except NoScriptError:
            return await self._send(("EVAL", script.text, len(keys), *keys, *arguments))

    async def _run_guarded(
        self, script: Script, keys: Sequence[str], arguments: Sequence[Argument]
    ) -> Any:
        shard, channel = self.shard_of(keys[0]), guard.channel_beside(keys[0], self.database)
        script, known = guard.guarded(script), self._histories.get(shard, "")
        try:
            return await self._evaluate(script, keys, *arguments, channel, known)
        except ResponseError as error:
            code, _, history = str(error).partition(" ")
            if code != guard.NEW_HISTORY:
                raise
        if self._histories.setdefault(shard, history) != history:
            self._histories[shard] = history
            self._reconnect()
            for call in self.on_new_history:
                call()
        # Only a game's writes are decided on what was read before.
        if known and channel:
            raise ConnectionError("it has restarted or failed over")
        return await self._evaluate(script, keys, *arguments, channel, history)

    async def _send(self, command: Sequence[Any]) -> Any:
        if self._probe is not None:
            raise TimeoutError
        give_up = min(asyncio.get_running_loop().time() + _PATIENCE_SECONDS, self._closes_at)
        client = self._client
        try:
            # One limit covers the queue too.
            async with asyncio.timeout_at(give_up) as limit:
                self._limits.add(limit)
                async with self._places:
                    client = self._client
                    reply = await client.execute_command(*command)
        except TimeoutError:
            if client is self._client:
                self._stalled()
            raise
        except (ReadOnlyError, MasterDownError):
            if client is self._client:
                self._reconnect()
            raise
        finally:
            self._limits.discard(limit)
        if client is not self._client:
            raise ConnectionError("a reply came from what may no longer be the primary")
        return reply

    def _reconnect(self) -> None:
        """The address may lead to a new primary by now, while open connections keep to the old."""
        task = asyncio.create_task(_close_when_unused(self._client))
        self._retiring.add(task)
        task.add_done_callback(self._retiring.discard)
        self._client = self._open()

    def _stalled(self) -> None:
        if self._probe is None:
            self._reconnect()
            self._probe = asyncio.create_task(self._until_it_stirs())

    async def _until_it_stirs(self) -> None:
        """Wait on a stalled Redis, so that no request has to."""
        while self._probe is not None:
            try:
                async with asyncio.timeout(_PATIENCE_SECONDS):
                    with suppress(*FAILURES):
                        await self._client.execute_command("PING")
                self._probe = None
            except TimeoutError:
                self._reconnect()

    def _failed(self, error: BaseException) -> Unavailable:
        failure = unavailable(error)
        if "@user_script" in str(error) and not is_lack_of_rights(error):
            # A fault of ours is no outage, and would stop the clocks for as long as it recurs.
            logger.error("A script failed: %s", error)
            return failure
        if (now := monotonic()) >= self._quiet_until:
            self._quiet_until = now + _WARNING_SECONDS
            logger.warning("Redis is unavailable: %s", failure)
        for call in self.on_failure:
            call()
        return failure


async def _close_when_unused(client: Redis | RedisCluster) -> None:
    try:
        await asyncio.sleep(_PATIENCE_SECONDS)
    finally:
        with suppress(*FAILURES):
            await client.aclose()


def plain_client(url: str) -> Redis:
    return Redis.from_url(url, **client_options())


def unavailable(error: BaseException) -> Unavailable:
    return Unavailable(cause_of(error))


def without_password(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def client_options() -> dict[str, Any]:
    # No retries: after a lost reply, only the caller knows whether to send again.
    return {"protocol": 2, "socket_timeout": None, "retry": Retry(NoBackoff(), 0)}
