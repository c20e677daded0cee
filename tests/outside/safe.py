"""A plugin for one seat. It declares no trait, as in the first release."""

from random import Random
from typing import ClassVar

from msgspec import Struct

from pencilpit import Game, Over, Turn, hookimpl

HIGHEST = 30
TRIES = 8


class Try(Struct, frozen=True, tag="try"):
    value: int


class Seen(Struct, frozen=True):
    low: int
    high: int
    tries: int
    is_open: bool


class Lock(Struct, frozen=True):
    code: int
    seen: Seen


class Safe(Game[Lock, Try, Seen], frozen=True):
    """Find the code, from 1 to 30, in eight tries. Each one that you did not need pays 1."""

    name: ClassVar[str] = "safe"
    seats: ClassVar[tuple[int, ...]] = (1,)

    def start(self, seats: int, rng: Random) -> Lock:
        return Lock(rng.randint(1, HIGHEST), Seen(1, HIGHEST, 0, False))

    def status(self, state: Lock) -> Turn | Over:
        seen = state.seen
        return Over(TRIES - seen.tries) if seen.is_open or seen.tries == TRIES else Turn(0)

    def legal(self, state: Lock, seat: int) -> list[Try]:
        return [Try(value) for value in range(1, HIGHEST + 1)]

    def play(self, state: Lock, seat: int, move: Try, rng: Random) -> Lock:
        code, seen, tried = state.code, state.seen, move.value
        low = max(seen.low, tried + 1) if tried < code else seen.low
        high = min(seen.high, tried - 1) if tried > code else seen.high
        return Lock(code, Seen(low, high, seen.tries + 1, tried == code))

    def view(self, state: Lock, seat: int | None) -> Seen:
        return state.seen

    def disguise(self, state: Lock, seat: int, rng: Random) -> Lock:
        seen = state.seen
        return state if seen.is_open else Lock(rng.randint(seen.low, seen.high), seen)

    def bots(self):
        return {"hunch": lambda view, seat, rng: Try(rng.randint(view.low, view.high))}


@hookimpl
def register_games() -> list[type[Safe]]:
    return [Safe]
