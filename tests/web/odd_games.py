"""Games that draw what the built-in ones do not, and say things that look like markup."""

from typing import ClassVar, Literal

from msgspec import Struct

from pencilpit import (
    Cell,
    Dot,
    Drawing,
    Field,
    Grid,
    Line,
    OpenGame,
    Over,
    Polygon,
    Table,
    Text,
    Turn,
    hookimpl,
)

MARKUP = "</script><img src=x onerror=alert(1)>"
CORNERS = [(0, 0), (4, 0), (2, 3)]


class Triangle(OpenGame[list[int], int], frozen=True):
    """<script>alert(1)</script> Draw a side. ![picture](/picture.png) [link](javascript:alert(1))

    | Sides | Winner |
    |---:|:---:|
    | 3 | Whoever draws the last |
    """

    name: ClassVar[str] = "triangle"
    title: ClassVar[str] = f"Triangle {MARKUP}"

    def start(self, seats, rng):
        return []

    def status(self, state):
        return Turn(len(state) % 2) if len(state) < 3 else Over(1, -1)

    def legal(self, state, seat):
        return [side for side in range(3) if side not in state]

    def play(self, state, seat, move, rng):
        return [*state, move]

    def board(self, view, seat):
        sides = [(*CORNERS[side], *CORNERS[side - 1]) for side in range(3)]
        lines = [
            Line(*ends, seat=view.index(side) % 2) if side in view else Line(*ends, move=side)
            for side, ends in enumerate(sides)
        ]
        return [
            Text(MARKUP),
            Drawing(4, 3, lines, [Dot(*corner) for corner in CORNERS]),
            Table([MARKUP], [[[Cell(MARKUP, label=MARKUP)]]], title=MARKUP),
        ]


class Order(Struct, frozen=True, tag="order"):
    dish: Literal["soup", "pie"]
    sizes: list[int]
    note: str | None = None
    hot: bool = False


class Leave(Struct, frozen=True, tag="leave"):
    pass


class Menu(OpenGame[list[Order | Leave], Order | Leave], frozen=True):
    """One player orders, or leaves. It has no board, and its moves cannot be listed."""

    name: ClassVar[str] = "menu"
    seats: ClassVar[tuple[int, ...]] = (1,)

    def start(self, seats, rng):
        return []

    def status(self, state):
        return Over(len(state)) if Leave() in state else Turn(0)

    def legal(self, state, seat):
        return None

    def why_not(self, state, seat, move):
        return "order at least one size" if isinstance(move, Order) and not move.sizes else None

    def sample(self, state, seat, rng):
        return Leave()

    def play(self, state, seat, move, rng):
        return [*state, move]


class Sampler(OpenGame[list[int], int], frozen=True):
    """One player names two numbers."""

    name: ClassVar[str] = "sampler"
    seats: ClassVar[tuple[int, ...]] = (1,)

    def start(self, seats, rng):
        return []

    def status(self, state):
        return Over(1) if len(state) == 2 else Turn(0)

    def legal(self, state, seat):
        return range(-20, 20)

    def play(self, state, seat, move, rng):
        return [*state, move]

    def board(self, view, seat):
        tiles = [
            Polygon([(x, 0), (x + 2, 0), (x + 1, 2)], label=label, move=move)
            for x, label, move in ((0, "west", 1), (2, "east", 2))
        ]
        arch = Line(0, 4, 4, 4, seat=0, through=[(2, 2.5)], label="arch")
        dots = [Dot(1, 4, label="spot", move=3), Dot(3, 4, seat=0)]
        return [
            Text(" o\n/|\\", monospaced=True),
            *(Grid([[Cell()] * 4], title=title) for title in ("Ours", "Theirs")),
            Drawing(4, 4, [arch], dots, tiles),
            Field("Any number", "$0", numeric=True),
        ]


@hookimpl
def register_games():
    return [Triangle, Menu, Sampler]
