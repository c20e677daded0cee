"""Small games that are right, one for each way of having secrets. Tests break them."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from pencilpit import Button, Buttons, Cell, Game, Grid, OpenGame, Over, Text, Turn, hookimpl


def higher_wins(first, second):
    return Over((first > second) - (first < second), (second > first) - (second < first))


def put(pair, seat, value):
    return (pair[0], value) if seat else (value, pair[1])


class Track(Struct, frozen=True):
    steps: list[int]
    seats: int


class Race(OpenGame[Track, int], frozen=True):
    """Add 1, 2 or 3 in turn. Whoever reaches the goal wins."""

    name: ClassVar[str] = "race"
    seats: ClassVar[tuple[int, ...]] = (2, 3)

    goal: Annotated[int, Meta(ge=1, le=20)] = 12

    def start(self, seats, rng):
        return Track([], seats)

    def status(self, state):
        if sum(state.steps) < self.goal:
            return Turn(len(state.steps) % state.seats)
        winner = (len(state.steps) - 1) % state.seats
        return Over(*(1 if seat == winner else -1 for seat in range(state.seats)))

    def legal(self, state, seat):
        return [1, 2, 3]

    def play(self, state, seat, move, rng):
        return replace(state, steps=[*state.steps, move])

    def board(self, view, seat):
        return [Buttons([Button(str(step), step) for step in (1, 2, 3)])]


DOORS = range(6)


class Hide(Struct, frozen=True, tag="hide"):
    door: int


class Open(Struct, frozen=True, tag="open"):
    door: int


class House(Struct, frozen=True):
    coins: tuple[int | None, int | None]
    opened: tuple[int, ...]


class Hall(Struct, frozen=True):
    coin: int | None
    hidden: int
    opened: tuple[int, ...]
    extra: tuple[int, ...] = ()


class Doors(Game[House, Hide | Open, Hall], frozen=True):
    """A secret that a move makes. Each hides a coin in turn, then opens the other's doors."""

    name: ClassVar[str] = "doors"

    def start(self, seats, rng):
        return House((None, None), ())

    def status(self, state):
        if None in state.coins:
            return Turn(state.coins.index(None))
        seat = len(state.opened) % 2
        if state.opened and state.opened[-1] == state.coins[seat]:
            return higher_wins(seat, 1 - seat)
        return Turn(seat)

    def legal(self, state, seat):
        if state.coins[seat] is None:
            return [Hide(door) for door in DOORS]
        return [Open(door) for door in DOORS if door not in state.opened[seat::2]]

    def play(self, state, seat, move, rng):
        if isinstance(move, Hide):
            return replace(state, coins=put(state.coins, seat, move.door))
        return replace(state, opened=(*state.opened, move.door))

    def view(self, state, seat):
        coin = None if seat is None else state.coins[seat]
        return Hall(coin, 2 - state.coins.count(None), state.opened)

    def imagine(self, view, seat, rng):
        other = rng.choice(self.suspects(view, seat)) if view.hidden > 1 - seat else None
        return House(put((other, other), seat, view.coin), view.opened)

    def suspects(self, view, seat):
        return [door for door in DOORS if door not in view.opened[seat::2]]

    def is_secret(self, move):
        return isinstance(move, Hide)


CARDS = range(12)


class Deal(Struct, frozen=True):
    hands: tuple[frozenset[int], frozenset[int]]
    played: tuple[int, ...]


class Hand(Struct, frozen=True):
    cards: frozenset[int]
    played: tuple[int, ...]
    extra: tuple[int, ...] = ()


class Tricks(Game[Deal, int, Hand], frozen=True):
    """A secret that chance makes. Each is dealt three cards, and the higher takes each trick."""

    name: ClassVar[str] = "tricks"

    def start(self, seats, rng):
        cards = rng.sample(CARDS, 6)
        return Deal((frozenset(cards[:3]), frozenset(cards[3:])), ())

    def status(self, state):
        if len(state.played) < 6:
            return Turn(len(state.played) % 2)
        tricks = sum(map(int.__gt__, state.played[::2], state.played[1::2]))
        return higher_wins(tricks, 3 - tricks)

    def legal(self, state, seat):
        return sorted(state.hands[seat])

    def play(self, state, seat, move, rng):
        return Deal(put(state.hands, seat, state.hands[seat] - {move}), (*state.played, move))

    def view(self, state, seat):
        return Hand(frozenset() if seat is None else state.hands[seat], state.played)

    def imagine(self, view, seat, rng):
        unseen = [card for card in CARDS if card not in view.cards and card not in view.played]
        other = frozenset(rng.sample(unseen, 3 - len(view.played[1 - seat :: 2])))
        return Deal(put((other, other), seat, view.cards), view.played)

    def is_secret(self, move):
        return False


