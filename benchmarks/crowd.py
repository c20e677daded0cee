"""What a crowd costs: entering all at once, and playing on one ladder.

python -m benchmarks.crowd [enter] [play] [--workers 1 4] [--players 2000]
"""

import argparse
import asyncio
import re
import resource
import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from itertools import cycle
from multiprocessing import get_context
from random import Random
from typing import Any
from urllib.parse import urlsplit

import msgspec
import psutil
import uvloop

from benchmarks.speed.servers import Running, scratch
from benchmarks.speed.wire import Wire
from tests.servers import Server

GAME = "/v1/games/tic-tac-toe"
FEW = 20
MOVES_A_SECOND = 500
"""For the few and the crowd alike. Flat out, a request's wait would only measure the queue."""
MOVES_A_MATCH = 8
ARRIVING_SECONDS = 5
MEASURED_SECONDS = 20
PROBE_SECONDS = 0.02

_LENGTH = re.compile(rb"content-length: (\d+)")


class Player:
    """One keep-alive connection."""

    unavailable = 0
    """How many requests have had to be sent again."""

    def __init__(self, url: str) -> None:
        self._address, self._headers = urlsplit(url), "host: bench\r\n"

    @classmethod
    async def register(cls, url: str, name: str) -> "Player":
        await (player := cls(url)).connect()
        token = (await player.call("POST", "/v1/players", {"name": name}))["token"]
        player._headers += f"authorization: Bearer {token}\r\n"
        return player

    async def connect(self) -> None:
        host, port = self._address.hostname, self._address.port
        self._reader, self.writer = await asyncio.open_connection(host, port)

    async def stay_connected(self) -> None:
        """The server closes a connection that has long been idle."""
        if self._reader.at_eof():
            self.writer.close()
            await self.connect()

    def send(self, method: str, path: str, body: object = None) -> None:
        content = b"" if body is None else msgspec.json.encode(body)
        head = f"{method} {path} HTTP/1.1\r\n{self._headers}content-length: {len(content)}\r\n\r\n"
        self.writer.write(head.encode() + content)

    async def call(self, method: str, path: str, body: object = None) -> Any:
        await self.stay_connected()
        self.send(method, path, body)
        head = await self._reader.readuntil(b"\r\n\r\n")
        length = _LENGTH.search(head)
        assert length is not None
        content = await self._reader.readexactly(int(length[1]))
        if head.startswith(b"HTTP/1.1 503"):
            Player.unavailable += 1
            await asyncio.sleep(1)
            return await self.call(method, path, body)
        if not head.startswith(b"HTTP/1.1 2"):
            raise RuntimeError(content.decode())
        return msgspec.json.decode(content)


@contextmanager
def serving(workers: int) -> Iterator[Running]:
    with (
        scratch() as folder,
        Server(folder, "--workers", workers, "--max-registrations", 100_000) as server,
    ):
        yield Running(server.url, psutil.Process(server.process.pid), server.data)


async def register(url: str, prefix: str, count: int) -> list[Player]:
    players: list[Player] = []
    for start in range(0, count, 50):
        names = (f"{prefix}-{n}" for n in range(start, min(start + 50, count)))
        players += await asyncio.gather(*(Player.register(url, name) for name in names))
    return players


async def open_ladder(owner: Player, name: str) -> str:
    await owner.call("POST", f"{GAME}/ladders", {"name": name})
    return f"{GAME}/ladders/{name}"


async def entering(server: Running, count: int) -> None:
    players = await register(server.url, "entrant", count + 1)
    owner, costs = players.pop(), {}
    for manner in ("one-by-one", "at-once", "leaving-at-once"):
        ladder = await open_ladder(owner, manner)
        for player in players:
            player.writer.close()
            await player.connect()
        await asyncio.sleep(0.5)
        cpu, began = server.cpu(), time.monotonic()
        if manner == "one-by-one":
            for player in players:
                await player.call("PUT", f"{ladder}/entry", {})
        elif manner == "at-once":
            await asyncio.gather(*(each.call("PUT", f"{ladder}/entry", {}) for each in players))
        else:
            for player in players:
                player.send("PUT", f"{ladder}/entry", {})
                player.writer.close()
        took = time.monotonic() - began
        await asyncio.sleep(2)  # Whatever goes on afterwards counts too.
        costs[manner] = server.cpu() - cpu
        entered = await count_rows(owner, f"{ladder}/standings?limit=1000")
        assert entered == count or manner == "leaving-at-once"
        print(f"  {manner:16}{costs[manner]:6.2f} s of CPU, {took:5.2f} s, {entered} entered")
    ratio = costs["at-once"] / costs["one-by-one"]
    print(f"  CPU at once, over one by one: {ratio:.2f} (at most 3)", flush=True)


