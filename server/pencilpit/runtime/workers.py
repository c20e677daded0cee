"""Runs several workers on one port, each in a process of its own."""

import asyncio
import os
import pickle
import socket
from collections.abc import Callable
from tempfile import TemporaryDirectory

from pencilpit.runtime.children import Child
from pencilpit.runtime.config import ServerConfig, WorkerConfig
from pencilpit.runtime.errors import CannotServe
from pencilpit.service import metrics


async def run_workers(
    config: ServerConfig,
    redis_url: str,
    claimed: socket.socket,
    on_ready: Callable[[], object],
    stop: asyncio.Event,
) -> None:
    loop = asyncio.get_running_loop()
    hearing, telling = socket.socketpair()
    hearing.setblocking(False)
    starting = config.workers
    failed = False

    def on_death(pid: int) -> None:
        nonlocal failed
        metrics.forget_worker(pid, folder)
        if starting:
            failed = True
            stop.set()

    async def announce() -> None:
        nonlocal starting
        with hearing:
            while starting:
                starting -= len(await loop.sock_recv(hearing, starting))
        on_ready()

    files = (claimed.fileno(), telling.fileno())
    given = pickle.dumps(WorkerConfig(config, redis_url, os.getpid(), *files))
    with telling, TemporaryDirectory(prefix="pencilpit-metrics-") as folder:
        environment = os.environ | {metrics.FOLDER_VARIABLE: folder}
        worker = Child("A worker", "pencilpit.runtime.worker", given, files, environment, on_death)
        announcing = asyncio.create_task(announce())
        await asyncio.gather(*(worker.keep_running(stop) for _ in range(config.workers)))
        announcing.cancel()
    if failed:
        raise CannotServe("A worker could not start; the log above says why")
