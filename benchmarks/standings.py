"""Standings for a great many versions: their time and memory, and what has to wait meanwhile.

python -m benchmarks.standings [--versions 100000] [--game auction]

The results are simulated and written straight into a real server's Redis. Hardly any opponents
meet twice, and each version meets only those entered at about the same time. Both are the worst
case: they make the most sums, and the slowest fit.
"""

import argparse
import statistics
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import psutil
from msgspec import json
from redis import Redis

from pencilpit.ladder.model import Counts, Entry
from pencilpit.store.embedded.process import EmbeddedRedis
from pencilpit.store.keys import GameKeys, LadderKeys
from tests.conftest import OUTSIDE
from tests.ladder.shapes import SHAPES, Field, many_versions
from tests.servers import Client, Server, install_plugins

GAMES = {"nim": "two seats", "auction": "four seats", "tug": "two teams of two"}
PATH = "/v1/games/tic-tac-toe"


def fill(redis: Redis, keys: LadderKeys, args: argparse.Namespace) -> int:
    field = Field(Random(0), SHAPES[GAMES[args.game]], 100).play(2000)
    sums = memoryview(many_versions(field, args.versions, args.matches, args.reach))
    for at in range(0, len(sums), 2**24):
        redis.append(
            keys.lineups if field.totals.lineups() else keys.tallies, sums[at : at + 2**24]
        )
    now = datetime.now(UTC)
    entries = [Entry(f"bot{n % 1000}", f"v{n}", n, now, 8) for n in range(args.versions)]
    redis.hset(keys.entries, mapping={entry.key: json.encode(entry) for entry in entries})
    redis.hset(keys.counts, mapping={each.key: bytes(8 * len(Counts._fields)) for each in entries})
    redis.hset(keys.progress, "entries", args.versions)
    return len(sums)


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


def refresh(client: Client, redis: Redis, game: str, ladder: str) -> tuple[float, float]:
    """Make the standings stale, and return when the request for new ones began and ended."""
    redis.hincrby(GameKeys("pencilpit", game).ladder(ladder).progress, "recounts")
    began = time.perf_counter()
    client.get(f"/v1/games/{game}/ladders/{ladder}/standings", timeout=None).raise_for_status()
    return began, time.perf_counter()


def refresh_on(
    once: Callable[[], tuple[float, float]],
    stop: threading.Event,
    timings: list[tuple[float, float]],
) -> None:
    while not stop.wait(0.1):
        began, ended = once()
        timings.append((began, ended - began))


def peak_mb(pid: int) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def summary(seconds: list[float]) -> str:
    median, worst = statistics.median(seconds) * 1000, max(seconds) * 1000
    return f"median {median:.1f} ms, worst {worst:.1f} ms, of {len(seconds)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--versions", type=int, default=10_000)
    parser.add_argument("--matches", type=int, default=60, help="for each version")
    parser.add_argument(
        "--reach", type=int, default=500, help="how many versions are about at once"
    )
    parser.add_argument("--game", choices=GAMES, default="nim")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, EmbeddedRedis(Path(name) / "redis") as embedded:
        env = install_plugins(Path(name) / "plugins", **{args.game: OUTSIDE / f"{args.game}.py"})
        with (
            Redis.from_url(embedded.url) as redis,
            Server(Path(name) / "server", "--redis-url", embedded.url, env=env) as server,
        ):
            measure(server, redis, args)


def measure(server: Server, redis: Redis, args: argparse.Namespace) -> None:
    players, pid = [server.player(), server.player()], server.process.pid
    players[0].post(f"/v1/games/{args.game}/ladders", json={"name": "small"}).raise_for_status()
    large = partial(refresh, server.public, redis, args.game, "main")
    # With no token it would be the same client, which fair sharing rests after its large reply.
    small = partial(refresh, server.player(), redis, args.game, "small")
    size = fill(redis, GameKeys("pencilpit", args.game).ladder("main"), args)
    print(f"{args.versions} versions, {args.matches} matches each, {size / 2**20:.0f} MB of sums")
    small()  # Imports numpy.
    cpu = psutil.Process(pid).cpu_times
    idle, before = peak_mb(pid), sum(cpu()[:2])
    began, ended = large()
    print(f"a refresh: {ended - began:.2f} s, and {sum(cpu()[:2]) - before:.2f} s of server CPU")
    print(f"the server's peak memory: {peak_mb(pid):.0f} MB, from {idle:.0f}")

    stop, moves, others, spans = threading.Event(), [], [], []
    with ThreadPoolExecutor(2) as pool:
        running = [
            pool.submit(play, players, stop, moves),
            pool.submit(refresh_on, small, stop, others),
        ]
        try:
            for _ in range(2):
                time.sleep(1)
                spans.append(large())
        finally:
            stop.set()
        for each in running:
            each.result()
        for what, timings in (("a move", moves), ("another ladder's refresh", others)):
            during, otherwise = [], []
            for at, took in timings:
                overlaps = any(began < at + took and at < ended for began, ended in spans)
                (during if overlaps else otherwise).append(took)
            print(f"{what} meanwhile: {summary(during)}; otherwise: {summary(otherwise)}")
        print(f"peak memory, with the last standings kept meanwhile: {peak_mb(pid):.0f} MB")

        interrupted = pool.submit(large)
        time.sleep((ended - began) / 2)
        began = time.perf_counter()
        status = server.stop()
        print(f"SIGTERM during a fit: status {status} after {time.perf_counter() - began:.2f} s")
        print(f"its request: {str(interrupted.exception() or 'answered').splitlines()[0]}")


if __name__ == "__main__":
    main()
