"""Doing, as a worker starts, what its first requests would otherwise wait for.

A plugin declares nothing: each game plays a short match, which loads what its rules load lazily.
That comes before the worker listens, as only the main thread can stop a rule that loops. The
server's own documents and templates cannot loop, so a thread makes them while it serves.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import asynccontextmanager
from functools import partial

from pencilpit.api.openapi.document import encoded
from pencilpit.game.encoding import encode_sorted
from pencilpit.game.interface import Turn
from pencilpit.game.plugin import Plugin
from pencilpit.game.schemas import standalone_schemas
from pencilpit.match import position as calls
from pencilpit.match.guard import GameError, rule_time_limit
from pencilpit.web.sample import sample
from pencilpit.web.site import Site

logger = logging.getLogger(__name__)

_LIMITS_TO_LOAD = 3
"""A call that loads something may take this many times as long as a call in a match."""


@asynccontextmanager
async def warmed_up(
    plugins: Sequence[Plugin], site: Site, rule_seconds: float
) -> AsyncIterator[None]:
    for plugin in plugins:
        with rule_time_limit(_LIMITS_TO_LOAD * rule_seconds):
            _warm_up(plugin)
    documents = [partial(encoded, tuple(plugins)), *(partial(encoded, (p,)) for p in plugins)]
    schemas = [partial(standalone_schemas, plugin) for plugin in plugins]
    preparing = asyncio.create_task(_prepare([*schemas, *site.preparations(), *documents]))
    try:
        yield
    finally:
        preparing.cancel()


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
            position.forfeit(position.status.seats[0])
        for name in calls.file_names(plugin):
            calls.read_file(plugin, name)
    except GameError as error:
        logger.warning("The %s plugin failed while warming up: %s", plugin.name, error)


async def _prepare(jobs: Iterable[Callable[[], object]]) -> None:
    for job in jobs:
        try:
            await asyncio.to_thread(job)
        except Exception:
            logger.exception("Failed to prepare a page or a document")