async def count_rows(reader: Player, path: str) -> int:
    page = await reader.call("GET", path)
    rows = len(page["items"])
    while page["next"]:
        page = await reader.call("GET", f"{path}&cursor={page['next']}")
        rows += len(page["items"])
    return rows


class Crowd:
    """Bots with one match each, which think for as long as keeps the ladder at its pace."""

    def __init__(self, name: str, count: int) -> None:
        self.name = name
        self.moves = 0
        self.think_seconds = count / 2 / MOVES_A_SECOND
        self._rng = Random(0)

    async def play(self, player: Player) -> None:
        await asyncio.sleep(self._rng.uniform(0, ARRIVING_SECONDS))
        await player.call("PUT", f"{GAME}/ladders/{self.name}/entry", {"concurrency": 1})
        path, moves = f"{GAME}/turns?ladder={self.name}&version=1&wait=60", []
        while True:
            reply = await player.call("POST", path, {"moves": moves})
            self.moves += len(moves) - len(reply["refused"])
            await asyncio.sleep(self.think_seconds * self._rng.uniform(0.5, 1.5))
            moves = [
                {"match": m["id"], "turn": m["turn"], "move": self._rng.choice(m["legal_moves"])}
                for m in reply["turns"]
            ]


def probe(url: str, seconds: float) -> list[float]:
    """The milliseconds that a bystander's requests take, on connections enough for every worker."""
    wires, times, until = [Wire(url) for _ in range(16)], [], time.monotonic() + seconds
    for wire in cycle(wires):
        if (began := time.monotonic()) > until:
            break
        wire.call("GET", "/v1/players/bystander")
        times.append((time.monotonic() - began) * 1000)
        time.sleep(PROBE_SECONDS)
    return times


async def playing(server: Running, count: int) -> float:
    """Returns the CPU seconds a move."""
    loop, crowd = asyncio.get_running_loop(), Crowd("crowd", count)
    players = await register(server.url, "bot", count)
    bystander = await Player.register(server.url, "bystander")
    ladder = await open_ladder(bystander, crowd.name)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        await loop.run_in_executor(pool, probe, server.url, 0.1)
        bots = [asyncio.create_task(crowd.play(player)) for player in players]
        settling = ARRIVING_SECONDS + max(3, MOVES_A_MATCH * crowd.think_seconds)
        arriving = await loop.run_in_executor(pool, probe, server.url, settling)
        cpu, moves = server.cpu(), crowd.moves
        steady = await loop.run_in_executor(pool, probe, server.url, MEASURED_SECONDS)
        cpu, moves = server.cpu() - cpu, crowd.moves - moves
        reading = loop.run_in_executor(pool, probe, server.url, 2)
        rows = await count_rows(bystander, f"{ladder}/standings?active=true&limit=1000")
        while_read = await reading
    for bot in bots:
        if bot.done():
            bot.result()
        bot.cancel()
    print(
        f"  {rows:5} present: {moves / MEASURED_SECONDS:4.0f} moves a second, "
        f"{cpu / moves * 1e6:4.0f} µs of CPU a move. A bystander waits "
        f"{statistics.median(steady):.1f} ms, and at most {max(steady):.0f}; "
        f"{max(arriving):.0f} while they arrive, {max(while_read):.0f} while standings are read",
        flush=True,
    )
    return cpu / moves


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", choices=["enter", "play", []], default=[])
    parser.add_argument("--workers", type=int, nargs="+", default=[1, 4])
    parser.add_argument("--players", type=int, default=2000)
    args = parser.parse_args()
    parts = args.parts or ["enter", "play"]
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, args.players + 500), hard))
    for workers in args.workers:
        if "enter" in parts:
            print(f"{args.players} players enter, with --workers {workers}", flush=True)
            with serving(workers) as server:
                uvloop.run(entering(server, args.players))
        if "play" in parts:
            print(f"They play on one ladder, with --workers {workers}", flush=True)
            costs = []
            for count in (FEW, args.players):
                with serving(workers) as server:
                    costs.append(uvloop.run(playing(server, count)))
            print(f"  CPU a move, over that with {FEW}: {costs[1] / costs[0]:.2f} (at most 1.5)")
    print(f"Requests answered 503: {Player.unavailable}")


if __name__ == "__main__":
    main()
