from random import Random
from time import thread_time

import msgspec

from pencilpit import OpenGame, Turn
from pencilpit.game.plugin import Plugin
from pencilpit.match.guard import rule_time_limit
from pencilpit.match.position import Position


class Unlisted(OpenGame[int, int], frozen=True):
    name = "unlisted"

    def start(self, seats, rng):
        return 0

    def status(self, state):
        return Turn(0)

    def legal(self, state, seat):
        return None

    def sample(self, state, seat, rng):
        until = thread_time() + 0.005
        while thread_time() < until:
            pass
        return 7

    def play(self, state, seat, move, rng):
        return state


def test_draws_that_together_outlast_the_time_limit_all_come():
    position = Position.start(Plugin(Unlisted), b"{}", 2, b"seed")
    with rule_time_limit(0.5):
        count, moves = position.legal_sample(0, 200, Random(0))
    assert (count, msgspec.json.decode(moves)) == (None, [7] * 200)
