"""How long a backup holds Redis up, for one game with a full store of made-up ladder records.

python -m benchmarks.backup [RECORDS]
"""

import random
import sys
import tempfile
import time
from pathlib import Path

from redis import Redis

from pencilpit.service.settings import Settings
from pencilpit.store.embedded.process import EmbeddedRedis
from pencilpit.store.keys import FORMAT, GameKeys, format_key
from tests.cli.admin import admin

RECORD_BYTES = 400
PLAYERS = 20


def fill(redis: Redis, records: int) -> None:
    keys, rng = GameKeys("pencilpit", "game"), random.Random(0)
    redis.set(format_key("pencilpit"), FORMAT)
    for start in range(0, records, 1000):
        ids = [f"{n:018x}" for n in range(start, min(records, start + 1000))]
        redis.mset({keys.match(each): rng.randbytes(RECORD_BYTES) for each in ids})
        redis.zadd(keys.ended_ladder, {f"{each}|f|main": 0 for each in ids})
        for player in rng.sample(range(PLAYERS), 2):
            labels = {f"{each}|f|main|w|v1|opponent|v1": 0 for each in ids}
            redis.zadd(keys.ended_of(f"player{player}"), labels)


def timed(*words: str | Path) -> float:
    began = time.perf_counter()
    admin(*words)
    return time.perf_counter() - began


def main(records: int = Settings.keep_ladder_records) -> None:
    with tempfile.TemporaryDirectory() as name:
        data, file, copy = (Path(name, each) for each in ("data", "backup", "copy"))
        with EmbeddedRedis(data) as embedded, Redis.from_url(embedded.url) as redis:
            fill(redis, records)
            redis.slowlog_reset()
            backing_up = timed("backup", file, "--data", data)
            pause = max((each["duration"] for each in redis.slowlog_get(128)), default=0) / 1e6
        restoring = timed("restore", file, "--data", copy)
        print(f"{records:,} records in {file.stat().st_size / 1e6:.0f} MB")
        print(f"backup {backing_up:.1f} s, longest pause {pause:.2f} s, restore {restoring:.1f} s")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
