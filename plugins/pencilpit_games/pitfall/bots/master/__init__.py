"""`house-master`: alpha-beta over whole turns, with opposing marbles at their expected worth."""

from collections.abc import Callable
from functools import lru_cache, partial
from random import Random

from pencilpit import Budget
from pencilpit_games.pitfall.bots.planner import Options
from pencilpit_games.pitfall.moves import Move
from pencilpit_games.pitfall.view import View


@lru_cache(maxsize=64)
def load_master(options: Options) -> Callable[[View, int, Random, Budget], Move]:
    from pencilpit_games.pitfall.bots.master.bot import master
    from pencilpit_games.pitfall.bots.master.course import Course

    return partial(master, options, (Course(options.holes, 0), Course(options.holes, 1)))
