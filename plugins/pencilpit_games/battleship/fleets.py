"""Where ships can lie. A set of squares is an integer, with bit `row * SIZE + column` for each."""

from collections.abc import Iterable
from functools import cache
from random import Random

from pencilpit_games.battleship.position import (
    HIT,
    LENGTHS,
    MISS,
    SIZE,
    SUNK,
    Fleet,
    Ship,
    ShipName,
    Waters,
    missing,
)


@cache
def berths(name: ShipName) -> dict[Ship, int]:
    """Every way in which a ship fits on the grid, with its squares."""
    starts = [(line, start) for line in range(SIZE) for start in range(SIZE - LENGTHS[name] + 1)]
    ships = [Ship(name, row, column, "across") for row, column in starts]
    ships += [Ship(name, row, column, "down") for column, row in starts]
    return {ship: sum(1 << row * SIZE + column for row, column in ship.squares()) for ship in ships}


def covered(ships: Iterable[Ship]) -> int:
    return sum(berths(ship.name)[ship] for ship in ships)


def marked(waters: Waters, marks: str) -> int:
    return sum(1 << square for square, mark in enumerate("".join(waters)) if mark in marks)


def in_order(ships: Iterable[Ship]) -> Fleet:
    return tuple(sorted(ships, key=lambda ship: list(LENGTHS).index(ship.name)))


def rest_of_fleet(placed: Fleet, rng: Random) -> Fleet:
    """The ships that complete a fleet, at random."""
    rest = _explain(missing(placed), covered(placed), 0, rng)
    assert rest is not None
    return rest


def fleet_that_fits(waters: Waters, sunk: Fleet, rng: Random) -> Fleet:
    """A random fleet that would have given these answers to these shots."""
    afloat = _explain(missing(sunk), marked(waters, MISS + SUNK), marked(waters, HIT), rng)
    assert afloat is not None
    return in_order(sunk + afloat)


def _explain(names: list[ShipName], barred: int, hits: int, rng: Random) -> Fleet | None:
    """Ships that keep off the barred squares and cover every hit, though none is hit all over."""
    if hits.bit_count() > sum(LENGTHS[name] - 1 for name in names):
        return None
    if not names:
        return ()
    first_hit = hits & -hits
    choices = [
        (ship, squares)
        for name in (names if hits else names[:1])
        for ship, squares in berths(name).items()
        if squares & first_hit == first_hit and not squares & barred and squares & ~hits
    ]
    while choices:
        ship, squares = choices.pop(rng.randrange(len(choices)))
        others = [name for name in names if name != ship.name]
        if (rest := _explain(others, barred | squares, hits & ~squares, rng)) is not None:
            return ship, *rest
    return None