Sign = Literal["rock", "paper", "scissors"]
SIGNS = ["rock", "paper", "scissors"]


class Throws(Struct, frozen=True):
    now: tuple[Sign | None, Sign | None]
    past: tuple[tuple[Sign, Sign], ...]


class Roshambo(Game[Throws, Sign, Throws], frozen=True):
    """Moves made at the same time. Three rounds of rock, paper, scissors."""

    name: ClassVar[str] = "roshambo"

    def start(self, seats, rng):
        return Throws((None, None), ())

    def status(self, state):
        if len(state.past) < 3:
            return Turn(*(seat for seat in (0, 1) if state.now[seat] is None))
        gaps = [(SIGNS.index(first) - SIGNS.index(second)) % 3 for first, second in state.past]
        return higher_wins(gaps.count(1), gaps.count(2))

    def legal(self, state, seat):
        return SIGNS

    def play(self, state, seat, move, rng):
        now = put(state.now, seat, move)
        return replace(state, now=now) if None in now else Throws((None, None), (*state.past, now))

    def view(self, state, seat):
        return replace(state, now=tuple(state.now[s] if s == seat else None for s in (0, 1)))

    def imagine(self, view, seat, rng):
        return view


class Sale(Struct, frozen=True):
    bids: tuple[int | None, int | None]
    past: tuple[tuple[int, int], ...]
    lots: tuple[int, int]


class SealedBids(Game[Sale, int, Sale], frozen=True):
    """Secrets that the rules reveal. Both bid for each of three lots, and then see the bids."""

    name: ClassVar[str] = "sealed-bids"

    def start(self, seats, rng):
        return Sale((None, None), (), (0, 0))

    def status(self, state):
        if len(state.past) < 3:
            return Turn(*(seat for seat in (0, 1) if state.bids[seat] is None))
        return higher_wins(*state.lots)

    def legal(self, state, seat):
        return [1, 2, 3]

    def play(self, state, seat, move, rng):
        bids, lots = put(state.bids, seat, move), state.lots
        if None in bids:
            return replace(state, bids=bids)
        if (buyer := self.buyer(bids, seat, rng)) is not None:
            lots = put(lots, buyer, lots[buyer] + 1)
        return Sale((None, None), (*state.past, bids), lots)

    def buyer(self, bids, last, rng):
        return None if bids[0] == bids[1] else bids.index(max(bids))

    def view(self, state, seat):
        return replace(state, bids=tuple(state.bids[s] if s == seat else None for s in (0, 1)))

    def imagine(self, view, seat, rng):
        return view

    def is_revealed(self, state, seat, move, viewer):
        return state.bids[seat] is None

    def name_move(self, view, seat, move):
        return f"{move} for lot {len(view.past) + 1}"

    def board(self, view, seat):
        return [Buttons([Button(f"Bid {coins}", coins) for coins in (1, 2, 3)])]


class Word(OpenGame[str, str], frozen=True):
    """A move that is built by clicks. One player spells a word of three letters from A to F."""

    name: ClassVar[str] = "word"
    seats: ClassVar[tuple[int, ...]] = (1,)

    def start(self, seats, rng):
        return ""

    def status(self, state):
        return Over(1) if state else Turn(0)

    def legal(self, state, seat):
        return None

    def why_not(self, state, seat, move):
        return None if len(move) == 3 and set(move) <= set("ABCDEF") else "not such a word"

    def sample(self, state, seat, rng):
        return "".join(rng.choices("ABCDEF", k=3))

    def play(self, state, seat, move, rng):
        return move

    def board(self, view, seat, names, picks):
        word, is_whole = view or "".join(picks), len(picks) == 3
        letters = [
            Cell(letter, name=letter, pick="" if is_whole else letter) for letter in "ABCDEF"
        ]
        return [
            Text(f"{names[0]} spells {word}…"),
            Grid([letters]),
            Buttons([Button("Send", word)] if is_whole else []),
        ]


@hookimpl
def register_games():
    return [SealedBids, Word]
