"""A plugin for two teams, with the default forfeit."""

from random import Random
from typing import ClassVar

from msgspec import Struct

from pencilpit import OpenGame, Over, Turn, hookimpl


class Pull(Struct, frozen=True, tag="pull"):
    strength: int


class Rope(Struct, frozen=True):
    seats: int
    pulls: int
    flag: int
    """Above 0 it is on the side of team 0."""


class Tug(OpenGame[Rope, Pull], frozen=True):
    """Two teams sit alternately. Each seat pulls twice, by 0 to 3 and a die of 0 to 3.

    The team with the flag on its side wins.
    """

    name: ClassVar[str] = "tug"
    seats: ClassVar[tuple[int, ...]] = (4, 6)

    def seat_teams(self, seats: int) -> tuple[int, ...]:
        return (0, 1) * (seats // 2)

    def start(self, seats: int, rng: Random) -> Rope:
        return Rope(seats, 0, 0)

    def status(self, state: Rope) -> Turn | Over:
        if state.pulls < 2 * state.seats:
            return Turn(state.pulls % state.seats)
        lead = (state.flag > 0) - (state.flag < 0)
        return Over(*(lead, -lead) * (state.seats // 2))

    def legal(self, state: Rope, seat: int) -> list[Pull]:
        return [Pull(strength) for strength in range(4)]

    def play(self, state: Rope, seat: int, move: Pull, rng: Random) -> Rope:
        pulled = (move.strength + rng.randrange(4)) * (-1 if seat % 2 else 1)
        return Rope(state.seats, state.pulls + 1, state.flag + pulled)

    def bots(self):
        return {"steady": lambda view, seat, rng: Pull(2)}


@hookimpl
def register_games() -> list[type[Tug]]:
    return [Tug]
