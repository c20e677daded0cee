"""Plugins of the first release's kind, whose rules load something when it is first needed."""

import itertools
import os
import time
from functools import cache
from typing import ClassVar

from pencilpit import Game, Over, Turn, hookimpl

LOADED = []


@cache
def load(what):
    time.sleep(0.01)
    LOADED.append(what)


class Lazy(Game[int, int, int], frozen=True):
    """Count to three. The reason that it gives for a refusal is what it has loaded."""

    name: ClassVar[str] = "lazy"

    tell: bool = False

    def why_not_setup(self, seats):
        return " ".join(sorted(LOADED)) if self.tell else load("why_not_setup")

    def start(self, seats, rng):
        return load("start") or 0

    def status(self, state):
        return load("ending") or Over(1, -1) if state == 3 else Turn(state % 2)

    def legal(self, state, seat):
        return load("legal") or [1]

    def play(self, state, seat, move, rng):
        return load("play") or state + move

    def view(self, state, seat):
        return load("view") or state

    def board(self, view, seat):
        return load("board")

    def forfeit(self, state, seat):
        return load("forfeit")

    def reveal(self, state):
        return load("reveal")

    def is_secret(self, move):
        return bool(load("is_secret"))

    def bots(self):
        return {"heavy": lambda view, seat, rng: load("bot") or 1}


class Endless(Lazy, frozen=True):
    name: ClassVar[str] = "endless"

    def start(self, seats, rng):
        while True:
            pass


class Frozen(Lazy, frozen=True):
    name: ClassVar[str] = "frozen"

    def start(self, seats, rng):
        return sum(itertools.count())


class Crashing(Lazy, frozen=True):
    name: ClassVar[str] = "crashing"

    def start(self, seats, rng):
        os._exit(3)


class Failing(Lazy, frozen=True):
    name: ClassVar[str] = "failing"

    def start(self, seats, rng):
        raise SystemExit("no tables")


@hookimpl
def register_games():
    return [Lazy, Endless, Frozen, Crashing, Failing]
