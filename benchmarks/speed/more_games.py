"""What games that nobody plays cost a server: its start, its home page, and its time at rest."""

import sys
import time
from collections.abc import Callable
from functools import partial
from importlib.metadata import entry_points
from statistics import median

import psutil

from benchmarks.speed import servers
from benchmarks.speed.figures import Figure, Findings, at_most
from benchmarks.speed.wire import Table
from pencilpit.game.hook import GROUP
from tests.servers import Server

_FIRST_SIX = ("bulls-and-cows", "ghost", "gomoku", "mastermind", "pitfall", "tic-tac-toe")
_PLAYED = "/v1/games/tic-tac-toe"
_SETTLING_SECONDS = 2
_ALIKE = 1.2
_AT_REST = "CPU at rest, % of a core"

_SERVE_ONLY = """
import sys
from pencilpit.game import discovery
every, names = discovery.entry_points, sys.argv.pop(1).split()
discovery.entry_points = lambda **which: [p for p in every(**which) if p.name in names]
from pencilpit.cli.main import main
main()
"""


def more_games(findings: Findings, rounds: int, seconds: float) -> None:
    every = [point.name for point in entry_points(group=GROUP)]
    taken = [(_round(list(_FIRST_SIX), seconds), _round(every, seconds)) for _ in range(rounds)]
    for measure in taken[0][0]:
        few, many = ([each[side][measure] for each in taken] for side in (0, 1))
        findings.details[f"{measure}, with 6 games"] = Figure.of(few)
        findings.details[f"{measure}, with {len(every)} games"] = Figure.of(many)
        if measure != _AT_REST:
            name = f"{measure.partition(',')[0]}: {len(every)} games against 6"
            findings.targets.append(at_most(name, Figure.ratio(many, few), _ALIKE))


def _round(games: list[str], seconds: float) -> dict[str, float]:
    command = [sys.executable, "-c", _SERVE_ONLY, " ".join(games)]
    with servers.scratch() as folder:
        began = time.perf_counter()
        with Server(folder, house=True, command=command) as server:
            started = time.perf_counter() - began
            running = servers.Running(server.url, psutil.Process(server.process.pid), server.data)
            time.sleep(_SETTLING_SECONDS)
            before = running.cpu()
            time.sleep(seconds)
            at_rest = (running.cpu() - before) / seconds
            table = Table(server.url, _PLAYED, "table")
            figures = {
                "start, ms": 1000 * started,
                "home page, ms": _median_ms(partial(server.public.get, "/")),
                "a match of one game, ms": _median_ms(partial(_play, table)),
                "home page's lists, ms": _median_ms(partial(server.public.get, "/overview")),
                _AT_REST: 100 * at_rest,
            }
            for seat in table.seats:
                seat.close()
    return figures


def _play(table: Table) -> None:
    path = f"{_PLAYED}/matches/{table.start_match()}/moves"
    for step, square in enumerate((0, 3, 1, 4, 2)):
        body = {"turn": step // 2, "move": {"type": "mark", "square": square}}
        table.seats[step % 2].call("POST", path, body)


def _median_ms(request: Callable[[], object]) -> float:
    def once() -> float:
        began = time.perf_counter()
        request()
        return 1000 * (time.perf_counter() - began)

    return median(once() for _ in range(40))
