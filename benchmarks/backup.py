"""How long a backup holds Redis up, for one game with a full store of made-up ladder records.

python -m benchmarks.backup [RECORDS]
"""

import asyncio
import random
import sys
import tempfile
import time
from pathlib import Path

from msgspec.structs import replace
from redis import Redis

from pencilpit.match.log import Log
from pencilpit.service.settings import Settings
from pencilpit.store.embedded.process import EmbeddedRedis
from tests.cli.admin import admin
from tests.store.records import game_store, made_up, put

PLAYERS = [f"player{n}" for n in range(20)]
MOVE_BYTES = 300


async def fill(url: str, records: int) -> None:
    rng = random.Random(0)
    matches = [
        replace(
            made_up(n, rng.sample(PLAYERS, 2), "finished", (1, 0), "main", ("v1", "v2")),
            log=Log(rng.randbytes(MOVE_BYTES)),
        )
        for n in range(records)
    ]
    async with game_store(url) as store:
        await put(store, matches)


def timed(*words: str | Path) -> float:
    began = time.perf_counter()
    admin(*words)
    return time.perf_counter() - began


def main(records: int = Settings.keep_ladder_records) -> None:
    with tempfile.TemporaryDirectory() as name:
        data, file, copy = (Path(name, each) for each in ("data", "backup", "copy"))
        with EmbeddedRedis(data) as embedded, Redis.from_url(embedded.url) as redis:
            asyncio.run(fill(embedded.url, records))
            redis.slowlog_reset()
            backing_up = timed("backup", file, "--data", data)
            pause = max((each["duration"] for each in redis.slowlog_get(128)), default=0) / 1e6
        restoring = timed("restore", file, "--data", copy)
        print(f"{records:,} records in {file.stat().st_size / 1e6:.0f} MB")
        print(f"backup {backing_up:.1f} s, longest pause {pause:.2f} s, restore {restoring:.1f} s")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
