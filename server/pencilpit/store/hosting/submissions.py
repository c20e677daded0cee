"""Submissions, and their bots' logs."""

import secrets
import zlib
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from msgspec import msgpack

from pencilpit.ladder.submission import BotLog, Submission
from pencilpit.store.commit import Commit, blob, room
from pencilpit.store.game import GameStore
from pencilpit.store.scripts import Script

_IF_EQUAL = Script("if_equal")
_DAY_SECONDS = 86_400
_LOG_SECONDS = 14 * _DAY_SECONDS
_LOGS_KEPT = 50
_LOCK_MS = 30_000

decode_submission = msgpack.Decoder(Submission).decode
_decode_log = msgpack.Decoder(BotLog).decode


def submission_topic(submission_id: str) -> str:
    """Woken when it is entered or fails."""
    return f"^{submission_id}"


def reserving(store: GameStore, player: str, submission_id: str, most_a_day: int) -> Commit:
    """Take one of the player's submissions for the day."""
    recent = store.keys.submitted_today(player)
    commit = Commit([room(recent, most_a_day, "max_submissions")])
    commit.writes += [
        ("ZADD", recent, "0", submission_id),
        ("EXPIRE", recent, str(_DAY_SECONDS), "NX"),
    ]
    return commit


def releasing(store: GameStore, player: str, submission_id: str) -> Commit:
    return Commit(writes=[("ZREM", store.keys.submitted_today(player), submission_id)])


def adding(store: GameStore, new: Submission) -> Commit:
    keys, commit = store.keys, Commit()
    commit.writes += [
        ("HSET", keys.submissions, new.id, blob(msgpack.encode(new))),
        ("SADD", keys.bundles, new.bot.bundle),
        ("ZADD", keys.submissions_to(new.ladder), "0", new.id),
        ("ZADD", keys.submissions_to(new.ladder, new.player), "0", new.id),
    ]
    return commit


def settling(store: GameStore, settled: Submission) -> Commit:
    commit = Commit(wakes=[submission_topic(settled.id)])
    commit.writes += [
        ("HSET", store.keys.submissions, settled.id, blob(msgpack.encode(settled))),
        ("SREM", store.keys.tried, settled.id),
    ]
    return commit


async def read(store: GameStore, ids: Sequence[str]) -> list[Submission]:
    """Those that exist."""
    found = await store.connection.call("HMGET", store.keys.submissions, *ids) if ids else ()
    return [decode_submission(each) for each in found if each]


async def newest(
    store: GameStore, ladder: str, player: str | None, before: str | None, most: int
) -> list[Submission]:
    key, upper = store.keys.submissions_to(ladder, player), f"({before}" if before else "+"
    ids = await store.connection.call("ZRANGE", key, upper, "-", "BYLEX", "REV", "LIMIT", 0, most)
    return await read(store, [each.decode() for each in ids])


async def tried(store: GameStore) -> list[str]:
    """The pending ones whose trial is over, oldest first."""
    ids = await store.connection.call("SMEMBERS", store.keys.tried)
    return sorted(each.decode() for each in ids)


async def count_today(store: GameStore, player: str) -> tuple[int, float]:
    """How many the player has made in its present day, and the seconds left of that."""
    call, key = store.connection.call, store.keys.submitted_today(player)
    return await call("ZCARD", key), await call("PTTL", key) / 1000


@asynccontextmanager
async def settling_alone(store: GameStore) -> AsyncIterator[bool]:
    """Whether no other process is settling this game's submissions, nor will meanwhile."""
    key, token = store.keys.settling, secrets.token_hex(8)
    await store.connection.call("SET", key, token, "PX", _LOCK_MS, "NX")
    try:
        yield await store.connection.call("GET", key) == token.encode()
    finally:
        await store.connection.run(_IF_EQUAL, [key], token, "DEL")


async def keep_log(store: GameStore, submission_id: str, log: BotLog) -> None:
    """The oldest go, but those with a fault last."""
    key, name = store.keys.bot_logs(submission_id), f"{log.fault is not None:d}{log.match}"
    others = sorted({each.decode() for each in await store.connection.call("HKEYS", key)} - {name})
    commit = Commit()
    commit.writes += [
        *(("HDEL", key, each) for each in others[: -_LOGS_KEPT + 1]),
        ("HSET", key, name, blob(zlib.compress(msgpack.encode(log)))),
        ("EXPIRE", key, str(_LOG_SECONDS)),
    ]
    await store.commit([commit])


async def logs(store: GameStore, submission_id: str) -> list[BotLog]:
    """Newest first."""
    stored = await store.connection.call("HVALS", store.keys.bot_logs(submission_id))
    found = [_decode_log(zlib.decompress(each)) for each in stored]
    return sorted(found, key=lambda log: (log.match, log.fault is not None), reverse=True)
