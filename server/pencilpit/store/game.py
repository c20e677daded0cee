"""One game's part of the store: reading matches, and the one way to change them."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar

from msgspec import Struct, msgpack

from pencilpit.game.plugin import Plugin
from pencilpit.match.model import Match
from pencilpit.store import codec
from pencilpit.store.batching import Batcher
from pencilpit.store.cache import Cache
from pencilpit.store.commit import Commit, Conflict, Write, conflict_of
from pencilpit.store.connection import Argument, Connection
from pencilpit.store.keys import GameKeys
from pencilpit.store.scripts import Script
from pencilpit.store.uptime import Uptime
from pencilpit.store.wakeups import Subscription, Topics

SOONER_DEADLINE = "!deadline"
"""Woken, in this process only, by a commit with a deadline before `expected_deadline`."""
ACTIVITY = "!activity"
"""Woken, in every process, by a commit that writes a match."""

_COMMIT, _BEAT, _ERASE = Script("commit"), Script("beat"), Script("erase")
_MOST_AHEAD_MS = 50
_MOST_BEHIND_MS = 1000
_NEVER = 2**52

T = TypeVar("T")

_encode = msgpack.Encoder().encode


class _WrongTime(Exception):
    """Nothing was written, as the uptime was not the one assumed."""


class Moment:
    """The uptime at which commits are decided. It is read when first asked for, and then stands."""

    __slots__ = ("_now", "_uptime", "however_late")

    def __init__(self, uptime: Uptime, however_late: bool) -> None:
        self._uptime = uptime
        self._now: int | None = None
        self.however_late = however_late

    def now(self) -> int:
        if self._now is None:
            self._now = self._uptime.now()
        return self._now


class Beat(Struct):
    first_deadline: int | None
    due: list[str]
    """Ids of matches whose deadline has passed."""


class GameStore:
    def __init__(
        self, connection: Connection, subscription: Subscription, prefix: str, plugin: Plugin
    ) -> None:
        self.connection = connection
        self.plugin = plugin
        self.keys = GameKeys(prefix, plugin.name)
        self.uptime = Uptime()
        self.cache = Cache()
        self.topics = subscription.games[plugin.name] = Topics(self.cache.forget)
        self.expected_deadline = _NEVER
        self._subscription = subscription
        self._loads = Batcher(self.read)
        # Any failure, of a mere read too, may keep a bot from moving.
        connection.on_failure.append(self.uptime.stop)

    async def read(
        self, match_ids: Sequence[str], *, with_positions: bool = True
    ) -> list[Match | None]:
        """These matches as they are now, leaving the cache alone. A position runs the rules."""
        if not match_ids:
            return []
        keys = self.keys
        wanted = [key for each in match_ids for key in (keys.match(each), keys.log(each))]
        values = await self.connection.call("MGET", *wanted)
        return [
            data and codec.decode(self.plugin if with_positions else None, data, log)
            for data, log in zip(values[::2], values[1::2], strict=True)
        ]

    async def load(self, match_ids: Sequence[str]) -> Sequence[Match | None]:
        """These matches as they are now, to be played on."""
        matches = await self._loads.submit(match_ids)
        for match in matches:
            if match is not None:
                self.cache.put(match)
        return matches

    async def recall(self, revisions: dict[str, int]) -> dict[str, Match]:
        """The matches with these ids that exist, each at this revision or a later one."""
        found = {}
        missing = []
        for match_id, revision in revisions.items():
            match = self.cache.get(match_id)
            if match is not None and match.revision >= revision:
                found[match_id] = match
            else:
                missing.append(match_id)
        if missing:
            found.update({match.setup.id: match for match in await self.load(missing) if match})
        return found

    async def in_time(self, act: Callable[[Moment], Awaitable[T]]) -> T:
        """Run `act`, which decides and commits at a moment, until that moment was the right one.

        It may not run ahead of Redis's uptime, or an outage would cost a seat its clock. It may not
        lag far behind, or a stalled process would start a clock in the past; that is waived after
        the first try, so a slow plugin gets through.
        """
        however_late = False
        while True:
            try:
                return await act(Moment(self.uptime, however_late))
            except _WrongTime:
                however_late = True

    async def commit(
        self, commits: Sequence[Commit], at: Moment | None = None
    ) -> list[Conflict | None]:
        """Make these commits in one call. For each: None once it is on disk, or its conflict."""
        earliest = 0 if at is None else at.now() - _MOST_AHEAD_MS
        latest = _NEVER if at is None or at.however_late else at.now() + _MOST_BEHIND_MS
        work = [(commit.checks, commit.writes) for commit in commits]
        topics = {topic for commit in commits for topic in commit.wakes}
        if any(commit.matches for commit in commits):
            topics.add(ACTIVITY)
        reply = await self._run_in_uptime(
            _COMMIT,
            _encode((earliest, latest, self.uptime.after_outage, work)),
            self._subscription.channel(self.plugin.name),
            self._subscription.message(self.plugin.name, topics) if topics else b"",
        )
        if not reply:
            raise _WrongTime
        failed: list[Conflict | None] = []
        for commit, verdict in zip(commits, reply[0], strict=True):
            failed.append(conflict_of(commit.checks[verdict - 1]) if verdict else None)
            if verdict:
                continue
            self.cache.put_groups(commit.groups)
            for match in commit.matches:
                self.cache.put(match)
                if match.deadline is not None and match.deadline < self.expected_deadline:
                    topics.add(SOONER_DEADLINE)
        self.topics.wake(topics)
        return failed

    async def beat(self, most_due: int) -> Beat:
        """Keep the game's clock running."""
        uptime = self.uptime
        first, due = await self._run_in_uptime(
            _BEAT, int(uptime.after_outage), most_due, uptime.worker, int(uptime.is_behind)
        )
        self.expected_deadline = _NEVER if first < 0 else first
        return Beat(None if first < 0 else first, [match_id.decode() for match_id in due])

    async def stop_beating(self) -> None:
        """Tell the game's clock not to wait for this process."""
        await self.erase([("HDEL", self.keys.uptime, self.uptime.worker)])

    async def drop_deadline(self, match_id: str) -> None:
        """For a match that Redis has lost, or it would be overdue for ever."""
        keys = self.keys
        await self.erase([("ZREM", keys.deadlines, match_id), ("HDEL", keys.revisions, match_id)])

    async def erase(self, writes: Sequence[Write]) -> None:
        """Make writes that free memory, even if Redis is full."""
        await self.connection.run(_ERASE, [self.keys.uptime], _encode(writes))

    async def _run_in_uptime(self, script: Script, *arguments: Argument) -> list[Any]:
        keys = self.keys
        outages = self.uptime.outages
        now, still_ms, *rest = await self.connection.run(
            script, (keys.uptime, keys.deadlines, keys.news_dropped), *arguments
        )
        if self.uptime.after_outage:
            # A commit whose reply was lost may have been made, and has woken nobody here.
            self.topics.heard(None)
        self.uptime.set(now, still_ms, outages)
        return list(rest)
