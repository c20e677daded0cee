"""The work that nobody asks for: keeping the clock, enforcing deadlines and trimming."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from time import monotonic

from pencilpit.match.refusal import Refusal
from pencilpit.service.ladders.closing import LadderCloser
from pencilpit.service.referee import Referee, look
from pencilpit.service.settings import Settings
from pencilpit.store import lists
from pencilpit.store.errors import Unavailable
from pencilpit.store.game import ACTIVITY, SOONER_DEADLINE, GameStore
from pencilpit.store.ladders import losses

logger = logging.getLogger(__name__)

_BEAT_SECONDS = 0.2
"""Well inside the silence that lua/uptime.lua takes for a stall."""
_IDLE_SECONDS = 1.0
_TRIM_SECONDS = 2.0
_RETRY_SECONDS = 0.25
_MOST_DUE = 256


async def forever(
    what: str, work: Callable[[], Awaitable[None]], wanted: Callable[[], bool] = lambda: True
) -> None:
    """Run `work` again and again while `wanted`, whatever it raises. It does its own waiting."""
    while wanted():
        try:
            await work()
        except Unavailable:
            await asyncio.sleep(_RETRY_SECONDS)
        except Exception:
            logger.exception("Unexpected failure in %s", what)
            await asyncio.sleep(_IDLE_SECONDS)


async def sweep(store: GameStore, referee: Referee) -> None:
    """Beat once, end what is overdue, and sleep until the next beat or deadline."""
    with store.topics.watch(SOONER_DEADLINE) as watch, store.topics.watch(ACTIVITY) as activity:
        beat = await store.beat(_MOST_DUE)
        left = await _end_overdue(store, referee, beat.due)
        # Matches that are another server's to end must not hide ours, nor keep us spinning.
        while left:
            beat = await store.beat(len(left) + _MOST_DUE)
            if not (others := [each for each in beat.due if each not in left]):
                await asyncio.sleep(_BEAT_SECONDS)
                return
            left |= await _end_overdue(store, referee, others)
        if beat.first_deadline is None:
            # From its first match on, wherever that is made, the clock waits for our beats.
            await activity.sleep(_IDLE_SECONDS)
        else:
            until_deadline = store.uptime.seconds_until(beat.first_deadline)
            # All games beat at the same moments, so that they share one write to the disk.
            until_beat = _BEAT_SECONDS - monotonic() % _BEAT_SECONDS
            await watch.sleep(max(0.002, min(until_beat, until_deadline)))


async def _end_overdue(store: GameStore, referee: Referee, due: list[str]) -> set[str]:
    """Returns those that this server may not end."""
    left = set()
    outcomes = await referee.apply_all([(match_id, look) for match_id in due]) if due else ()
    for match_id, outcome in zip(due, outcomes, strict=True):
        if isinstance(outcome, Refusal) and outcome.code == "not_found":
            logger.error("Redis has lost match %s of %s", match_id, store.plugin.name)
            await store.drop_deadline(match_id)
        elif isinstance(outcome, Refusal):
            left.add(match_id)
    return left


async def trim(store: GameStore, closer: LadderCloser, settings: Settings) -> None:
    """Drop the cached ended matches and the records beyond each cap, tidy ladders, and rest."""
    store.cache.forget_ended()
    await lists.trim(store, settings.keep_casual_records, settings.keep_ladder_records)
    await losses.release(store, settings.keep_losses)
    await closer.tidy()
    await asyncio.sleep(_TRIM_SECONDS)
