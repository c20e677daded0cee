"""A game with a deal, secret moves made at once, and a rule that can be told to fail."""

from typing import ClassVar

from msgspec import Struct

from pencilpit import Game, Over, Turn, hookimpl


class Bid(Struct, frozen=True, tag="bid"):
    amount: int


class Deal(Struct, frozen=True):
    cards: tuple[int, ...]
    bids: tuple[int | None, ...]


class Dealt(Game[Deal, Bid, int | None], frozen=True):
    """Each seat is dealt a card, and all bid at once. The highest card plus bid wins."""

    name: ClassVar[str] = "dealt"
    seats: ClassVar[tuple[int, ...]] = (2, 3)

    fails_on: int = -1

    def start(self, seats, rng):
        return Deal(tuple(rng.sample(range(10**9), seats)), (None,) * seats)

    def status(self, state):
        if waiting := [seat for seat, bid in enumerate(state.bids) if bid is None]:
            return Turn(*waiting)
        totals = [card + bid for card, bid in zip(state.cards, state.bids, strict=True)]
        return Over(*(1 if total == max(totals) else -1 for total in totals))

    def legal(self, state, seat):
        return [Bid(amount) for amount in range(600)]

    def play(self, state, seat, move, rng):
        if move.amount == self.fails_on:
            raise ValueError("the rules are broken")
        return Deal(state.cards, (*state.bids[:seat], move.amount, *state.bids[seat + 1 :]))

    def view(self, state, seat):
        return None if seat is None else state.cards[seat]


@hookimpl
def register_games():
    return [Dealt]
