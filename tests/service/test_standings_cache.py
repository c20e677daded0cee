import asyncio
from threading import Event
from types import SimpleNamespace

import pytest

from pencilpit.game.plugin import Plugin
from pencilpit.ladder.model import MAIN_CLOCK, Ladder, Progress
from pencilpit.service.ladders import standings_cache
from pencilpit.store.errors import Unavailable
from tests.ladder.contests import Race

SLOW, QUICK = (Ladder(name, None, b"{}", MAIN_CLOCK, None) for name in ("slow", "quick"))


@pytest.fixture
def rig(monkeypatch):
    """A cache whose standings only name what was fitted. Those of SLOW wait to be released."""
    fits, released = [], Event()

    async def read_sums(store, ladder):
        return ladder

    def fit(ladder, terms):
        fits.append(ladder)
        if ladder == SLOW.name:
            released.wait()
        return (ladder,), 0

    monkeypatch.setattr(standings_cache, "read_sums", read_sums)
    monkeypatch.setattr(standings_cache, "_fit", fit)
    store = SimpleNamespace(plugin=Plugin(Race), connection=SimpleNamespace(on_new_history=[]))
    yield standings_cache.StandingsCache(store), fits, released
    released.set()


def test_a_fit_is_shared_outlives_its_first_reader_and_delays_no_other_ladder(rig):
    cache, fits, released = rig

    async def read():
        first, second = (asyncio.create_task(cache.current(SLOW, Progress())) for _ in range(2))
        assert await cache.current(QUICK, Progress()) == ("quick",)
        first.cancel()
        released.set()
        assert await second == ("slow",)

    asyncio.run(asyncio.wait_for(read(), 30))
    assert sorted(fits) == ["quick", "slow"]


def test_a_stopping_server_waits_for_no_fit(rig):
    cache, _, _ = rig

    async def read():
        waiting = asyncio.create_task(cache.current(SLOW, Progress()))
        await cache.current(QUICK, Progress())
        cache.close()
        await waiting

    with pytest.raises(Unavailable):
        asyncio.run(asyncio.wait_for(read(), 30))


def test_standings_are_fitted_again_only_for_new_results_or_a_recount(rig):
    cache, fits, _ = rig

    async def read():
        for progress in (Progress(), Progress(), Progress(recounts=1)):
            await cache.current(QUICK, progress)
        assert len(fits) == 2
        await cache.current(QUICK, Progress(recounts=1, ended=1))
        assert len(fits) == 3

    asyncio.run(read())


def test_costly_standings_may_lag_behind_play_but_not_behind_a_ruling(rig, monkeypatch):
    cache, _, _ = rig
    numbers = iter(range(9))
    monkeypatch.setattr(standings_cache, "_fit", lambda ladder, terms: (next(numbers), 60))

    async def read():
        assert await cache.current(QUICK, Progress(started=4)) == 0
        assert await cache.current(QUICK, Progress(started=4, ended=1)) == 0
        assert await cache.current(QUICK, Progress(started=4, ended=1, recounts=1, rulings=1)) == 1

    asyncio.run(read())
