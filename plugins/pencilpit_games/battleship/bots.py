"""Battleship's house bots."""

from collections import Counter
from random import Random

from pencilpit_games.battleship.fleets import berths, marked, rest_of_fleet
from pencilpit_games.battleship.position import (
    HIT,
    LENGTHS,
    MISS,
    SIZE,
    SUNK,
    UNTRIED,
    Fire,
    Fleet,
    Move,
    Place,
    View,
    Waters,
    missing,
)

_FLEETS_COMPARED = 6
_WEIGHT_OF_A_HIT = 40
_RIM_BONUS = 1.15
"""Counting alone leaves the rim until last, and a good opponent knows that."""


def hunter(view: View, seat: int, rng: Random) -> Move:
    """Fires at random until it hits, and then at the squares around the hits."""
    if not view.ready[seat]:
        return Place(rest_of_fleet(view.fleets[seat], rng))
    waters = view.waters[1 - seat]
    hits, untried = _squares(waters, HIT), _squares(waters, UNTRIED)
    beside = [(r, c) for r, c in untried if any(abs(r - y) + abs(c - x) == 1 for y, x in hits)]
    return Fire(*rng.choice(beside or untried))


def admiral(view: View, seat: int, rng: Random) -> Move:
    """Fires where the ships afloat have the most ways to lie, and hides its own from such fire."""
    if not view.ready[seat]:
        ways = _ways(view.waters[seat], ())
        fleets = [rest_of_fleet(view.fleets[seat], rng) for _ in range(_FLEETS_COMPARED)]
        return Place(min(fleets, key=lambda fleet: _exposure(fleet, ways)))
    waters = view.waters[1 - seat]
    ways, untried = _ways(waters, view.fleets[1 - seat]), _squares(waters, UNTRIED)
    rng.shuffle(untried)
    rim = {0, SIZE - 1}
    return Fire(*max(untried, key=lambda at: ways[at] * (_RIM_BONUS if rim & set(at) else 1)))


def _squares(waters: Waters, mark: str) -> list[tuple[int, int]]:
    return [divmod(square, SIZE) for square, each in enumerate("".join(waters)) if each == mark]


def _ways(waters: Waters, sunk: Fleet) -> Counter[tuple[int, int]]:
    """How many ways of lying cover each square. Those that explain hits count for far more."""
    barred, hits = marked(waters, MISS + SUNK), marked(waters, HIT)
    ways: Counter[tuple[int, int]] = Counter()
    for name in missing(sunk):
        for ship, squares in berths(name).items():
            if not squares & barred and squares & ~hits:
                weight = _WEIGHT_OF_A_HIT ** (squares & hits).bit_count()
                for square in ship.squares():
                    ways[square] += weight
    return ways


def _exposure(fleet: Fleet, ways: Counter[tuple[int, int]]) -> float:
    """A short ship is the last to be found, so where it lies matters most."""
    return sum(ways[at] / LENGTHS[ship.name] ** 2 for ship in fleet for at in ship.squares())
