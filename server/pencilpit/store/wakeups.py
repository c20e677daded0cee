"""Waking those who wait, in this process and, through a subscription, in all others.

A wake-up carries no state, and may be spurious: watch first, then read, and read again when woken.
"""

import asyncio
import secrets
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Self

import msgspec
from redis.asyncio import Redis

from pencilpit.store.connection import FAILURES, Connection, plain_client
from pencilpit.store.keys import wake_channel

_QUIET_SECONDS = 1
_REPLY_SECONDS = 3
_RETRY_SECONDS = 0.2

_decode = msgspec.msgpack.Decoder(tuple[str, str, list[str]]).decode


def player_topic(player: str) -> str:
    """Woken when a player has a new turn or news. A match's topic is its id."""
    return f"@{player}"


class Watch:
    """While open, as a context manager, it notes each wake-up of its topic."""

    __slots__ = ("_sleeper", "_topic", "_watches", "from_afar", "woken")

    def __init__(self, watches: dict[str, set["Watch"]], topic: str) -> None:
        self._watches = watches
        self._topic = topic
        self._sleeper: asyncio.Future[None] | None = None
        self.woken = False
        self.from_afar = False
        """Whether the change may be one that this process has not seen."""

    def __enter__(self) -> Self:
        self._watches.setdefault(self._topic, set()).add(self)
        return self

    def __exit__(self, *_: object) -> None:
        watches = self._watches[self._topic]
        watches.discard(self)
        if not watches:
            del self._watches[self._topic]

    def wake(self, *, from_afar: bool = False) -> None:
        self.woken = True
        self.from_afar |= from_afar
        if self._sleeper is not None and not self._sleeper.done():
            self._sleeper.set_result(None)

    def clear(self) -> None:
        """Call just before reading, so that any later change wakes the next `sleep`."""
        self.woken = self.from_afar = False

    async def sleep(self, seconds: float | None = None) -> None:
        """Return when woken since the last `clear`, or after this long."""
        if self.woken:
            return
        loop = asyncio.get_running_loop()
        self._sleeper = loop.create_future()
        timer = None if seconds is None else loop.call_later(seconds, self.wake)
        try:
            await self._sleeper
        finally:
            if timer is not None:
                timer.cancel()


class _Callback(Watch):
    __slots__ = ("_call",)

    def __init__(
        self, watches: dict[str, set[Watch]], topic: str, call: Callable[[], None]
    ) -> None:
        super().__init__(watches, topic)
        self._call = call

    def wake(self, *, from_afar: bool = False) -> None:
        self._call()


class Topics:
    """One game's watches."""

    def __init__(self, forget: Callable[[Iterable[str] | None], None]) -> None:
        self._watches: dict[str, set[Watch]] = {}
        self._forget = forget

    def watch(self, topic: str) -> Watch:
        return Watch(self._watches, topic)

    def on(self, topic: str, call: Callable[[], None]) -> Watch:
        """A watch that calls, for one who follows too many topics to wait on each."""
        return _Callback(self._watches, topic, call)

    def wake(self, topics: Iterable[str], *, from_afar: bool = False) -> None:
        for topic in self._watches.keys() & topics:
            for watch in self._watches[topic]:
                watch.wake(from_afar=from_afar)

    def heard(self, topics: list[str] | None) -> None:
        """Another process changed these, or, with None, may have changed anything."""
        self._forget(topics)
        self.wake(self._watches if topics is None else topics, from_afar=True)


class Subscription:
    """Listens on the node that holds each game, since messages between nodes are lost unnoticed."""

    def __init__(self, connection: Connection, prefix: str) -> None:
        self._connection = connection
        connection.on_failure.append(self._disown_messages)
        connection.on_new_history.append(self._doubt_everything)
        self._prefix = prefix
        self._sender = secrets.token_hex(8)
        """Tells this process's messages from the others'."""
        self._listening: set[str] = set()
        self.games: dict[str, Topics] = {}

    def channel(self, game: str) -> str:
        return wake_channel(self._prefix, game, self._connection.database)

    def message(self, game: str, topics: Iterable[str]) -> bytes:
        return msgspec.msgpack.encode((self._sender, game, topics))

    async def listen(self) -> None:
        shards: dict[int, dict[str, str]] = {}
        for game in self.games:
            channel = self.channel(game)
            shards.setdefault(self._connection.shard_of(channel), {})[channel] = game
        await asyncio.gather(*map(self._listen, shards.values()))

    async def _listen(self, games: dict[str, str]) -> None:
        """`games` holds those of one shard, by channel."""
        while True:
            with suppress(*FAILURES):
                async with plain_client(await self._connection.url_of(min(games))) as client:
                    await self._listen_until_cut_off(client, games)
            if not self._listening.isdisjoint(games):
                # Bots that wait here may not have heard of their turns.
                self._listening.difference_update(games)
                for call in self._connection.on_failure:
                    call()
            await asyncio.sleep(_RETRY_SECONDS)

    async def _listen_until_cut_off(self, client: Redis, games: dict[str, str]) -> None:
        history = self._connection.history_of(first := min(games))
        async with client.pubsub() as pubsub:
            async with asyncio.timeout(_REPLY_SECONDS):
                await pubsub.ssubscribe(*games)
            pinged = False
            # A demoted primary keeps its subscribers, and may never hear from the new one.
            while self._connection.history_of(first) == history:
                seconds = _REPLY_SECONDS if pinged else _QUIET_SECONDS
                message = await pubsub.get_message(timeout=seconds)
                if message is None:
                    if pinged:
                        return
                    await pubsub.ping()
                elif message["type"] == "smessage":
                    self._hear(message["data"])
                elif message["type"] == "ssubscribe":
                    channel = message["channel"].decode()
                    self._listening.add(channel)
                    # Whatever was published before this moment is lost.
                    self.games[games[channel]].heard(None)
                elif message["type"] == "sunsubscribe":
                    return  # The slot has moved to another node.
                pinged = message is None

    def _disown_messages(self) -> None:
        """A commit that was given up on may yet be made, and must then wake this process too."""
        self._sender = secrets.token_hex(8)

    def _doubt_everything(self) -> None:
        for topics in self.games.values():
            topics.heard(None)

    def _hear(self, message: bytes) -> None:
        try:
            sender, game, topics = _decode(message)
        except msgspec.DecodeError:
            return
        if sender != self._sender and game in self.games:
            self.games[game].heard(topics)
