"""A run: bots play, faults strike one after another, play ends, and the evidence is gathered."""

import asyncio
import json
import re
import time
from collections.abc import Callable
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from random import Random
from time import monotonic

import aiohttp
import httpx

from tests.faults.harness import bots, neighbours
from tests.faults.harness.faults import INSTANT
from tests.faults.harness.history import Fault, History
from tests.faults.harness.line import Line
from tests.faults.tables import ok
from tests.servers import PATIENCE

_BLITZ_MS = 500
_LADDER_BOTS = 3
_TABLES = 3
_SWISS = "tic-tac-toe", "swiss"
_SWISS_BOTS = 4


@dataclass
class Blow:
    fault: Callable
    seconds: float
    calm: float = 0
    """How long play goes on before the next."""


class Run:
    """The seed fixes the bots' dice and each fault's target, though not how they interleave."""

    def __init__(self, rig, seed, move_ms, *, blitz=True):
        self._rig = rig
        self._rng = Random(seed)
        self._move_ms = move_ms
        self._history = History(loops=rig.loops, floods=rig.floods)
        self._lines = []
        self._playing = None
        self._owner = rig.servers[0].player("owner")
        self._ladders = [(game, "steady", move_ms) for game in bots.OPTIONS]
        if blitz:
            self._ladders.append(("tic-tac-toe", "blitz", _BLITZ_MS))

    def through(self, blows, on_fault=lambda fault: None):
        asyncio.run(self._play(blows, on_fault))
        self._gather_evidence()
        return self._history

    async def _play(self, blows, on_fault):
        closing, over = asyncio.Event(), asyncio.Event()
        async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
            playing = self._playing = asyncio.gather(
                *self._bots(session, closing, over, len(blows))
            )
            try:
                await asyncio.to_thread(self._strike, blows, on_fault)
                closing.set()
                await asyncio.to_thread(self._close_ladders)
                over.set()
                with suppress(TimeoutError):  # The checker names what is left.
                    await asyncio.wait_for(playing, PATIENCE)
            finally:
                playing.cancel()

    def _bots(self, session, closing, over, blows):
        def line(game):
            player, rng = self._rig.servers[0].player("bot"), Random(self._rng.random())
            self._lines.append(Line(session, self._rig.urls, self._history, player, game, rng))
            return self._lines[-1]

        for game, name, move_ms in self._ladders:
            clock = {"move_ms": move_ms, "bank_ms": 0}
            body = {"name": name, "options": bots.OPTIONS[game], "clock": clock}
            ok(self._owner.post(f"/v1/games/{game}/ladders", json=body))
            for _ in range(_LADDER_BOTS):
                yield bots.play_ladder(line(game), name, over, dawdles=name == "blitz")
        field = [line(_SWISS[0]) for _ in range(_SWISS_BOTS)]
        self._open_swiss([each.player for each in field], groups=max(1, blows // 4))
        for each in field:
            yield bots.play_ladder(each, _SWISS[1], over, dawdles=False)
        for game in list(bots.OPTIONS) * _TABLES:
            yield bots.play_casually(line(game), line(game), self._move_ms, closing)
        for node in self._rig.nodes:
            node.call("SAVE")  # Without persistence, Redis then forgets moves but not players.

    def _open_swiss(self, players, groups):
        """It has about as much to play as the faults leave time for."""
        game, name = _SWISS
        body = {"name": name, "players": players, "clock": {"move_ms": self._move_ms, "bank_ms": 0}}
        body |= {"format": "swiss", "rounds": len(players) - 1, "groups": groups}
        ok(self._owner.post(f"/v1/games/{game}/ladders", json=body))
        self._ladders.append((game, name, self._move_ms))

    def _strike(self, blows, on_fault):
        assert self._seconds_until_play() is not None, "play never began"
        for blow in blows:
            with contextmanager(blow.fault)(self._rig, self._rng) as games:
                began = monotonic()
                time.sleep(0 if blow.fault in INSTANT else blow.seconds)
                ended = monotonic()
            fault = Fault(blow.fault.__name__, began, ended, games, self._seconds_until_play())
            self._rig.until_recovery.close()
            self._history.faults.append(fault)
            on_fault(fault)
            if fault.recovery is None:
                exits = [server.process.poll() for server in self._rig.servers]
                assert set(exits) == {None}, f"a server has died; their exit statuses are {exits}"
                return
            time.sleep(blow.calm)

    def _seconds_until_play(self):
        """Until each game has had a move done that was sent from now on, and all are healthy."""
        games = {line.player: line.game for line in self._lines}
        log, now, waiting = self._history.requests, monotonic(), set(bots.OPTIONS)
        read = len(log)
        while monotonic() < now + PATIENCE and not self._playing.done():
            time.sleep(0.02)
            new = log[read:]
            read += len(new)
            for each in new:
                if (each.kind, each.outcome) == ("move", "done") and each.sent > now:
                    waiting.discard(games[each.player])
            if not waiting and all(map(_is_healthy, self._rig.servers)):
                return monotonic() - now
        return None

    def _close_ladders(self):
        give_up = monotonic() + PATIENCE
        paths = [f"/v1/games/{game}/ladders/{name}/close" for game, name, _ in self._ladders]
        while paths and monotonic() < give_up:
            paths = [x for x in paths if self._owner.post(x).json().get("status") != "finished"]
            time.sleep(0.1)

    def _gather_evidence(self):
        history, api = self._history, self._rig.servers[1].public
        for game, name, _ in self._ladders:
            path = f"/v1/games/{game}/ladders/{name}"
            standings = ok(api.get(f"{path}/standings"))["items"]
            history.ladders.append(ok(api.get(path)) | {"standings": standings})
            if history.ladders[-1]["format"]:
                rounds = ok(api.get(f"{path}/rounds"))["items"]
                history.ladders[-1] |= {"table": ok(api.get(f"{path}/table")), "drawn": rounds}
            records = map(json.loads, api.get(f"{path}/records").text.splitlines())
            history.records |= {record["id"]: record for record in records}
        for game in bots.OPTIONS:
            path, query = f"/v1/games/{game}/matches", {"limit": 1000, "cursor": ""}
            while query["cursor"] is not None:
                page = ok(api.get(path, params=query))
                query["cursor"] = page["next"]
                for match in page["items"]:
                    if match["result"] is None:
                        history.unfinished.append(match["id"])
                    elif match["ladder"] is None:
                        history.records[match["id"]] = ok(api.get(f"{path}/{match['id']}/record"))
        history.tracebacks = sum(_tracebacks(server.log) for server in self._rig.servers)


def _is_healthy(server):
    with suppress(httpx.TransportError):
        return server.public.get("/health", timeout=5).is_success


def _tracebacks(log):
    entries = re.split(r"\n(?=\d{4}-)", log)
    expected = f"ERROR The {neighbours.GAME} plugin "
    return sum("Traceback" in each and expected not in each.partition("\n")[0] for each in entries)
