from typing import ClassVar

import pytest
from msgspec import Struct

from pencilpit import OpenGame, Turn
from pencilpit.api.operation.known_moves import read_move
from pencilpit.game.plugin import Plugin
from pencilpit.match.refusal import Refusal


class Pick(Struct, frozen=True):
    count: int
    extras: list[int] | None = None


class Picking(OpenGame[int, Pick], frozen=True):
    """Pick for ever."""

    name: ClassVar[str] = "picking"

    def start(self, seats, rng):
        return 0

    def status(self, state):
        return Turn(0)

    def legal(self, state, seat):
        return [Pick(1)]

    def play(self, state, seat, move, rng):
        return state


PLUGIN = Plugin(Picking)


def test_a_known_move_does_not_let_in_one_that_python_finds_equal():
    assert read_move(PLUGIN, {"count": 1}, "$") == (Pick(1), b'{"count":1,"extras":null}')
    with pytest.raises(Refusal, match=r"got `bool` - at `\$\.move\.count`"):
        read_move(PLUGIN, {"count": True}, "$")


def test_matches_share_only_moves_that_cannot_be_changed():
    def read_twice(sent):
        return (read_move(PLUGIN, sent, "$")[0] for _ in range(2))

    first, second = read_twice({"count": 2})
    assert first is second
    first, second = read_twice({"count": 2, "extras": [3]})
    first.extras.clear()
    assert second == Pick(2, [3])
