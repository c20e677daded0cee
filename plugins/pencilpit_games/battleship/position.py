"""Battleship's moves, state and view."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

SIZE = 10
ShipName: TypeAlias = Literal["carrier", "battleship", "cruiser", "submarine", "destroyer"]
LENGTHS: dict[ShipName, int] = {
    "carrier": 5,
    "battleship": 4,
    "cruiser": 3,
    "submarine": 3,
    "destroyer": 2,
}
UNTRIED, MISS, HIT, SUNK = ".ox#"

_Row: TypeAlias = Annotated[int, Meta(ge=0, lt=SIZE, description="From 0 at the top.")]
_Column: TypeAlias = Annotated[int, Meta(ge=0, lt=SIZE, description="From 0 at the left.")]
_LENGTHS_IN_WORDS = f"In squares: {', '.join(f'{name} {n}' for name, n in LENGTHS.items())}."


class Ship(Struct, frozen=True, gc=False):
    """A ship, which runs across or down from its top left square."""

    name: Annotated[ShipName, Meta(description=_LENGTHS_IN_WORDS)]
    row: _Row
    column: _Column
    direction: Annotated[Literal["across", "down"], Meta(description="Across is to the right.")]

    def squares(self) -> list[tuple[int, int]]:
        steps = range(LENGTHS[self.name])
        if self.direction == "across":
            return [(self.row, self.column + step) for step in steps]
        return [(self.row + step, self.column) for step in steps]


class Place(Struct, frozen=True, gc=False, tag="place"):
    """Hide your whole fleet, or some of the ships that you have yet to place."""

    ships: Annotated[
        tuple[Ship, ...],
        Meta(min_length=1, max_length=len(LENGTHS), description="Each name at most once."),
    ]


class Fire(Struct, frozen=True, gc=False, tag="fire"):
    """Fire at a square of your opponent's grid that you have not tried."""

    row: _Row
    column: _Column


Move: TypeAlias = Place | Fire
Fleet: TypeAlias = tuple[Ship, ...]
Waters: TypeAlias = tuple[str, ...]
"""What the shots at one seat's grid have shown, top row first."""


class State(Struct, frozen=True, array_like=True, gc=False):
    fleets: tuple[Fleet, Fleet]
    waters: tuple[Waters, Waters]
    last: tuple[Fire | None, Fire | None]
    shots: int
    winner: int | None


class View(Struct, frozen=True, gc=False):
    """Both grids. Each pair is by the seat that owns the grid, not the one that fires at it."""

    phase: Annotated[
        Literal["placing", "firing", "over"],
        Meta(description="`placing` lasts until both fleets are complete."),
    ]
    ready: Annotated[tuple[bool, bool], Meta(description="Whether the fleet is complete.")]
    fleets: Annotated[
        tuple[Fleet, Fleet],
        Meta(description="Your own ships, and others once they are sunk or the game is over."),
    ]
    waters: Annotated[
        tuple[Waters, Waters],
        Meta(description="Top row first. `.` is untried, `o` a miss, `x` a hit and `#` sunk."),
    ]
    last: Annotated[
        tuple[Fire | None, Fire | None], Meta(description="The latest shot at the grid.")
    ]


def is_sunk(ship: Ship, waters: Waters) -> bool:
    return waters[ship.row][ship.column] == SUNK


def missing(fleet: Fleet) -> list[ShipName]:
    """The ships that are not in a fleet, longest first."""
    placed = [ship.name for ship in fleet]
    return [name for name in LENGTHS if name not in placed]
