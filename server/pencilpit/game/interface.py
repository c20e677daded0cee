"""What a game is: a frozen Struct of options, with pure methods for its rules."""

from collections.abc import Callable, Mapping, Sequence
from inspect import cleandoc
from random import Random
from typing import Any, ClassVar, Generic, TypeAlias, TypeVar

import msgspec

from pencilpit.game.board import Board

State = TypeVar("State")
Move = TypeVar("Move")
View = TypeVar("View")

Strategy: TypeAlias = Callable[[View, int, Random], Move]
"""A house bot: given a view, its seat and a source of chance, it returns a legal move."""

Array: TypeAlias = Sequence[float] | Sequence["Array"]
"""Numbers in a list, or in nested lists of equal lengths."""

_MOVES_NAMED_IN_A_REFUSAL = 8


class Turn:
    """The seats that are to move. Several seats move simultaneously."""

    __slots__ = ("seats",)

    def __init__(self, *seats: int) -> None:
        self.seats = seats

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Turn) and self.seats == other.seats

    def __hash__(self) -> int:
        return hash(self.seats)

    def __repr__(self) -> str:
        return f"Turn({', '.join(map(repr, self.seats))})"


class Over:
    """The end of the game, with one payoff a seat. The higher payoff wins."""

    __slots__ = ("payoffs",)

    def __init__(self, *payoffs: float) -> None:
        self.payoffs = payoffs

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Over) and self.payoffs == other.payoffs

    def __hash__(self) -> int:
        return hash(self.payoffs)

    def __repr__(self) -> str:
        return f"Over({', '.join(map(repr, self.payoffs))})"


