"""Replays trial matches in another process, as a second worker or a later day's server would.

Python orders a set of strings afresh in each process, so within one such a game looks sound.
"""

import os
import pickle
import subprocess
import sys
from contextlib import redirect_stdout
from typing import Any

from msgspec.json import decode, encode

from pencilpit.game.kit.flaw import Flaw
from pencilpit.game.kit.plain import contrast, plain
from pencilpit.game.kit.position import RESIGNS, GameSetup, TracedPosition
from pencilpit.game.kit.report import Failure
from pencilpit.game.plugin import Plugin

_STEPS = 200
_CHILD = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import _serve; _serve()"

_Record = tuple[bytes, int, int, list[tuple[int, bytes | None]]]
"""The options, seats, seed and moves of a match. A move of None is a resignation."""


class OutOfReach(Exception):
    """Another process cannot import the game, as when it is defined inside a function."""


def first_to_differ(ends: list[TracedPosition]) -> Failure | None:
    """The earliest position of these matches that comes out otherwise in another process."""
    matches = [end.history()[: _STEPS + 1] for end in ends]
    pairs = [
        (position, other)
        for positions, states in zip(matches, _ask(matches), strict=True)
        for position, other in zip(positions, states, strict=False)
        if plain(position.state) != other
    ]
    if not pairs:
        return None
    position, other = min(pairs, key=lambda pair: pair[0].step)
    flaw = Flaw(
        "determinism",
        f"{position.method}() gives another result in another process: "
        f"{contrast(position.state, other)}.",
        "Sort a set before you loop over it or draw from it, and do not use hash() or id().",
    )
    return Failure(flaw, position)


def _ask(matches: list[list[TracedPosition]]) -> list[list[Any]]:
    cls = matches[0][0].setup.plugin.cls
    if cls.__module__ == "__main__" or "<locals>" in cls.__qualname__:
        raise OutOfReach
    hash_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    try:
        child = subprocess.run(
            [sys.executable, "-c", _CHILD, *map(str, sys.path)],
            input=pickle.dumps((cls, [_record(positions) for positions in matches])),
            capture_output=True,
            env=os.environ | {"PYTHONHASHSEED": hash_seed},
            check=True,
        )
    except (pickle.PicklingError, subprocess.CalledProcessError):
        raise OutOfReach from None
    return decode(child.stdout, type=list[list[Any]])


def _record(positions: list[TracedPosition]) -> _Record:
    start, *rest = positions
    moves = [(each.seat, encode(each.move) if each.follows_a_move else None) for each in rest]
    return encode(start.game), start.setup.seats, start.seed, moves


def _serve() -> None:
    with redirect_stdout(sys.stderr):
        cls, records = pickle.load(sys.stdin.buffer)
        plugin = Plugin(cls)
        replayed = [_replay(plugin, record) for record in records]
    sys.stdout.buffer.write(encode(replayed))


def _replay(plugin: Plugin, record: _Record) -> list[Any]:
    options, seats, seed, moves = record
    position = TracedPosition(GameSetup(plugin, plugin.decode_options(options), seats), seed)
    states = []
    try:
        states.append(plain(position.state))
        for seat, move in moves:
            position = position.after(seat, RESIGNS if move is None else plugin.decode_move(move))
            states.append(plain(position.state))
    except Exception as error:
        # Once a state has differed, the moves that follow need not make sense.
        states.append(repr(error))
    return states
