"""On an idle server, the time from a move's request to the waiting opponent's reply."""

import time
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

from redis import Redis

from benchmarks.speed import servers
from benchmarks.speed.figures import Figure, Findings, at_most
from benchmarks.speed.plans import plans
from benchmarks.speed.wire import Table, Wire
from pencilpit.store.embedded.process import EmbeddedRedis

_GAME = "/v1/games/bulls-and-cows"
_REST_SECONDS = 0.002
"""Before each timing, so that the opponent is waiting and every process has gone to sleep."""


def handover(findings: Findings, rounds: int, seconds: float) -> None:
    moves, bare, writes = [], [], []
    with (
        servers.pencilpit() as server,
        servers.scratch() as folder,
        EmbeddedRedis(folder) as embedded,
        Redis.from_url(embedded.url, single_connection_client=True) as redis,
    ):
        table = Table(server.url, _GAME, "idle")
        # It passes through all of the server, and is answered from memory.
        request = partial(Wire(server.url).call, "GET", "/v1/games?limit=1")
        write = partial(redis.set, "key", b"x" * 200)
        for _ in range(rounds):
            played = [ms for plan in plans(round(seconds * 10)) for ms in _play(table, plan)]
            moves.append(median(played))
            bare.append(median(_timed(request) for _ in played))
            writes.append(median(_timed(write) for _ in played))
    findings.details |= {
        "move to the waiting opponent's reply, ms": Figure.of(moves),
        "bare request, ms": Figure.of(bare),
        "synced Redis write, ms": Figure.of(writes),
    }
    ratio = Figure.ratio(moves, [a + b for a, b in zip(bare, writes, strict=True)])
    findings.targets.append(at_most("Handover / a bare request plus a synced write", ratio, 3))


def _play(table: Table, plan: dict[str, Any]) -> list[float]:
    seats, match = table.seats, table.start_match()
    path = f"{_GAME}/matches/{match}"

    def send(seat: int, turn: int) -> None:
        body = {"turn": turn, "move": plan["moves"][seat][turn]}
        seats[seat].send("POST", f"{path}/moves?wait=60", body)

    def hand_over(seat: int, turn: int) -> None:
        send(seat, turn)
        seats[1 - seat].receive()

    send(0, 0)
    steps = range(1, 2 * len(plan["moves"][0]))
    timings = [_timed(partial(hand_over, step % 2, step // 2)) for step in steps]
    if seats[1].receive()["status"] != "finished":
        raise RuntimeError(f"match {match} did not end as planned")
    return timings


def _timed(work: Callable[[], object]) -> float:
    time.sleep(_REST_SECONDS)
    began = time.perf_counter()
    work()
    return (time.perf_counter() - began) * 1000
