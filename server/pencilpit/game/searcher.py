"""House bots that play better the longer they think, and how their thinking is rationed."""

from collections.abc import Callable
from functools import cached_property
from math import inf
from random import Random
from time import monotonic
from typing import Generic

from pencilpit.game.interface import Move, View

FULL_SECONDS = 0.1


class Budget:
    """The work that one move may take, in seconds of a typical core.

    Work is counted and not timed, so that a seeded run repeats. The `deadline`, on
    `time.monotonic`, only saves a machine that is far too slow from losing on time.
    """

    __slots__ = ("_deadline", "left")

    def __init__(self, seconds: float, deadline: float = inf) -> None:
        self.left = seconds
        self._deadline = deadline

    def spend(self, seconds: float) -> bool:
        """Count a piece of work at a fixed estimate of its cost. False once nothing is left."""
        self.left = self.left - seconds if monotonic() < self._deadline else 0
        return self.left > 0


class Searcher(Generic[View, Move]):
    """A `Strategy` whose function also takes a `Budget`, and returns a move however small it is.

    `load` returns that function, and is the place for imports and cached tables. It is called only
    if the bot is used: with the default options as its process starts, and then with a match's.
    """

    def __init__(self, load: Callable[[], Callable[[View, int, Random, Budget], Move]]) -> None:
        self._load = load

    @cached_property
    def search(self) -> Callable[[View, int, Random, Budget], Move]:
        return self._load()

    def __call__(self, view: View, seat: int, rng: Random) -> Move:
        return self.search(view, seat, rng, Budget(FULL_SECONDS))
