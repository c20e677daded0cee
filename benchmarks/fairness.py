"""A bystander's latency, and its matches on a 1 s clock, while one player is greedy.

python -m benchmarks.fairness [PENCILPIT]

PENCILPIT is another release's command, to compare with.
"""

import statistics
import sys
import time
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

from benchmarks.speed.servers import scratch
from benchmarks.speed.wire import Wire, register
from tests.greedy import polling
from tests.servers import Server

GAME = "/v1/games/tic-tac-toe"
MATCHES = 1000
SECONDS = 5
THINKING_SECONDS = 0.01
MOST_TIMES_IDLE = 5


class Pair:
    def __init__(self, url: str, name: str) -> None:
        self.names = [f"{name}-{seat}" for seat in (0, 1)]
        self.tokens = [register(url, each) for each in self.names]
        self.seats = [Wire(url, token) for token in self.tokens]
        self.latencies: list[float] = []

    def call(self, seat: int, method: str, path: str, body: object = None) -> Any:
        began = time.perf_counter()
        reply = self.seats[seat].call(method, path, body)
        self.latencies.append((time.perf_counter() - began) * 1000)
        return reply

    def start(self, move_ms: int) -> str:
        body = {"players": self.names, "clock": {"move_ms": move_ms, "bank_ms": 0}}
        path = f"{GAME}/matches/{self.call(0, 'POST', f'{GAME}/matches', body)['id']}"
        self.call(1, "POST", f"{path}/join")
        return path

    def play(self) -> bool:
        """Whether a match on a 1 s clock was played to its end."""
        path, seat = self.start(1000), 0
        while (match := self.call(seat, "GET", path))["status"] == "playing":
            time.sleep(THINKING_SECONDS)
            try:
                move = {"turn": match["turn"], "move": match["legal_moves"][0]}
                self.call(seat, "POST", f"{path}/moves", move)
            except RuntimeError:
                return False
            seat = 1 - seat
        return bool(match["result"]["reason"] == "rules")


def measure(what: str, pair: Pair, counts: Callable[[], tuple[int, int]]) -> tuple[float, int]:
    """The bystander's median latency, and the matches that it lost on time."""
    pair.play()
    pair.latencies.clear()
    began, before, played = time.perf_counter(), counts()[0], []
    while time.perf_counter() - began < SECONDS:
        played.append(pair.play())
    answered, refused = counts()
    rate = (answered - before) / (time.perf_counter() - began)
    median, worst = statistics.median(pair.latencies), max(pair.latencies)
    print(
        f"{what:<34} median {median:6.1f} ms, worst {worst:5.0f} ms, "
        f"lost on time {played.count(False)} of {len(played)}; "
        f"greedy {rate:5.0f} replies/s, {refused} refused"
    )
    return median, played.count(False) + refused


def main(command: str | None = None) -> None:
    with scratch() as folder, Server(folder, command=command and [command]) as server:
        greedy, bystanders = Pair(server.url, "greedy"), Pair(server.url, "bystander")
        paths = [greedy.start(600_000) for _ in range(MATCHES)]
        token = greedy.tokens[0]
        loads = {
            "idle": nullcontext(lambda: (0, 0)),
            f"{MATCHES:,} matches polled": polling(server.port, token, paths),
            "the same with no token": polling(server.port, "", paths),
            f"{MATCHES:,} turns fetched in a loop": polling(
                server.port, token, [f"{GAME}/turns?limit={MATCHES}"]
            ),
        }
        results = []
        for what, load in loads.items():
            with load as counts:
                results.append(measure(what, bystanders, counts))
    times = max(median for median, _ in results) / results[0][0]
    print(f"At worst {times:.1f} times the idle median; the target is {MOST_TIMES_IDLE}")
    sys.exit(times > MOST_TIMES_IDLE or any(lost for _, lost in results))


if __name__ == "__main__":
    main(*sys.argv[1:])
