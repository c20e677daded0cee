"""Simulations against the bare rules, and an environment against PettingZoo's own. By CPU time."""

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from random import Random
from time import process_time
from typing import Any

from benchmarks.speed.figures import Figure, Findings, at_most, more_than
from pencilpit import Turn
from pencilpit.game.discovery import discover
from pencilpit.game.plugin import Plugin
from pencilpit.sim import Simulation

_SLICES = 10
"""Each sample is taken in turns with its rival, so that a change of load falls on both."""
_SHARE_OF_A_SAMPLE = 1 / 25
_FIRST_RELEASES_MODULES = {"msgspec", "pencilpit", "pluggy", "typing_extensions"}

Playout = Callable[[Random], int]
"""Plays one match at random, and returns the number of its moves."""


def simulation(findings: Findings, rounds: int, seconds: float) -> None:
    for plugin in discover(built_in_only=True).games.values():
        rivals = partial(_simulated, plugin), partial(_bare, plugin)
        ours, bare = _race(rivals, rounds, seconds * _SHARE_OF_A_SAMPLE)
        findings.details[f"{plugin.name}, bare rules: moves a CPU second"] = Figure.of(bare)
        measure = f"{plugin.name}: a Simulation's speed over the bare rules'"
        findings.targets.append(more_than(measure, Figure.ratio(ours, bare), 0.7))
    script = (
        "import sys; before = set(sys.modules); import pencilpit\n"
        "print(*{name.partition('.')[0] for name in sys.modules.keys() - before})"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    more = len(loaded - sys.stdlib_module_names - _FIRST_RELEASES_MODULES)
    measure = "Packages that `import pencilpit` loads, beyond the first release's"
    findings.targets.append(at_most(measure, Figure.of([more]), 0))


def training(findings: Findings, rounds: int, seconds: float) -> None:
    from pettingzoo.classic import tictactoe_v3

    from pencilpit.envs import env

    rivals = partial(_episode, env("tic-tac-toe")), partial(_episode, tictactoe_v3.env())
    ours, theirs = _race(rivals, rounds, seconds / 5)
    findings.details["pencilpit.envs tic-tac-toe: moves a CPU second"] = Figure.of(ours)
    findings.details["tictactoe_v3.env(): moves a CPU second"] = Figure.of(theirs)
    measure = "Tic-tac-toe's speed over tictactoe_v3's"
    findings.targets.append(more_than(measure, Figure.ratio(ours, theirs), 3))


def _race(rivals: tuple[Playout, Playout], rounds: int, seconds: float) -> list[list[float]]:
    rates: list[list[float]] = [[], []]
    for playout in rivals:
        playout(Random(0))
    for number in range(rounds):
        rngs, moves, spent = [Random(number), Random(number)], [0, 0], [0.0, 0.0]
        for side in [0, 1] * _SLICES:
            began = process_time()
            while (taken := process_time() - began) < seconds / _SLICES:
                moves[side] += sum(rivals[side](rngs[side]) for _ in range(5))
            spent[side] += taken
        for side, rate in enumerate(rates):
            rate.append(moves[side] / spent[side])
    return rates


def _bare(plugin: Plugin, rng: Random) -> int:
    """No move is checked, and no position is kept."""
    game, moves = plugin.default, 0
    state = game.start(plugin.main_seats, rng)
    while isinstance(status := game.status(state), Turn):
        legal = game.legal(state, seat := status.seats[0])
        move = game.sample(state, seat, rng) if legal is None else rng.choice(legal)
        state, moves = game.play(state, seat, move, rng), moves + 1
    return moves


def _simulated(plugin: Plugin, rng: Random) -> int:
    position, moves = Simulation.start(plugin.name, seed=rng.randbytes(16)), 0
    while seats := position.to_move:
        seat = seats[0]
        position, moves = position.play(rng.choice(position.legal_moves(seat)), seat), moves + 1
    return moves


def _episode(played: Any, rng: Random) -> int:
    """PettingZoo's own loop, with an action drawn from the mask."""
    played.reset()
    moves = 0
    for _ in played.agent_iter():
        seen, _, is_over, is_cut, _ = played.last()
        if is_over or is_cut:
            played.step(None)
        else:
            played.step(rng.choice(seen["action_mask"].nonzero()[0].tolist()))
            moves += 1
    return moves
