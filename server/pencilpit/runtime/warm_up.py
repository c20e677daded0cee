"""Doing, as a worker starts, what its first requests would otherwise wait for.

A plugin declares nothing: each game plays a short match, which loads what its rules load lazily.
An outside plugin does so before the worker listens, and in a forked process first, since a rule
that hangs in C or crashes would otherwise end every start. The built-in games are safe, so they
take their turns between requests, and add nothing to the start. Then a thread makes the server's
own templates and the games' schemas.
"""

import asyncio
import logging
import os
import select
import signal
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager
from functools import partial
from random import Random
from typing import NoReturn

from msgspec.json import decode

from pencilpit.game.encoding import encode_sorted
from pencilpit.game.interface import Turn
from pencilpit.game.plugin import Plugin
from pencilpit.game.schemas import standalone_schemas
from pencilpit.match import position as calls
from pencilpit.match.guard import GameError, rule_time_limit, stopped_calls
from pencilpit.web.sample import forgo_sample, sample
from pencilpit.web.site import Site

logger = logging.getLogger(__name__)

_LIMITS_TO_LOAD = 3
"""A call that loads something may take this many times as long as a call in a match."""
_SPARE_SECONDS = 4
"""What a game's whole trial gets beyond two such calls, before its process is killed."""
_PAUSE_SECONDS = 0.005
"""Between two games. A request takes several turns of the loop, and should wait for one at most."""


@asynccontextmanager
async def warmed_up(
    plugins: Sequence[Plugin], site: Site, rule_seconds: float, is_serving: asyncio.Event
) -> AsyncIterator[None]:
    seconds = _LIMITS_TO_LOAD * rule_seconds
    others = [plugin for plugin in plugins if not plugin.is_built_in]
    for plugin, is_safe in _tried_in_a_fork(others, seconds):
        if is_safe:
            with rule_time_limit(seconds, may_be_slow=True):
                _warm_up(plugin)
        else:
            logger.warning("The %s plugin hung or crashed while warming up", plugin.name)
            forgo_sample(plugin)
    preparing = asyncio.create_task(_prepare(plugins, site, seconds, is_serving))
    try:
        yield
    finally:
        preparing.cancel()


def _tried_in_a_fork(plugins: Sequence[Plugin], seconds: float) -> Iterator[tuple[Plugin, bool]]:
    """Each with whether it came through. The fork goes on to the next while the caller works."""
    untried = list(plugins)
    while untried:
        reading, writing = os.pipe()
        if (pid := os.fork()) == 0:
            _try_each(untried, seconds, writing)
        os.close(writing)
        with os.fdopen(reading, "rb", buffering=0) as reports:
            is_safe = True
            while untried and is_safe:
                in_time, _, _ = select.select([reports], [], [], 2 * seconds + _SPARE_SECONDS)
                is_safe = bool(in_time and reports.read(1))
                yield untried.pop(0), is_safe
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)


def _try_each(plugins: Sequence[Plugin], seconds: float, reports: int) -> NoReturn:
    """Write a byte for each plugin, and exit at the first that has to be stopped."""
    try:
        signal.set_wakeup_fd(-1)  # It leads to the worker's event loop.
        logging.disable(logging.WARNING)  # The worker will give these itself.
        for plugin in plugins:
            # Fatal, so that a stuck fork ends even if the worker has been killed.
            signal.setitimer(signal.ITIMER_VIRTUAL, 2 * seconds + _SPARE_SECONDS)
            with rule_time_limit(seconds, may_be_slow=True):
                _warm_up(plugin)
                if stopped_calls():
                    break
            os.write(reports, b".")
    finally:
        os._exit(0)


def _warm_up(plugin: Plugin) -> None:
    """The sample match, and then once each what a server calls and that match did not."""
    played = sample(plugin)
    if (position := played.position) is None:
        return
    try:
        calls.why_not_setup(plugin.default, position.seats)
        position.view(None)
        position.revealed()
        for move in played.moves:
            calls.is_secret(plugin, encode_sorted(plugin.default), encode_sorted(move), match_id="")
        if isinstance(position.status, Turn):
            position.forfeit(seat := position.status.seats[0], bytes(16))
            if plugin.defines("name_move"):
                for move in decode(position.legal_sample(seat, 1, Random(0))[1]):
                    position.name_move(plugin, seat, encode_sorted(move))
        for name in calls.file_names(plugin):
            calls.read_file(plugin, name)
    except GameError as error:
        logger.warning("The %s plugin failed while warming up: %s", plugin.name, error)


async def _prepare(
    plugins: Sequence[Plugin], site: Site, seconds: float, is_serving: asyncio.Event
) -> None:
    await is_serving.wait()
    for plugin in plugins:
        if plugin.is_built_in:
            await asyncio.sleep(_PAUSE_SECONDS)
            with rule_time_limit(seconds, may_be_slow=True):
                _warm_up(plugin)
    jobs = site.preparations()
    jobs += (partial(standalone_schemas, plugin) for plugin in plugins)
    for job in jobs:
        try:
            await asyncio.to_thread(job)
        except Exception:
            logger.exception("Failed to prepare a page or a document")
