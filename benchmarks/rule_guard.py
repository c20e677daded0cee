"""What the time limit on rules costs the quickest rules that there are, with no server round them.

python -m benchmarks.rule_guard
"""

import signal
import statistics
import time
from contextlib import AbstractContextManager, nullcontext

from pencilpit.game.discovery import discover
from pencilpit.game.interface import Turn
from pencilpit.game.plugin import Plugin
from pencilpit.match.guard import rule_time_limit
from pencilpit.match.position import Position

ROUNDS = 20
MATCHES = 4000
SEED = bytes(16)


def cpu_seconds(plugin: Plugin, limit: AbstractContextManager[None]) -> float:
    with limit:
        began = time.thread_time()
        for _ in range(MATCHES):
            position: Position | str = Position.start(plugin, b"{}", 2, SEED)
            while isinstance(position, Position) and isinstance(position.status, Turn):
                seat = position.status.seats[0]
                position.view(seat)
                moves = position.game.legal(position.state, seat) or ()
                position = position.play(seat, moves[0], SEED, 1)
        return time.thread_time() - began


def main() -> None:
    plugin = discover(built_in_only=True).games["tic-tac-toe"]
    ratios = [
        cpu_seconds(plugin, rule_time_limit()) / cpu_seconds(plugin, nullcontext())
        for _ in range(ROUNDS)
    ]
    low, middle, high = (100 * (each - 1) for each in statistics.quantiles(ratios))
    print(f"CPU time with the limit on: {middle:+.1f}% (quartiles {low:+.1f}% and {high:+.1f}%)")
    with rule_time_limit():
        began = time.thread_time()
        for _ in range(10_000):
            signal.raise_signal(signal.SIGALRM)
        print(
            f"A tick, of which there are ten a second: {(time.thread_time() - began) * 100:.0f} µs"
        )


if __name__ == "__main__":
    main()
