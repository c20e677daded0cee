"""Prometheus metrics. Several workers keep theirs in one folder, and any of them sums it."""

import asyncio
import os
import time
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import TypeAlias

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    Metric,
    disable_created_metrics,
    generate_latest,
    multiprocess,
)
from prometheus_client.core import GaugeMetricFamily

from pencilpit.match.model import Match
from pencilpit.service.long_poll import LongPolls
from pencilpit.service.request_context import RequestContext
from pencilpit.store import lists
from pencilpit.store.errors import Unavailable
from pencilpit.store.game import GameStore
from pencilpit.store.hosting import work

FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
"""prometheus_client reads it as it is imported."""

HealthCheck: TypeAlias = Callable[[], Awaitable[object]]

_SAMPLE_SECONDS = 1
_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 5)

disable_created_metrics()  # type: ignore[no-untyped-call]
_registry = CollectorRegistry()
_requests = Histogram(
    "pencilpit_request_seconds",
    "Time from a request to the end of its reply.",
    ["operation", "game", "status", "waited"],
    buckets=_BUCKETS,
    registry=_registry,
)
_moves = Counter("pencilpit_moves", "Moves made.", ["game"], registry=_registry)
_endings = Counter(
    "pencilpit_matches_ended", "Matches ended.", ["game", "reason"], registry=_registry
)
_cpu = Counter("pencilpit_cpu_seconds", "CPU time of the workers.", registry=_registry)


def _gauge(name: str, meaning: str) -> Gauge:
    return Gauge(name, meaning, registry=_registry, multiprocess_mode="livesum")


_memory = _gauge("pencilpit_memory_bytes", "Resident memory of the workers.")
_waiting = _gauge("pencilpit_waiting_requests", "Requests that are being held for news.")
_workers = _gauge("pencilpit_workers", "Workers that are running.")

# Looking up labels costs more than counting does.
_requests_of = cache(_requests.labels)
_moves_of = cache(_moves.labels)
_endings_of = cache(_endings.labels)


def answered(request: RequestContext, status: int, seconds: float) -> None:
    waited = "true" if request.waited else "false"
    _requests_of(request.operation, request.game, status, waited).observe(seconds)


def committed(game: str, changes: Iterable[tuple[Match, Match]]) -> None:
    """Each is an unfinished match, and what it has become."""
    moves = 0
    for before, after in changes:
        moves += after.step - before.step
        if after.ending is not None:
            _endings_of(game, after.ending.reason).inc()
    _moves_of(game).inc(moves)


async def sample(long_polls: LongPolls) -> None:
    """Keep this worker's own figures fresh, since it may be another that is asked for them."""
    _workers.set(1)
    counted = 0.0
    while True:
        _waiting.set(sum(map(len, long_polls.places.values())))
        _cpu.inc((used := time.process_time()) - counted)
        counted = used
        with suppress(OSError):
            pages = int(Path("/proc/self/statm").read_bytes().split()[1])
            _memory.set(pages * os.sysconf("SC_PAGE_SIZE"))
        await asyncio.sleep(_SAMPLE_SECONDS)


def forget_worker(pid: int, folder: str) -> None:
    """Drop a dead worker's gauges. What it counted stays counted."""
    multiprocess.mark_process_dead(pid, folder)  # type: ignore[no-untyped-call]


async def exposition(stores: Iterable[GameStore], *needs: HealthCheck) -> bytes:
    """`needs` check what a move needs of Redis besides its game."""
    registry = _registry
    if FOLDER_VARIABLE in os.environ:
        registry = CollectorRegistry()
        multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry) + await _from_redis(list(stores), needs)


async def _from_redis(stores: list[GameStore], needs: Iterable[HealthCheck]) -> bytes:
    reachable = GaugeMetricFamily("pencilpit_redis_up", "Whether Redis takes moves in every game.")
    live = GaugeMetricFamily(
        "pencilpit_live_matches", "Unfinished matches, on all servers.", labels=["game"]
    )
    unleased = GaugeMetricFamily(
        "pencilpit_matches_waiting_for_runners", "Hosted matches with no runner.", labels=["game"]
    )
    checks: list[HealthCheck] = [*needs, *(partial(store.beat, 0) for store in stores)]
    taking, counts = await asyncio.gather(
        asyncio.gather(*map(_passes, checks)), asyncio.gather(*map(_count_matches, stores))
    )
    reachable.add_metric([], all(taking))
    for store, count in zip(stores, counts, strict=True):
        if count is not None:
            live.add_metric([store.plugin.name], count[0])
            unleased.add_metric([store.plugin.name], count[1])
    return generate_latest(_Reading([reachable, live, unleased]))


async def _passes(check: HealthCheck) -> bool:
    """A Redis that is full, a replica, or short of rights still answers a read."""
    try:
        await check()
    except Unavailable:
        return False
    return True


async def _count_matches(store: GameStore) -> tuple[int, int] | None:
    try:
        return await lists.count_live(store), await work.count_waiting(store)
    except Unavailable:
        return None


class _Reading(list[Metric]):
    def collect(self) -> Iterable[Metric]:
        return self
