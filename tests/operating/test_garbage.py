import asyncio
import gc
import weakref

import pytest

from pencilpit.runtime import garbage


class Cycle:
    def __init__(self, ballast=0):
        self.own, self.ballast = self, [[] for _ in range(ballast)]


@pytest.mark.parametrize("steps_alive", [0, 5])
def test_a_cycle_is_collected_whether_it_died_young_or_old(monkeypatch, steps_alive):
    monkeypatch.setattr(garbage, "_SOONEST_SECONDS", 0)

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
