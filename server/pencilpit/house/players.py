"""One runner for each house bot of each game, all on one event loop."""

import asyncio
import logging
import math
import os
import signal
import sys
import threading
from contextlib import suppress

import msgspec
import uvloop

from pencilpit.game.discovery import discover
from pencilpit.house.random_bot import RandomThinker
from pencilpit_client.errors import ApiError, PencilpitError
from pencilpit_client.messages import Thinker
from pencilpit_client.pool import Pool, WorkerSpec
from pencilpit_client.runner import Runner
from pencilpit_client.transport import Transport

_IDLE_SECONDS = 120
_RETRY_SECONDS = 5

log = logging.getLogger(__name__)


class _Setup(msgspec.Struct):
    url: str
    tokens: dict[str, str]


def main() -> None:
    if line := sys.stdin.buffer.readline():
        uvloop.run(_play_all(msgspec.json.decode(line, type=_Setup)))


async def _play_all(setup: _Setup) -> None:
    loop, closed = asyncio.get_running_loop(), asyncio.Event()

    def watch() -> None:
        while os.read(sys.stdin.fileno(), 1024):
            pass
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(closed.set)

    threading.Thread(target=watch, daemon=True).start()
    with suppress(NotImplementedError):
        loop.add_signal_handler(signal.SIGTERM, closed.set)
    players = [
        asyncio.create_task(_play(setup.url, setup.tokens[bot], plugin.name, bot))
        for plugin in discover().games.values()
        for bot in plugin.bots
        if bot in setup.tokens
    ]
    await closed.wait()
    for player in players:
        player.cancel()
    await asyncio.gather(*players, return_exceptions=True)


async def _play(url: str, token: str, game: str, bot: str) -> None:
    transport = Transport(url, token, math.inf)
    transport.reached = True  # The server may not be listening yet.
    try:
        while True:
            runner = Runner(transport, game, _thinker(transport, game, bot))
            runner.wants_legal = bot == "house-random"
            runner.on_failing = lambda error: None
            try:
                await runner.run()
            except Exception as error:
                if isinstance(error, ApiError) and error.status == 404:
                    return  # The server has not loaded this game.
                trace = not isinstance(error, PencilpitError)
                log.error("%s in %s starts again after: %s", bot, game, error, exc_info=trace)
                await asyncio.sleep(_RETRY_SECONDS)
    finally:
        await transport.close()


def _thinker(transport: Transport, game: str, bot: str) -> Thinker:
    if bot == "house-random":
        return RandomThinker(transport, game)
    # A process each, started at the first turn, so that a slow bot holds up no other.
    arguments = ("pencilpit.house.strategy", game, bot)
    return Pool(WorkerSpec(arguments, transport.url, transport.token, idle_seconds=_IDLE_SECONDS))