class Game(msgspec.Struct, Generic[State, Move, View], frozen=True):
    """The rules of a game. A subclass's fields are its options, and each needs a default.

    `start`, `status`, `legal`, `play` and `view` are required. No method may change its
    arguments, or draw chance from anything but `rng`.
    """

    name: ClassVar[str]
    """The name in URLs: lower-case letters, digits and hyphens."""
    title: ClassVar[str] = ""
    """The name for people, if it is not just `name` with capitals."""
    version: ClassVar[int] = 1
    """Raise it whenever the rules or the state change."""
    seats: ClassVar[tuple[int, ...]] = (2,)
    """The numbers of players that may play."""
    default_opening_moves: ClassVar[int] = 0
    """If above 0, `arena` and `duel` start from openings of this many moves.

    The game must then define `draw_opening_move`.
    """

    def start(self, seats: int, rng: Random) -> State:
        """The first state."""
        raise NotImplementedError

    def status(self, state: State) -> Turn | Over:
        """Who is to move, or how the game ended."""
        raise NotImplementedError

    def legal(self, state: State, seat: int) -> Sequence[Move] | None:
        """The moves of a seat that is to move. The sequence may be lazy.

        Return None where they are too many to count, and define `why_not` and `sample`.
        """
        raise NotImplementedError

    def play(self, state: State, seat: int, move: Move, rng: Random) -> State:
        """The state after a legal move."""
        raise NotImplementedError

    def view(self, state: State, seat: int | None) -> View:
        """All that a seat, or a spectator (None), may know."""
        raise NotImplementedError

    def why_not(self, state: State, seat: int, move: Move) -> str | None:
        """Why a seat that is to move may not make this move, or None if it may."""
        legal = self.legal(state, seat)
        if legal is None:
            raise NotImplementedError("legal() returned None, so the game must define why_not()")
        if move in legal:
            return None
        refusal = f"{_json(move)} is not a legal move here"
        if len(legal) > _MOVES_NAMED_IN_A_REFUSAL:
            return f"{refusal}; one that is legal is {_json(legal[0])}"
        return f"{refusal}; the legal moves are {', '.join(map(_json, legal))}"

    def sample(self, state: State, seat: int, rng: Random) -> Move:
        """A legal move drawn at random."""
        legal = self.legal(state, seat)
        if legal is None:
            raise NotImplementedError("legal() returned None, so the game must define sample()")
        return rng.choice(legal)

    def why_not_setup(self, seats: int) -> str | None:
        """Why these options and this number of seats cannot go together, or None."""
        return None

    def forfeit(self, state: State, seat: int, *args: Any, **kwargs: Any) -> Over | State | None:
        """What follows when a seat resigns or runs out of time.

        Return `Over`, or a state in which the others play on. None gives that seat and its
        team -1, and every other seat 1. To draw chance, take a third parameter, `rng`.
        """
        return None

    def seat_teams(self, seats: int) -> tuple[int, ...] | None:
        """Each seat's team, counted from 0, such as (0, 1, 0, 1). Partners are paid alike."""
        return None

    def seat_roles(self, seats: int) -> tuple[str, ...] | None:
        """Each seat's role, such as ("setter", "guesser"), if the seats do different things."""
        return None

    def payoff_range(self, seats: int) -> tuple[float, float] | None:
        """The least and the most that a seat can be paid.

        Without this or a `forfeit` of the game's own, ratings heed only who won, not by how much.
        """
        return None

    def draw_opening_move(self, state: State, seat: int, rng: Random) -> Move:
        """A public move for an opening: one where play happens, that leaves the game undecided."""
        return self.sample(state, seat, rng)

    def actions(self, seats: int) -> Sequence[Move] | None:
        """Every move that can ever be legal, once. For training, a move's number is its place here.

        Where `legal` gives None, a selection will do, so long as one of them is always legal.
        """
        return None

    def observation(self, view: View, seat: int) -> Array | None:
        """A seat's view as numbers from 0 to 1, for training. Every view gives the same shape."""
        return None

    def imagine(self, view: View, seat: int, rng: Random) -> State:
        """A state, drawn at random, that would give this seat this view."""
        raise NotImplementedError

    def disguise(self, state: State, seat: int, rng: Random) -> State:
        """The state with all that this seat must not know drawn afresh, for the leak test.

        Write it without `view`, as a second opinion. The test asks for it where it cannot tell
        what the rules show from what the view leaks.
        """
        raise NotImplementedError

    def reveal(self, state: State) -> View | None:
        """The view with every secret shown, for replays. Never asked for during play."""
        return None

    def is_secret(self, move: Move) -> bool:
        """Whether a match's list of moves hides this move from other seats until the end."""
        return True

    def is_revealed(self, state: State, seat: int, move: Move, viewer: int | None) -> bool:
        """Whether the rules now show a secret move, made earlier by `seat`, to this viewer.

        It is asked in each state after the move. From the first True on, the move is listed.
        """
        return False

    def name_move(self, view: View, seat: int, move: Move) -> str | None:
        """A move's name for people, such as "g4". The view is a spectator's, just before it."""
        return None

    def board(self, view: View, seat: int | None, *args: Any, **kwargs: Any) -> Board | None:
        """A picture of a seat's view. Its moves are offered only while that seat is to move.

        It may take any of four more parameters. `names` has each seat's player. `picks` has the
        `pick` of each element clicked so far, toward a move. `rng` is this seat's own, for a turn.
        `forfeited` has, once the match is over, the seats that gave up or ran out of time.
        """
        return None

    def bots(self) -> Mapping[str, Strategy[View, Move]]:
        """House bots by name, weakest first. The name `racer` plays as `house-racer`."""
        return {}

    @classmethod
    def rules(cls) -> str:
        """The rules page, in Markdown."""
        return cleandoc(cls.__doc__ or "")

    @classmethod
    def files(cls) -> Mapping[str, str]:
        """Public texts that bots may download, such as a word list, by file name."""
        return {}


class OpenGame(Game[State, Move, State], frozen=True):
    """A game with no secrets: everyone sees the whole state and every move."""

    def view(self, state: State, seat: int | None) -> State:
        return state

    def imagine(self, view: State, seat: int, rng: Random) -> State:
        return view

    def reveal(self, state: State) -> State:
        return state

    def is_secret(self, move: Move) -> bool:
        return False


AnyGame: TypeAlias = Game[Any, Any, Any]


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
