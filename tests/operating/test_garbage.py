import asyncio
import gc
import math
import weakref

import pytest

from pencilpit.runtime import garbage


class Cycle:
    def __init__(self, ballast=0):
        self.own, self.ballast = self, [[] for _ in range(ballast)]


@pytest.mark.parametrize("steps_alive", [0, 5])
def test_a_cycle_is_collected_whether_it_died_young_or_old(monkeypatch, steps_alive):
    monkeypatch.setattr(garbage, "_STEP_SECONDS", 0)
    monkeypatch.setattr(garbage, "_COSTLY_SECONDS", math.inf)

    async def steps_to_collect():
        with garbage.collecting_in_steps():
            cycle = Cycle(ballast=20_000)
            for _ in range(steps_alive):
                await asyncio.sleep(0)
            is_alive = weakref.ref(cycle)
            del cycle
            for step in range(200):
                if not is_alive():
                    return step
                await asyncio.sleep(0)
        return None

    try:
        steps = asyncio.run(steps_to_collect())
    finally:
        gc.unfreeze()
    assert steps in (range(3, 200) if steps_alive else range(3))
    assert gc.isenabled()


def test_a_cycle_that_was_set_aside_under_load_is_collected_once_memory_has_grown(monkeypatch):
    monkeypatch.setattr(garbage, "_STEP_SECONDS", 0)
    monkeypatch.setattr(garbage, "_COSTLY_SECONDS", -1)
    monkeypatch.setattr(garbage, "_LEAST_GROWTH_BLOCKS", 50_000)

    async def outlives(cycle):
        for _ in range(100):
            await asyncio.sleep(0)
        return cycle() is not None

    async def run():
        with garbage.collecting_in_steps():
            for _ in range(4):
                await asyncio.sleep(0)
            small = weakref.ref(Cycle())
            assert await outlives(small)
            assert not await outlives(weakref.ref(Cycle(ballast=60_000)))
            assert small() is None

    try:
        asyncio.run(run())
    finally:
        gc.unfreeze()
