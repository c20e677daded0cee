"""What a hosted match costs, and how matches scale with runners."""

import subprocess
import sys
import time

import psutil

from benchmarks.speed.figures import Figure, Findings, at_most, more_than
from benchmarks.speed.servers import scratch
from tests.api.ladders.bots import Ladder, ok
from tests.hosting.runner.runners import KEY, RunnerProcess, hand_in
from tests.servers import Server, environment, unique

_GAME = "/v1/games/tic-tac-toe"
_TRIVIAL = "def play(match):\n    return match.legal_moves[0]\n"
_SLEEPER = (
    "import time\n\ndef play(match):\n    time.sleep(0.02)\n    return match.legal_moves[0]\n"
)
_MOVES_A_MATCH = 7
_MATCHES, _SLEEPERS_MATCHES = 30, 12


def hosted(findings: Findings, rounds: int, seconds: float) -> None:
    bare, played, one, two = [], [], [], []
    with scratch() as folder, Server(folder, "--runner-key", KEY) as server, _runner(server):
        for _ in range(rounds):
            bare.append(_two_interpreters())
            played.append(_play(findings, server, _TRIVIAL, _MATCHES))
            one.append(_play(findings, server, _SLEEPER, _SLEEPERS_MATCHES)[0])
            with _runner(server):
                two.append(_play(findings, server, _SLEEPER, 2 * _SLEEPERS_MATCHES)[0])
    for index, what in enumerate(("time", "CPU")):
        floor, cost = ([each[index] * 1000 for each in taken] for taken in (bare, played))
        findings.details[f"Two interpreters that import the SDK: {what}, ms"] = Figure.of(floor)
        findings.details[f"A hosted match: {what}, ms"] = Figure.of(cost)
        measure = f"A hosted match, against two interpreters: {what}"
        findings.targets.append(at_most(measure, Figure.ratio(cost, floor), 1.5))
    findings.details["Sleepers' matches a second, on one runner"] = Figure.of(1 / s for s in one)
    measure = "Sleepers' matches on two runners, against one"
    findings.targets.append(more_than(measure, Figure.ratio(one, two), 1.7))


def _runner(server: Server) -> RunnerProcess:
    return RunnerProcess(server, "--languages=python")


def _now() -> tuple[float, float]:
    """The time, and all the CPU that the machine has used: a killed sandbox's is in no parent's."""
    used = psutil.cpu_times()
    return time.perf_counter(), used.user + used.nice + used.system + used.irq + used.softirq


def _each_since(began: tuple[float, float], count: int) -> tuple[float, float]:
    now = _now()
    return (now[0] - began[0]) / count, (now[1] - began[1]) / count


def _two_interpreters() -> tuple[float, float]:
    """One after the other, as a runner with one core starts its bots."""
    began = _now()
    for _ in range(2 * _MATCHES):
        command = [sys.executable, "-c", "import pencilpit_client"]
        subprocess.run(command, env=environment(), check=True)
    return _each_since(began, _MATCHES)


def _play(findings: Findings, server: Server, source: str, matches: int) -> tuple[float, float]:
    """From the second bot's entry to the last result, with the server's work and Redis's."""
    owner, body = server.player(), {"name": unique("bench"), "max_matches": matches}
    ladder = Ladder(owner, ok(owner.post(f"{_GAME}/ladders", json=body), 201)["name"], _GAME)
    for _ in range(2):
        hand_in(server.player(), ladder, source)
    began = _now()
    while ladder.get(wait=60, after=matches - 1)["status"] != "finished":
        pass
    taken = _each_since(began, matches)
    ends = [(each["result"]["reason"], len(each["moves"])) for each in ladder.records()]
    if ends != [("rules", _MOVES_A_MATCH)] * matches:
        raise RuntimeError(f"the hosted matches should each have been won in seven moves: {ends}")
    findings.matches_checked += matches
    return taken
