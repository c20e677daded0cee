"""Every game there is to simulate, and some that are awkward."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta, Struct

from pencilpit import OpenGame, Over, Turn
from pencilpit.game.discovery import discover
from tests.outside.auction import Auction
from tests.outside.hilo import Hilo
from tests.outside.nim import Nim
from tests.outside.safe import Safe
from tests.outside.tug import Tug

BUILT_IN = [plugin.cls for plugin in discover(built_in_only=True).games.values()]
OUTSIDE = [Auction, Hilo, Nim, Safe, Tug]


def name_of(game):
    return game.name


class Paint(Struct, tag="paint"):
    """It is not frozen, so it cannot be hashed."""

    post: Annotated[int, Meta(ge=0, lt=3)]
    colour: Literal["red", "blue"]


class Fence(OpenGame[list[str], Paint], frozen=True):
    """Paint three posts in turn. Its state is a list, and its schema bounds its moves."""

    name: ClassVar[str] = "fence"

    def start(self, seats, rng):
        return ["bare"] * 3

    def status(self, state):
        return Turn(state.count("bare") % 2) if "bare" in state else Over(state.count("red"), 1)

    def legal(self, state, seat):
        return [Paint(at, c) for at in range(3) if state[at] == "bare" for c in ("red", "blue")]

    def play(self, state, seat, move, rng):
        return [*state[: move.post], move.colour, *state[move.post + 1 :]]


class Say(Struct, frozen=True, tag="say"):
    text: str


class Banter(OpenGame[tuple[str, ...], Say], frozen=True):
    """Say anything new, twice each."""

    name: ClassVar[str] = "banter"

    def start(self, seats, rng):
        return ()

    def status(self, state):
        return Turn(len(state) % 2) if len(state) < 4 else Over(0, 0)

    def legal(self, state, seat):
        return None

    def why_not(self, state, seat, move):
        return "that has been said" if move.text in state else None

    def sample(self, state, seat, rng):
        return Say(f"{len(state)}: {rng.random()}")

    def play(self, state, seat, move, rng):
        return (*state, move.text)
