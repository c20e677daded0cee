"""A plugin with roles: one seat sets a secret, and the others guess it."""

from random import Random
from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace

from pencilpit import Game, Over, Turn, hookimpl

HIGHEST = 20
GUESSES = 4


class Number(Struct, frozen=True, tag="number"):
    value: int


class Round(Struct, frozen=True):
    seats: int
    secret: int | None = None
    guesses: tuple[int, ...] = ()


class Seen(Struct, frozen=True):
    secret: int | None
    low: int
    high: int
    guesses: tuple[int, ...]


class Hilo(Game[Round, Number, Seen], frozen=True):
    """The setter picks a number from 1 to 20. Guessers take turns, and hear "higher" or "lower".

    Whoever finds it wins. After four wrong guesses the setter does.
    """

    name: ClassVar[str] = "hilo"
    seats: ClassVar[tuple[int, ...]] = (2, 3)

    def seat_roles(self, seats: int) -> tuple[str, ...]:
        return ("setter", *["guesser"] * (seats - 1))

    def start(self, seats: int, rng: Random) -> Round:
        return Round(seats)

    def status(self, state: Round) -> Turn | Over:
        made = len(state.guesses)
        if state.secret is None:
            return Turn(0)
        if state.secret in state.guesses:
            winner = 1 + (made - 1) % (state.seats - 1)
        elif made < GUESSES:
            return Turn(1 + made % (state.seats - 1))
        else:
            winner = 0
        return Over(*(1 if seat == winner else -1 for seat in range(state.seats)))

    def legal(self, state: Round, seat: int) -> list[Number]:
        return [Number(value) for value in range(1, HIGHEST + 1)]

    def play(self, state: Round, seat: int, move: Number, rng: Random) -> Round:
        if state.secret is None:
            return replace(state, secret=move.value)
        return replace(state, guesses=(*state.guesses, move.value))

    def view(self, state: Round, seat: int | None) -> Seen:
        secret = state.secret or 0
        low = max([guess + 1 for guess in state.guesses if guess < secret], default=1)
        high = min([guess - 1 for guess in state.guesses if guess > secret], default=HIGHEST)
        return Seen(state.secret if seat == 0 else None, low, high, state.guesses)

    def disguise(self, state: Round, seat: int, rng: Random) -> Round:
        if seat == 0 or state.secret is None or state.secret in state.guesses:
            return state
        seen = self.view(state, seat)
        return replace(state, secret=rng.randint(seen.low, seen.high))

    def bots(self):
        return {"hunch": lambda view, seat, rng: Number(rng.randint(view.low, view.high))}


@hookimpl
def register_games() -> list[type[Hilo]]:
    return [Hilo]
