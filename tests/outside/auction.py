"""A plugin for four seats that move at once. It declares no trait, as in the first release."""

from random import Random
from typing import Annotated, ClassVar

from msgspec import Meta, Struct
from msgspec.structs import replace

from pencilpit import Game, Over, Turn, hookimpl

PURSE = 10


class Bid(Struct, frozen=True, tag="bid"):
    coins: int


class Sale(Struct, frozen=True):
    lots: tuple[int, ...]
    purses: tuple[int, ...]
    points: tuple[int, ...]
    bids: tuple[int | None, ...]
    gone: tuple[int, ...] = ()


class Seen(Struct, frozen=True):
    lots: tuple[int, ...]
    purses: tuple[int, ...]
    points: tuple[int, ...]
    own_bid: int | None


class Auction(Game[Sale, Bid, Seen], frozen=True):
    """Everyone makes a sealed bid for each lot, and pays it. The one highest bid scores the lot.

    A seat that forfeits is paid -1, and the others play on.
    """

    name: ClassVar[str] = "auction"
    seats: ClassVar[tuple[int, ...]] = (4,)

    lots: Annotated[int, Meta(ge=1, le=9)] = 3

    def start(self, seats: int, rng: Random) -> Sale:
        lots = tuple(rng.randint(1, 9) for _ in range(self.lots))
        return Sale(lots, (PURSE,) * seats, (0,) * seats, (None,) * seats)

    def status(self, state: Sale) -> Turn | Over:
        if state.lots and len(state.gone) < len(state.bids) - 1:
            return Turn(*_bidders(state))
        return Over(*(-1 if seat in state.gone else p for seat, p in enumerate(state.points)))

    def legal(self, state: Sale, seat: int) -> list[Bid]:
        return [Bid(coins) for coins in range(state.purses[seat] + 1)]

    def play(self, state: Sale, seat: int, move: Bid, rng: Random) -> Sale:
        return _settled(replace(state, bids=_with(state.bids, seat, move.coins)))

    def forfeit(self, state: Sale, seat: int) -> Sale:
        bids = _with(state.bids, seat, None)
        return _settled(replace(state, bids=bids, gone=tuple(sorted((*state.gone, seat)))))

    def view(self, state: Sale, seat: int | None) -> Seen:
        own = None if seat is None else state.bids[seat]
        return Seen(state.lots, state.purses, state.points, own)

    def disguise(self, state: Sale, seat: int, rng: Random) -> Sale:
        bids = tuple(
            bid if bid is None or each == seat else rng.randint(0, state.purses[each])
            for each, bid in enumerate(state.bids)
        )
        return replace(state, bids=bids)

    def bots(self):
        return {"thrifty": _thrifty}


def _thrifty(view: Seen, seat: int, rng: Random) -> Bid:
    """Spends on each lot its share of what is left."""
    share = view.purses[seat] * view.lots[0] / sum(view.lots)
    return Bid(min(view.purses[seat], int(share + rng.random())))


def _with(values, seat, value):
    return (*values[:seat], value, *values[seat + 1 :])


def _bidders(state: Sale) -> list[int]:
    return [seat for seat, bid in enumerate(state.bids) if bid is None and seat not in state.gone]


def _settled(state: Sale) -> Sale:
    if _bidders(state):
        return state
    paid, points = [bid or 0 for bid in state.bids], state.points
    if paid.count(max(paid)) == 1:
        buyer = paid.index(max(paid))
        points = _with(points, buyer, points[buyer] + state.lots[0])
    purses = tuple(purse - bid for purse, bid in zip(state.purses, paid, strict=True))
    return Sale(state.lots[1:], purses, points, (None,) * len(paid), state.gone)


@hookimpl
def register_games() -> list[type[Auction]]:
    return [Auction]
