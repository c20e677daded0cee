"""Whole commands with default flags, each timed from its start to its exit."""

import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.speed.figures import Figure, Findings, at_most, more_than
from benchmarks.speed.servers import BUILD, scratch
from tests.servers import environment

FIRST_RELEASE = "247034b"

_HERE = Path(__file__).parent
_GOMOKU_MATCHES = 1000
_TIC_TAC_TOE_MATCHES = 10_000
_MEMORY_MATCHES = 1_000_000
_MOST_OLD_ROUNDS = 2
"""The first release takes a minute a round."""
_DICE = "import random\n\ndef play(match):\n    return random.choice(match.legal_moves)\n"
_CASES = {
    "Gomoku as JSON": (["./json1", "./json2", "-g", "gomoku"], _GOMOKU_MATCHES),
    "tic-tac-toe": (["one.py", "two.py", "-g", "tic-tac-toe"], _TIC_TAC_TOE_MATCHES),
    "two matches": (["one.py", "two.py", "-g", "tic-tac-toe"], 2),
}
_ENGINES = ["gomocup:./gomocup1", "gomocup:./gomocup2", "-g", "gomoku"]


def speed(findings: Findings, rounds: int, seconds: float) -> None:
    times = defaultdict[str, list[float]](list)
    old = _first_release()
    with scratch() as folder:
        _write_bots(folder)
        for env in filter(None, (old, environment())):
            _arena(folder, *_CASES["two matches"], env)  # Compiles the source, and finds Redis.
        for round_ in range(rounds):
            for name, case in _CASES.items():
                times[name].append(_arena(folder, *case, environment()))
                if old and round_ < _MOST_OLD_ROUNDS:
                    times[f"{name}, first release"].append(_arena(folder, *case, old))
            times["Gomoku as JSON, bare loop"].append(_bare_loop(folder, "json"))
            times["Gomocup"].append(_arena(folder, _ENGINES, _GOMOKU_MATCHES, environment()))
            times["Gomocup, bare loop"].append(_bare_loop(folder, "gomocup"))
            if shutil.which("c-gomoku-cli"):
                times["Gomocup, c-gomoku-cli"].append(_c_gomoku_cli(folder))
    findings.details |= {f"Local arena, {name}, s": Figure.of(each) for name, each in times.items()}

    def ratio(above: str, below: str) -> Figure:
        return Figure.of(a / b for a, b in zip(times[above], times[below], strict=False))

    for name in ("Gomoku as JSON", "Gomocup"):
        over = ratio(name, f"{name}, bare loop")
        findings.targets.append(at_most(f"Local arena, {name}, over the bare loop", over, 2))
    if "Gomocup, c-gomoku-cli" in times:
        findings.details["Local arena over c-gomoku-cli"] = ratio(
            "Gomocup", "Gomocup, c-gomoku-cli"
        )
    if old:
        for name in ("Gomoku as JSON", "tic-tac-toe"):
            gain = ratio(f"{name}, first release", name)
            findings.targets.append(more_than(f"The first release over this, {name}", gain, 4))
        share = ratio("two matches", "two matches, first release")
        findings.targets.append(at_most("Two matches, over the first release", share, 0.5))


def memory(findings: Findings, rounds: int, seconds: float) -> None:
    """One run: all of its processes together, after a tenth of its time and at its end."""
    with scratch() as folder:
        _write_bots(folder)
        command = _command(["one.py", "house-random", "-g", "tic-tac-toe"], _MEMORY_MATCHES)
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        arena, sizes = psutil.Popen(command, cwd=folder, env=environment(), **quiet), []
        while arena.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = (arena, *arena.children(recursive=True))
                sizes.append(sum(each.memory_info().rss for each in family) / 1e6)
            time.sleep(0.5)
    if arena.returncode:
        raise RuntimeError(f"the arena exited with status {arena.returncode}")
    early, most = max(sizes[: len(sizes) // 10]), max(sizes)
    findings.details["Local arena, most MB in a million matches"] = Figure.of([most])
    measure = "Local arena's memory in a million matches, over the first tenth"
    findings.targets.append(at_most(measure, Figure.of([most / early]), 1.05))


def _write_bots(folder: Path) -> None:
    for name in ("one.py", "two.py"):
        (folder / name).write_text(_DICE)
    for protocol in ("json", "gomocup"):
        for seed in (1, 2):
            flags = ["-O2", f"-D{protocol.upper()}", f"-DSEED={seed}"]
            output = folder / f"{protocol}{seed}"
            subprocess.run(["cc", *flags, _HERE / "dice.c", "-o", output], check=True)


def _first_release() -> dict[str, str] | None:
    """The environment in which `pencilpit` is that commit's, if git has it."""
    folder = BUILD / FIRST_RELEASE
    if not folder.exists():
        archive = subprocess.run(
            ["git", "archive", FIRST_RELEASE], cwd=BUILD.parent, capture_output=True, check=False
        )
        if archive.returncode:
            print(f"Commit {FIRST_RELEASE} is not in this clone; leaving it out", file=sys.stderr)
            return None
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(folder, filter="data")
    packages = (str(folder / each) for each in ("server", "plugins", "clients/python"))
    return environment({"PYTHONPATH": os.pathsep.join(packages)})


def _command(arguments: Sequence[str], matches: int) -> list[str]:
    return [sys.executable, "-m", "pencilpit", "arena", *arguments, "-n", str(matches), "--json"]


def _arena(folder: Path, arguments: Sequence[str], matches: int, env: dict[str, str]) -> float:
    took, printed = _timed(_command(arguments, matches), folder, env)
    for row in json.loads(printed)["items"]:
        if row["matches"] != matches or row["timeouts"] or row.get("faults"):
            raise RuntimeError(f"{matches} matches should have been played to the end: {row}")
    return took


def _bare_loop(folder: Path, protocol: str) -> float:
    command = [sys.executable, str(_HERE / "bare_loop.py"), protocol, str(_GOMOKU_MATCHES)]
    return _timed([*command, f"./{protocol}1", f"./{protocol}2"], folder, environment())[0]


def _c_gomoku_cli(folder: Path) -> float:
    engines = "-each tc=0/10 -engine cmd=./gomocup1 -engine cmd=./gomocup2"
    flags = f"{engines} -rule 0 -boardsize 15 -games {_GOMOKU_MATCHES} -concurrency 2"
    return _timed(["c-gomoku-cli", *flags.split()], folder, environment())[0]


def _timed(command: Sequence[str], folder: Path, env: dict[str, str]) -> tuple[float, str]:
    began = time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, check=False)
    took = time.perf_counter() - began
    if done.returncode:
        raise RuntimeError(f"{' '.join(command)} failed: {done.stderr}")
    return took, done.stdout
