"""The life of a server: its port, its Redis, its workers and its house bots."""

import asyncio
import logging
import resource
import signal
import socket
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

import msgspec
import uvloop

from pencilpit.game.discovery import discover
from pencilpit.game.plugin import Plugin
from pencilpit.runtime import port
from pencilpit.runtime.children import Child
from pencilpit.runtime.config import ServerConfig
from pencilpit.runtime.errors import CannotServe
from pencilpit.runtime.local_runners import check_hosting, run_runners
from pencilpit.runtime.worker import stop_on_signals, work
from pencilpit.runtime.workers import run_workers
from pencilpit.service.players import Players
from pencilpit.store.connection import Connection
from pencilpit.store.embedded.process import EmbeddedRedis
from pencilpit.store.errors import CannotOpen, Unavailable
from pencilpit.store.opening import connect
from pencilpit.store.players import PlayerStore

logger = logging.getLogger(__name__)

_OPEN_FILES = 1_048_576


def run(config: ServerConfig) -> None:
    config.logging.configure()
    _allow_many_connections()
    # Until the event loop takes the signals over, SIGTERM unwinds as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with (
            suppress(KeyboardInterrupt),
            port.claim(config.host, config.port, config.workers) as claimed,
            _redis(config) as redis_url,
        ):
            check_hosting(config)
            uvloop.run(_serve(config, claimed, redis_url))
    except (CannotOpen, Unavailable) as error:
        raise CannotServe(str(error)) from None


def _allow_many_connections() -> None:
    """Shells often start with room for 1,024 open files, which one player's waiting could fill."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        most = _OPEN_FILES if hard == resource.RLIM_INFINITY else hard
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, most), hard))


@contextmanager
def _redis(config: ServerConfig) -> Iterator[str]:
    if config.redis_url:
        yield config.redis_url
        return
    with EmbeddedRedis(config.data) as redis:
        yield redis.url


async def _serve(config: ServerConfig, claimed: socket.socket, redis_url: str) -> None:
    connection, warnings = await connect(redis_url, config.redis_prefix)
    installed = discover()
    for warning in (*warnings, *installed.failures):
        logger.warning("%s", warning)
    stop = signalled = stop_on_signals()
    url, serving = port.url_of(claimed), asyncio.Event()

    def announce() -> None:
        print(f"pencilpit is serving at {url}", flush=True)
        serving.set()

    house = runners = None
    if config.runners:
        # They stop first, while there is a server to give their matches back to.
        stop = asyncio.Event()
        runners = asyncio.create_task(run_runners(config, url, serving, signalled))
        runners.add_done_callback(lambda _: stop.set())
    try:
        if tokens := await _house_tokens(config, connection, installed.games):
            given = msgspec.json.encode({"url": url, "tokens": tokens}) + b"\n"
            child = Child("The house bots", "pencilpit.house", given, own_log=False)
            house = asyncio.create_task(child.keep_running(stop))
        if config.workers == 1:
            await work(config, connection, installed.games, lambda: claimed, announce, stop)
        else:
            await run_workers(config, redis_url, claimed, announce, stop)
    finally:
        for event in (signalled, stop):
            event.set()
        await connection.close()
        await asyncio.gather(*filter(None, (house, runners)))


async def _house_tokens(
    config: ServerConfig, connection: Connection, games: Mapping[str, Plugin]
) -> dict[str, str]:
    players = Players(PlayerStore(connection, config.redis_prefix), config.settings)
    bots = {bot for plugin in games.values() for bot in plugin.bots if config.house_bots}
    return {bot: await players.house_token(bot) for bot in sorted(bots)}
