"""Real worker processes, given turns by the test."""

import asyncio
import json
import textwrap
import time
from contextlib import asynccontextmanager

import pytest
from msgspec import Raw

from pencilpit_client.messages import TurnRequest
from pencilpit_client.pool import MOST_OVERLAPPING, Pool, WorkerSpec
from tests.servers import PATIENCE


def turn(match, seconds):
    shown = dict.fromkeys(("view", "legal_moves", "legal_count", "result"))
    shown |= {"id": match, "game": "nim", "status": "playing", "options": {}, "to_move": [0]}
    shown |= {"players": ["a", "b"], "joined": [True, True], "step": 0, "seat": 0, "turn": 0}
    ms = int(seconds * 1000)
    shown["clock"] = {"move_ms": ms, "bank_ms": 0, "left_ms": [ms, ms]}
    now = time.monotonic()
    return TurnRequest(match, now, now + seconds, Raw(json.dumps(shown)))


class Table:
    def __init__(self, file):
        self.printed, self.decisions = [], {}
        arguments = ("pencilpit_client.worker", str(file))
        self.pool = Pool(WorkerSpec(arguments, "http://127.0.0.1:1", on_output=self.printed.append))

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not condition():
                await asyncio.sleep(0.005)

    async def ask(self, match, seconds=PATIENCE):
        self.pool.take([turn(match, seconds)])
        await self.until(lambda: match in self.decisions)
        return self.decisions[match]


@pytest.fixture
def table(tmp_path):
    @asynccontextmanager
    async def table(source):
        (tmp_path / "mine.py").write_text(textwrap.dedent(source))
        made = Table(tmp_path / "mine.py")
        try:
            await made.pool.load()
            made.pool.start(lambda batch: made.decisions.update((d.match, d) for d in batch))
            yield made
        finally:
            await made.pool.stop()

    return table


def test_thinking_whose_match_is_over_gives_way_to_the_next_match(table):
    source = """\
        import time
        def play(match):
            print("thinking")
            time.sleep(1000 if match.id == "over" else 0)
            return 1
        """

    async def run():
        async with table(source) as at:
            at.pool.take([turn("over", 1000)])
            await at.until(lambda: at.printed)
            at.pool.forget(["over"])
            assert at.pool.capacity == 0
            assert (await at.ask("next", 1)).made
            assert (at.decisions["over"].fault, at.pool.capacity) == (None, 1)

    asyncio.run(run())


def test_a_hang_in_native_code_takes_no_match_until_its_process_is_replaced(table):
    source = """\
        import ctypes
        def play(match):
            return ctypes.PyDLL(None).sleep(1000 if match.id == "hung" else 0)
        """

    async def run():
        async with table(source) as at:
            at.pool.take([turn("hung", 0.1)])
            await at.until(lambda: at.pool.capacity == 0)
            at.pool.forget(["hung"])
            await at.until(lambda: at.pool.capacity == 1)
            assert "still thinking" in at.decisions["hung"].fault
            assert (await at.ask("next")).made

    asyncio.run(run())


def test_a_turn_that_expires_in_the_queue_does_not_cost_the_one_before_it(table, tmp_path):
    source = f"""\
        import os, time
        def play(match):
            print("thinking")
            while not os.path.exists({str(tmp_path / "go")!r}):
                time.sleep(0.01)
            return 1
        """

    async def run():
        async with table(source) as at:
            at.pool.take([turn("long", 1000)])
            await at.until(lambda: at.printed)
            at.pool.take([turn("queued", 0.01)])
            at.pool.forget(["queued"])
            await at.until(lambda: "queued" in at.decisions)
            (tmp_path / "go").touch()
            await at.until(lambda: "long" in at.decisions)
            assert (at.decisions["queued"].fault, at.printed) == (None, ["thinking"])

    asyncio.run(run())


def test_an_async_bot_is_given_many_matches_only_while_it_awaits(table):
    source = """\
        import asyncio, time
        async def play(match):
            await asyncio.sleep(0.2 if match.id == "awaits" else 0)
            time.sleep(0.1 if match.id.startswith("blocks") else 0)
            return 1
        """

    async def run():
        async with table(source) as at:
            capacities = []
            for match, seconds in (("blocks", 1000), ("awaits", 1000), ("blocks again", 1)):
                await at.ask(match, seconds)
                capacities.append(at.pool.capacity)
            assert capacities == [1, MOST_OVERLAPPING, 1]

    asyncio.run(run())
