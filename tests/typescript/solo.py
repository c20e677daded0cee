"""A game for one seat, which is over after any move."""

from random import Random
from typing import ClassVar

from msgspec import Struct

from pencilpit import OpenGame, Over, Turn, hookimpl


class Take(Struct, frozen=True, tag="take"):
    count: int


class Solo(OpenGame[int, Take], frozen=True):
    """Take the one match."""

    name: ClassVar[str] = "solo"
    seats: ClassVar[tuple[int, ...]] = (1,)

    def start(self, seats: int, rng: Random) -> int:
        return 1

    def status(self, state: int) -> Turn | Over:
        return Turn(0) if state else Over(1)

    def legal(self, state: int, seat: int) -> list[Take]:
        return [Take(1)]

    def play(self, state: int, seat: int, move: Take, rng: Random) -> int:
        return 0


@hookimpl
def register_games() -> list[type[Solo]]:
    return [Solo]
