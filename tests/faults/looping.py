"""A plugin that never returns from where a match's options say. Two seats count to three."""

import itertools
import re
import threading
import time
from typing import ClassVar

from msgspec import Struct

from pencilpit import Game, Over, Turn, hookimpl


def spin():
    while True:
        pass


def catch(kind):
    while True:
        try:  # noqa: SIM105
            spin()
        except kind:
            pass


def persist():
    while True:
        try:  # noqa: SIM105
            catch(BaseException)
        except BaseException:
            pass


def swallow():
    try:
        spin()
    except BaseException:
        return


LOOPS = {
    "spin": spin,
    "sleep": lambda: time.sleep(3600),
    "block": lambda: threading.Event().wait(),
    "catch": lambda: catch(Exception),
    "catch all": lambda: catch(BaseException),
    "swallow": swallow,
    "regex": lambda: re.match("(a+)+$", "a" * 64 + "b"),
    "integer": lambda: pow(3, 1 << 2**20, (1 << 2**15) - 1),
    "persist": persist,
    "deaf": lambda: sum(itertools.repeat(0)),
}


class Step(Struct):
    how: str = ""

    def __post_init__(self):
        if self.how:
            LOOPS[self.how]()


class Looping(Game[int, Step, int], frozen=True):
    """Each move counts one."""

    name: ClassVar[str] = "looping"

    method: str = ""
    how: str = "spin"
    at: int = 0

    def __post_init__(self):
        self._do("__post_init__", 0, None)

    def _do(self, method, count, result):
        if (method, count) == (self.method, self.at):
            LOOPS[self.how]()
        return result

    def why_not_setup(self, seats):
        return self._do("why_not_setup", 0, None)

    def start(self, seats, rng):
        return self._do("start", 0, 0)

    def status(self, state):
        return self._do("status", state, Over(1, -1) if state == 3 else Turn(state % 2))

    def legal(self, state, seat):
        return self._do("legal", state, [Step()])

    def play(self, state, seat, move, rng):
        return self._do("play", state, state + 1)

    def view(self, state, seat):
        return self._do("view", state, state)

    def forfeit(self, state, seat):
        return self._do("forfeit", state, None)

    def board(self, view, seat):
        return self._do("board", view, None)


@hookimpl
def register_games():
    return [Looping]
