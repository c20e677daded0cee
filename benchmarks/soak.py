"""A long ladder run. It fails unless the server's memory is flat and Redis grows only by records.

python -m benchmarks.soak [--minutes 15]
"""

import argparse
import asyncio
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import psutil
from redis import Redis

from benchmarks import soak_load
from benchmarks.soak_load import LADDER, OPTIONS
from pencilpit.store.embedded.process import EmbeddedRedis
from tests.api.ladders.bots import Ladder, ok
from tests.servers import Server

WARM_MATCHES = 2500
"""In each game: enough for the server's caches to be nearly full. Measuring starts there."""
MEASURED_MATCHES = 5000
"""After the warm-up. A slow machine runs overtime to play them."""
MOST_PROCESS_GROWTH = 2_000_000
MOST_STATE_GROWTH = 100_000
MOST_UNEXPLAINED = 0.15
"""Of the records' size. A key's own size leaves out its share of Redis's tables."""
MOST_NEWS = 5120
MOST_FINGERPRINTS = 17_000
"""For two entries, after a million distinct games."""

_MOST_OVERTIME = 3
_SAMPLE_SECONDS = 5
_EDGE = 6
"""Growth is from the median of this many first samples to that of as many last ones."""
_RECORDS = ("match", "ended", "ended-of", "index", "index-of")

Finding = tuple[str, bool]


@dataclass
class Census:
    """What Redis holds, in bytes unless it is a count."""

    ended: int
    records: int
    news: int
    state: Counter[str]
    """All other keys, by kind."""
    total: int
    longest_news: int
    fingerprints: int = 0
    most_fingerprints: int = 0


def take_census(redis: Redis, ended: int) -> Census:
    memory = redis.info("memory")
    keys = list({*redis.scan_iter(count=1000)})
    sizes = redis.pipeline(transaction=False)
    for key in keys:
        sizes.memory_usage(key, samples=0)
    kinds = Counter()
    for key, size in zip(keys, sizes.execute(), strict=True):
        words = key.decode().rpartition("}:")[2].split(":")
        kinds[f"ladder {words[2]}" if words[0] == "ladder" else words[0]] += size or 0
    return Census(
        ended,
        records=sum(kinds.pop(kind, 0) for kind in _RECORDS),
        news=kinds.pop("news", 0),
        fingerprints=kinds.pop("ladder games", 0),
        most_fingerprints=max(redis.scard(key) for key in keys if b":games:" in key),
        state=kinds,
        total=memory["used_memory"] - memory["mem_clients_normal"] - memory["mem_aof_buffer"],
        longest_news=max(redis.llen(key) for key in keys if b":news:" in key),
    )


def judge(memory: dict[str, list[int]], first: Census, last: Census) -> Iterator[Finding]:
    """Each finding, and whether it is as it should be. `memory` holds each process's samples."""
    matches = last.ended - first.ended
    yield f"{matches:,} matches after the warm-up, {last.ended:,} in all", True
    for name, samples in memory.items():
        before, after = median(samples[:_EDGE]), median(samples[-_EDGE:])
        flat = after - before <= MOST_PROCESS_GROWTH
        yield f"{name}: {before / 1e6:.1f} MB, then {after / 1e6:.1f} MB", flat
    records, news = last.records - first.records, last.news - first.news
    state = last.state.total() - first.state.total()
    fingerprints = last.fingerprints - first.fingerprints
    unexplained = last.total - first.total - records - news - fingerprints - state
    yield f"records: {records / 1e6:+.2f} MB, {records / matches:.0f} bytes each", True
    yield (
        f"news: {news / 1e6:+.2f} MB, at most {last.longest_news:,} items for a player",
        last.longest_news <= MOST_NEWS,
    )
    grown = ", ".join(kind for kind, _ in (last.state - first.state).most_common(3))
    yield (
        f"fingerprints: {fingerprints / 1e6:+.2f} MB, at most {last.most_fingerprints:,} a tally",
        last.most_fingerprints <= MOST_FINGERPRINTS,
    )
    yield f"other keys: {state / 1e6:+.3f} MB ({grown})", state <= MOST_STATE_GROWTH
    yield (
        f"Redis beyond keys: {unexplained / 1e6:+.2f} MB",
        unexplained <= MOST_UNEXPLAINED * records,
    )


async def observe(server: Server, redis: Redis, seconds: float) -> list[Finding]:
    ladders = [Ladder(server.public, LADDER, f"/v1/games/{game}") for game in OPTIONS]
    parent = psutil.Process(server.process.pid)
    (house,) = parent.children()
    processes = {"server": parent, "house bots": house}
    memory = {name: [] for name in processes}
    began, first, lines = time.monotonic(), None, 0
    while (elapsed := time.monotonic() - began) < _MOST_OVERTIME * seconds:
        await asyncio.sleep(_SAMPLE_SECONDS)
        ended = [ladder.get()["ended"] for ladder in ladders]
        if first is None and min(ended) >= WARM_MATCHES:
            first = take_census(redis, sum(ended))
        now = {name: _own_memory(process) for name, process in processes.items()}
        for name in now if first else ():
            memory[name].append(now[name])
        if elapsed >= 60 * lines:
            sizes = "".join(f"  {name} {size / 1e6:.1f} MB" for name, size in now.items())
            print(f"{lines:3} min  {sum(ended):7,} matches{sizes}", flush=True)
            lines += 1
        enough = first and sum(ended) - first.ended >= MEASURED_MATCHES
        if enough and elapsed >= seconds:
            return list(judge(memory, first, take_census(redis, sum(ended))))
    return [(f"only {sum(ended):,} matches, which is too few to judge; give it longer", False)]


def _own_memory(process: psutil.Process) -> int:
    """Resident, less the libraries' pages, which come and go with the rest of the machine."""
    memory = process.memory_info()
    return memory.rss - getattr(memory, "shared", 0)


async def soak(server: Server, redis: Redis, seconds: float) -> list[Finding]:
    players = [server.player("bot") for _ in range(soak_load.BOTS)]
    names = ["house-random", *(player.name for player in players)]
    for game, options in OPTIONS.items():
        clock = {"move_ms": 10_000, "bank_ms": 0}
        body = {"name": LADDER, "options": options, "players": names, "clock": clock}
        ok(players[0].post(f"/v1/games/{game}/ladders", json=body), 201)
    async with asyncio.TaskGroup() as tasks:
        load = tasks.create_task(soak_load.run(server.url, players))
        findings = await observe(server, redis, seconds)
        load.cancel()
    return [*findings, ("no failure in the server's log", "Traceback" not in server.log)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--minutes", type=float, default=15)
    seconds = parser.parse_args().minutes * 60
    with (
        tempfile.TemporaryDirectory() as folder,
        EmbeddedRedis(Path(folder) / "redis") as embedded,
        Redis.from_url(embedded.url) as redis,
        Server(Path(folder) / "server", "--redis-url", embedded.url, house=True) as server,
    ):
        findings = asyncio.run(soak(server, redis, seconds))
    for finding, holds in findings:
        print("ok    " if holds else "FAILED", finding)
    sys.exit(not all(holds for _, holds in findings))


if __name__ == "__main__":
    main()
