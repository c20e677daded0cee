"""Standings for 1,000 versions and a million results, and how long moves take meanwhile.

python -m benchmarks.standings

The results are simulated and written straight into a real server's Redis. Opponents are drawn
at random, which is the worst case: it makes the most tallies.
"""

import argparse
import statistics
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import psutil
from msgspec import json
from redis import Redis

from pencilpit.ladder.model import Counts, Entry
from pencilpit.store.embedded.process import EmbeddedRedis
from pencilpit.store.keys import GameKeys
from tests.ladder.simulation import TALLY, Results, pair
from tests.servers import Client, Server

GAME = "tic-tac-toe"
PATH = f"/v1/games/{GAME}"
KEYS = GameKeys("pencilpit", GAME).ladder("main")


def fill(redis: Redis, versions: int, matches: int) -> int:
    rng, results = Random(0), Results()
    truth = [rng.gauss(0, 300) for _ in range(versions)]
    for _ in range(matches // 2):
        a, b = rng.sample(range(versions), 2)
        results.add(a, b, pair(rng, truth[a] - truth[b], draws=0.1))
    entries = [Entry(f"bot{n % 50}", f"v{n}", n, datetime.now(UTC), 8) for n in range(versions)]
    tallies = results.tallies()
    redis.hset(KEYS.entries, mapping={entry.key: json.encode(entry) for entry in entries})
    counts = np.ones(len(Counts._fields), "<f8").tobytes()
    redis.hset(KEYS.counts, mapping={entry.key: counts for entry in entries})
    redis.set(KEYS.tallies, tallies.tobytes())
    redis.hset(KEYS.progress, mapping={"entries": versions, "started": matches, "ended": matches})
    return len(tallies)


def play(players: list[Client], stop: threading.Event, timings: list[tuple[float, float]]) -> None:
    """Play without a pause, noting when every request began and how long it took.

    Those that make and join matches are noted too, so that no stall falls between two moves.
    """

    def post(player: Client, path: str, body: object = None) -> Any:
        began = time.perf_counter()
        reply = player.post(f"{PATH}/{path}", json=body)
        timings.append((began, time.perf_counter() - began))
        return reply.raise_for_status().json()

    while not stop.is_set():
        match = post(players[0], "matches", {"players": [player.name for player in players]})
        path = f"matches/{match['id']}"
        post(players[1], f"{path}/join")
        for square in range(7):  # The seventh completes a diagonal.
            move = {"turn": square // 2, "move": {"type": "mark", "square": square}}
            post(players[square % 2], f"{path}/moves", move)


def refresh(server: Server, redis: Redis) -> tuple[float, float]:
    """Add one result, and return when the request for the new standings began and ended."""
    tally = np.frombuffer(redis.getrange(KEYS.tallies, 0, TALLY.itemsize - 1), TALLY).copy()
    for column in ("wins", "weight_squared", "won", "won_squared"):
        tally[column] += 1
    redis.setrange(KEYS.tallies, 0, tally.tobytes())
    redis.hincrby(KEYS.progress, "started")
    matches = redis.hincrby(KEYS.progress, "ended")
    began = time.perf_counter()
    reply = server.public.get(f"{PATH}/ladders/main/standings", params={"limit": 1000})
    ended = time.perf_counter()
    rows = reply.json()
    is_fresh = sum(row["matches"] for row in rows["items"]) == 2 * matches
    assert is_fresh or rows["next"], "the standings lack the newest result"
    return began, ended


def summary(seconds: list[float]) -> str:
    median, worst = statistics.median(seconds) * 1000, max(seconds) * 1000
    return f"median {median:.1f} ms, worst {worst:.1f} ms, of {len(seconds)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--versions", type=int, default=1000)
    parser.add_argument("--matches", type=int, default=1_000_000)
    args = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        EmbeddedRedis(Path(folder) / "redis") as embedded,
        Redis.from_url(embedded.url) as redis,
        Server(Path(folder) / "server", "--redis-url", embedded.url) as server,
    ):
        tallies = fill(redis, args.versions, args.matches)
        print(f"{args.versions} versions, {args.matches} results, {tallies} tallies")
        began, ended = refresh(server, redis)
        print(f"first refresh, which imports numpy: {(ended - began) * 1000:.0f} ms")
        cpu = psutil.Process(server.process.pid).cpu_times
        before = sum(cpu()[:2])
        refresh(server, redis)
        print(f"the server's CPU for a refresh: {(sum(cpu()[:2]) - before) * 1000:.0f} ms")
        stop, timings, spans = threading.Event(), [], []
        players = [server.player(), server.player()]
        with ThreadPoolExecutor(1) as pool:
            playing = pool.submit(play, players, stop, timings)
            try:
                for _ in range(5):
                    time.sleep(1)
                    spans.append(refresh(server, redis))
            finally:
                stop.set()
            playing.result()
    during, otherwise = [], []
    for at, took in timings:
        overlaps = any(began < at + took and at < ended for began, ended in spans)
        (during if overlaps else otherwise).append(took)
    print(f"refresh, over HTTP:      {summary([ended - began for began, ended in spans])}")
    print(f"a move during a refresh: {summary(during)}")
    print(f"a move otherwise:        {summary(otherwise)}")


if __name__ == "__main__":
    main()
