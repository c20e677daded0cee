"""Random matches that are the same every time, from which to learn what a game never declared."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from pencilpit.game.chance import Chance
from pencilpit.game.interface import Turn
from pencilpit.sim.rulebook import Rulebook

_LONGEST_MATCH = 2000


def seeded_positions(rules: Rulebook) -> Iterator[tuple[Any, tuple[int, ...]]]:
    """States without end, each with its seats to move. A trained policy relies on them."""
    game = rules.game
    for match in count():
        rng = Chance(b"seeded play", match)
        state = game.start(rules.seats, rng)
        for _ in range(_LONGEST_MATCH):
            status = game.status(state)
            yield state, (seats := status.seats if isinstance(status, Turn) else ())
            if not seats:
                break
            seat = min(seats)
            state = game.play(state, seat, game.sample(state, seat, rng), rng)
