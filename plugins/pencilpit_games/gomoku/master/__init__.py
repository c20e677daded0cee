"""`house-master`: alpha-beta search, with a prover of wins by fours and threes."""

from collections.abc import Callable
from functools import cache, partial
from random import Random

from pencilpit import Budget
from pencilpit_games.gomoku.position import Place, Position


@cache
def load_master(size: int, exactly_five: bool) -> Callable[[Position, int, Random, Budget], Place]:
    from pencilpit_games.gomoku.master.bot import master
    from pencilpit_games.gomoku.master.geometry import Geometry

    return partial(master, Geometry(size, exactly_five))
