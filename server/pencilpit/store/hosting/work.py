"""The matches that wait for a runner, and the leases on the rest. Both follow from the matches."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pencilpit.game.plugin import HOUSE_PREFIX
from pencilpit.match.model import Match
from pencilpit.store.commit import Commit
from pencilpit.store.game import GameStore
from pencilpit.store.keys import GameKeys

WORK = "!work"
"""Woken when a match comes to wait for a runner."""
TRIED = "!tried"
"""Woken when a trial ends."""

_TRIAL_HEAD_START_MS = 3_600_000
_VISITOR_HEAD_START_MS = 60_000
"""Someone is waiting for these. It is only a head start, so that nothing waits for ever."""


class WaitingMatch(NamedTuple):
    id: str
    languages: frozenset[str]


class Lease(NamedTuple):
    match: str
    token: str


def following(keys: GameKeys, before: Match | None, after: Match) -> Commit:
    """To be absorbed by the commit that changes a hosted match."""
    assert after.hosting is not None
    commit = Commit()
    if before is not None and before.hosting is after.hosting and after.ending is None:
        return commit
    writes, held, holds = commit.writes, _lease_lines(before), _lease_lines(after)
    if line := _waiting_line(before):
        writes.append(("ZREM", keys.waiting_for_runners, line))
    if line := _waiting_line(after):
        writes.append(("ZADD", keys.waiting_for_runners, str(_rank(after)), line))
        commit.wakes.append(WORK)
    writes += [("ZREM", keys.leases, line) for line in held - holds]
    writes += [
        ("ZADD", keys.leases, str(after.hosting.leased_until), line) for line in holds - held
    ]
    if after.is_trial and after.ending is not None:
        writes += [("SADD", keys.tried, bot.submission) for bot in after.hosting.bots if bot]
        commit.wakes.append(TRIED)
    return commit


def has_visitor(match: Match) -> bool:
    """Whether a bot that calls in, and is not the house's, has a seat."""
    return any(
        player and not (match.is_hosted(seat) or player.startswith(HOUSE_PREFIX))
        for seat, player in enumerate(match.players)
    )


async def waiting(store: GameStore, start: int, most: int) -> list[WaitingMatch]:
    """The most urgent first."""
    key = store.keys.waiting_for_runners
    lines = await store.connection.call("ZRANGE", key, start, start + most - 1)
    return [WaitingMatch(id_, frozenset(rest)) for id_, *rest in _split(lines)]


async def lapsed(store: GameStore) -> list[Lease]:
    now = store.uptime.now()
    lines = await store.connection.call("ZRANGE", store.keys.leases, "-inf", now, "BYSCORE")
    return list(map(Lease._make, _split(lines)))


async def count_waiting(store: GameStore) -> int:
    return int(await store.connection.call("ZCARD", store.keys.waiting_for_runners))


async def count_leases(store: GameStore) -> int:
    return int(await store.connection.call("ZCARD", store.keys.leases))


async def renew(store: GameStore, leases: Sequence[Lease], until: int) -> None:
    """Those that have ended stay so."""
    writes = [("ZADD", store.keys.leases, "XX", "GT", str(until), "|".join(x)) for x in leases]
    await store.commit([Commit(writes=list(writes))])


async def forget(store: GameStore, lease: Lease) -> None:
    """For a match that Redis has lost."""
    await store.erase([("ZREM", store.keys.leases, "|".join(lease))])


def _waiting_line(match: Match | None) -> str | None:
    if match is None or match.hosting is None or match.ending is not None:
        return None
    languages = sorted(match.hosting.wanted_languages)
    return "|".join((match.setup.id, *languages)) if languages else None


def _lease_lines(match: Match | None) -> set[str]:
    if match is None or match.hosting is None or match.ending is not None:
        return set()
    return {f"{match.setup.id}|{lease}" for lease in match.hosting.leases if lease}


def _rank(match: Match) -> int:
    hosting = match.hosting
    assert hosting is not None
    if any(hosting.leases):
        return -_TRIAL_HEAD_START_MS  # A runner is waiting for the other seats to be taken.
    # One that was given back goes behind the others, as it may well be given back again.
    since = match.began if hosting.lapses else max(match.began, hosting.leased_until)
    if match.is_trial:
        return since - _TRIAL_HEAD_START_MS
    return since - _VISITOR_HEAD_START_MS * has_visitor(match)


def _split(lines: Iterable[bytes]) -> list[list[str]]:
    return [line.decode().split("|") for line in lines]
