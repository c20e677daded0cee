"""The CPU that a page of matches costs the store, under every combination of filters.

python -m benchmarks.lists [RECORDS]

It compares a game that has RECORDS with one that has a tenth as many. Rendering the page, which
costs the same in both, is left out.
"""

import asyncio
import random
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from itertools import product
from statistics import median

from msgspec.structs import asdict

from pencilpit.match.filters import MatchFilter
from pencilpit.match.model import Match
from pencilpit.service.settings import Settings
from pencilpit.store import lists
from pencilpit.store.game import GameStore
from tests.redis_server import RedisServer
from tests.store.records import game_store, made_up, put

PAGE = 50
ROUNDS = (3, 30)
"""The least of these many timings counts: a few for every filter, and more if the two differ."""
ALIKE = 1.2
TARGET = 1.5
PLAYERS = ["ada", *(f"bot{n}" for n in range(7))]


def history(records: int, versions: int) -> Iterator[Match]:
    """A few odd matches, buried under a main ladder whose bots go through some versions."""
    rng = random.Random(0)
    for n in range(1, 401):
        status, payoffs = ("finished", "aborted")[n % 2], ((0, 1), (1, 0))[n // 2 % 2]
        yield made_up(n, ("ada", "rare"), status, payoffs, "small", ("old", "old"))
    for n in range(401, records + 1):
        version = f"v{1 + n * versions // (records + 1)}"
        payoffs = rng.choice(((1, 0), (0, 1), (0, 0)))
        yield made_up(n, rng.sample(PLAYERS, 2), "finished", payoffs, "main", (version, version))


def filters() -> Iterator[MatchFilter]:
    """Each field is left out, or has a common value, or a rare one."""
    ladders, versions = (None, "main", "small"), (None, "v1", "old")
    for status, ladder in product((None, "playing", "finished", "aborted"), ladders):
        yield MatchFilter(status=status, ladder=ladder)
        outcomes = (None, "loss") if status in (None, "finished") else (None,)
        for outcome, version, opponent, theirs in product(
            outcomes, versions, (None, "bot1", "rare"), versions
        ):
            yield MatchFilter(
                player="ada",
                status=status,
                ladder=ladder,
                outcome=outcome,
                version=version,
                opponent=opponent,
                opponent_version=theirs,
            )
    for ladder, player, version in product(ladders[1:], (None, "ada"), (*versions, "none")):
        yield MatchFilter(ended=True, ladder=ladder, player=player, version=version)


async def cost(store: GameStore, wanted: MatchFilter) -> tuple[float, int]:
    """Microseconds of this process and of Redis, and the page's length."""

    async def redis_seconds() -> float:
        used = await store.connection.call("INFO", "cpu")
        return float(used["used_cpu_sys"] + used["used_cpu_user"])

    redis_before, before = await redis_seconds(), time.process_time()
    page, _ = await lists.find(store, wanted, None, PAGE)
    ours = time.process_time() - before
    return (ours + await redis_seconds() - redis_before) * 1e6, len(page)


async def compare(
    title: str, few: GameStore, many: GameStore, chosen: Iterable[MatchFilter]
) -> float:
    rows = []
    for wanted in chosen:
        for count in ROUNDS:
            rounds = [[await cost(each, wanted) for each in (few, many)] for _ in range(count)]
            (small, small_page), (large, large_page) = map(min, zip(*rounds, strict=True))
            if small_page != large_page or max(large / small, small / large) < ALIKE:
                break
        if small_page == large_page:
            rows.append((large / small, small, large, wanted))
    ratio, small, large, worst = max(rows, key=lambda row: row[0])
    named = " ".join(f"{name}={value}" for name, value in asdict(worst).items() if value)
    print(f"{title}: {len(rows)} filters whose pages are as long in both")
    print(f"  median ratio {median(row[0] for row in rows):.2f}", end=", ")
    print(f"dearest page {max(row[2] for row in rows):,.0f} µs")
    print(f"  worst ratio {ratio:.2f} ({small:,.0f} to {large:,.0f} µs): {named}", flush=True)
    return ratio


async def main(records: int = Settings.keep_ladder_records) -> None:
    with tempfile.TemporaryDirectory() as folder, RedisServer(folder, appendonly="no") as redis:
        async with (
            game_store(redis.url, "few") as few,
            game_store(redis.url, "many") as many,
            game_store(redis.url, "varied") as varied,
        ):
            await put(few, list(history(records // 10, 3)))
            await put(many, list(history(records, 3)))
            await put(varied, list(history(records, 30)))
            worst = await compare("Ten times the records", few, many, filters())
            last = [each for each in filters() if each.opponent_version and not each.version]
            rest = [each for each in filters() if each not in last]
            await compare("And ten times the versions", few, varied, rest)
            await compare("The same, for opponent_version without version", few, varied, last)
    if worst > TARGET:
        sys.exit(f"A page costs over {TARGET} times as much at ten times the records")


if __name__ == "__main__":
    asyncio.run(main(*map(int, sys.argv[1:])))
