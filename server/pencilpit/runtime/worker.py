"""A worker answers requests. A server is its own worker, or runs this module several times."""

import asyncio
import logging
import os
import pickle
import shutil
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NoReturn

import uvloop

from pencilpit.game.discovery import discover
from pencilpit.game.plugin import Plugin
from pencilpit.match.guard import rule_time_limit
from pencilpit.match.time_limits import Place
from pencilpit.runtime import port, stuck_rules
from pencilpit.runtime.config import ServerConfig, WorkerConfig
from pencilpit.runtime.garbage import collecting_in_steps
from pencilpit.service import metrics
from pencilpit.service.aborting import abort_without_rules
from pencilpit.service.service import Service
from pencilpit.store.connection import Connection
from pencilpit.store.errors import CannotOpen
from pencilpit.store.opening import connect, reach

logger = logging.getLogger("pencilpit.runtime.worker")

_ORPHAN_SECONDS = 2
_SWITCH_SECONDS = 0.0002
"""While a thread fits standings, the loop waits this long for each callback. Python's is 5 ms."""


async def work(
    config: ServerConfig,
    connection: Connection,
    games: Mapping[str, Plugin],
    listener: Callable[[], socket.socket],
    on_ready: Callable[[], object],
    stop: asyncio.Event,
) -> None:
    # Imported here, to spare the parent of several workers the time and the memory.
    from pencilpit.api.app import create_app
    from pencilpit.api.http.serving import serve_http
    from pencilpit.runtime.warm_up import warmed_up
    from pencilpit.web.site import Site

    service = Service(
        connection, config.redis_prefix, games, config.settings, house_bots=config.house_bots
    )
    site = Site(service)
    app = create_app(service, site.routes(), site.missing)
    sys.setswitchinterval(_SWITCH_SECONDS)
    stopping = asyncio.ensure_future(stop.wait())
    stopping.add_done_callback(lambda _: service.stop())
    rule_seconds = config.settings.max_rule_ms / 1000
    port_number, is_serving = config.port, asyncio.Event()

    async def abort(place: Place) -> None:
        own, _ = await reach(connection.url)
        plugins = [games[place.game]]
        await abort_without_rules(own, config.redis_prefix, plugins, place.match, "game_error")

    def start_afresh() -> NoReturn:
        if config.workers > 1:
            os._exit(1)  # The parent starts another.
        stuck_rules.restart_server(port_number)

    def ready() -> None:
        on_ready()
        is_serving.set()

    with (
        stuck_rules.Restart(abort, start_afresh) as restart,
        rule_time_limit(rule_seconds, last_resort=restart),
    ):
        async with (
            warmed_up(list(games.values()), site, rule_seconds, is_serving),
            service.running(),
        ):
            listening = listener()
            port_number = listening.getsockname()[1]
            with collecting_in_steps():
                await serve_http(app, listening, ready, stop)


def stop_on_signals() -> asyncio.Event:
    stop = asyncio.Event()
    for each in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(each, stop.set)
    return stop


async def _work_as_child(given: WorkerConfig) -> None:
    connection, _ = await connect(given.redis_url, given.config.redis_prefix)
    claimed = socket.socket(fileno=given.port_file)

    def report() -> None:
        # Only the first workers are waited for; later, nobody is listening.
        with suppress(BrokenPipeError):
            os.write(given.ready_file, b".")

    try:
        games, stop = discover().games, stop_on_signals()
        await work(given.config, connection, games, lambda: port.share(claimed), report, stop)
    finally:
        await connection.close()


def _follow_parent() -> None:
    """In a thread, so that it also ends a worker whose event loop a plugin has blocked."""
    while os.read(0, 1):
        pass
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(_ORPHAN_SECONDS)
    os._exit(1)


def _main() -> None:
    given: WorkerConfig = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_follow_parent, daemon=True).start()
    given.config.logging.configure()
    try:
        uvloop.run(_work_as_child(given))
    except CannotOpen as error:
        logger.error("%s", error)
        sys.exit(1)
    finally:
        if os.getppid() != given.parent:
            shutil.rmtree(os.environ[metrics.FOLDER_VARIABLE], ignore_errors=True)


if __name__ == "__main__":
    _main()
