"""A server loads what its games' rules need before its first request, whatever they do then."""

import asyncio
import re
import threading
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from pencilpit.game.plugin import Plugin
from pencilpit.runtime.warm_up import warmed_up
from tests.api.play import refused
from tests.outside.nim import Nim
from tests.servers import PATIENCE, install_plugins


def test_rules_are_warm_at_the_start_though_other_plugins_fail_or_loop(start_server, tmp_path):
    plugin = Path(__file__).with_name("slow_to_load.py")
    env = install_plugins(tmp_path / "plugins", slow_to_load=plugin)
    server = start_server("--max-rule-ms", 100, env=env)
    ada = server.player()
    body = {"players": [ada.name, None], "options": {"tell": True}}
    loaded = refused(ada.post("/v1/games/lazy/matches", json=body), 422, "invalid_setup")
    assert "board ending forfeit is_secret legal play reveal start view why_not_setup" in loaded
    assert server.public.get("/").status_code == 200
    assert server.log.count("The endless plugin was stopped") == 1
    hung = re.findall(r"The (\w+) plugin hung or crashed while warming up", server.log)
    assert hung == ["crashing", "endless", "frozen"]
    assert "The failing plugin's page has no sample: SystemExit: no tables" in server.log
    assert "Failed to" not in server.log


@pytest.mark.parametrize(
    ("is_built_in", "order"), [(True, ["serving", "played"]), (False, ["played", "serving"])]
)
def test_only_an_outside_game_delays_the_start_and_slow_loading_is_no_warning(
    is_built_in, order, caplog
):
    events = []

    class Noted(Nim, frozen=True):
        """It is slow to load."""

        def start(self, seats, rng):
            events.append("played")
            time.sleep(0.3)
            return super().start(seats, rng)

    async def serve():
        is_serving, prepared = asyncio.Event(), threading.Event()
        site = SimpleNamespace(preparations=lambda: [prepared.set])
        async with warmed_up([Plugin(Noted, is_built_in=is_built_in)], site, 60, is_serving):
            await asyncio.sleep(0.05)
            events.append("serving")
            is_serving.set()
            assert await asyncio.to_thread(prepared.wait, PATIENCE)

    asyncio.run(serve())
    assert events == order
    assert not caplog.records
