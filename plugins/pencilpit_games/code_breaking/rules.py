"""The course of a code-breaking game: hide a secret each, then guess in turn."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import starmap
from random import Random
from typing import Annotated, Any, ClassVar, Literal, Protocol, TypeAlias, TypeVar, overload

from msgspec import Meta, Struct
from msgspec.structs import astuple

from pencilpit import Game, Over, Turn
from pencilpit_games.code_breaking.codes import Clue, Codes, score


class _HasCode(Protocol):
    @property
    def code(self) -> str: ...


Move = TypeVar("Move", bound=_HasCode)
View = TypeVar("View")
_Answer = TypeVar("_Answer")

Phase: TypeAlias = Annotated[
    Literal["hiding", "guessing", "over"],
    Meta(description="`hiding` lasts until both seats have chosen a secret."),
]
Secrets: TypeAlias = Annotated[
    tuple[str | None, str | None],
    Meta(description="By seat. Until the game is over, you see your own and no other."),
]
Guesses: TypeAlias = Annotated[
    tuple[tuple[_Answer, ...], tuple[_Answer, ...]],
    Meta(description="By the seat that made them, oldest first. Everyone sees them all."),
]

_BOTH, _FIRST, _SECOND = Turn(0, 1), Turn(0), Turn(1)


class State(Struct, frozen=True, array_like=True, gc=False):
    secrets: tuple[str, str]
    """Empty until chosen."""
    clues: tuple[tuple[Clue, ...], tuple[Clue, ...]]
    """By the seat that guessed."""


class CodeBreaking(Game[State, Move, View], frozen=True, kw_only=True):
    """A subclass says what a code is, and gives the types that go over the wire."""

    secret_type: ClassVar[type[Any]]
    guess_type: ClassVar[type[Any]]
    answer_type: ClassVar[type[Any]]
    """Has the three fields of a `Clue`, under the game's own names."""
    view_type: ClassVar[type[Any]]
    """Has the fields `phase`, `secrets` and `guesses`."""

    max_rounds: Annotated[
        int, Meta(ge=1, le=100, description="The guesses that each seat gets before it is a draw.")
    ] = 30

    def codes(self) -> Codes:
        raise NotImplementedError

    def why_not_code(self, code: str) -> str | None:
        """Why a code that fits the move's schema is still not one of `codes()`, or None."""
        return None

    def start(self, seats: int, rng: Random) -> State:
        return State(("", ""), ((), ()))

    def status(self, state: State) -> Turn | Over:
        first, second = state.clues
        if len(first) > len(second):
            # Even when seat 0 has just solved it: rounds are always played out.
            return _SECOND
        secrets = state.secrets
        if not first:
            if secrets[1]:
                return _FIRST
            return _SECOND if secrets[0] else _BOTH
        first_solved, second_solved = first[-1][0] == secrets[1], second[-1][0] == secrets[0]
        if first_solved or second_solved or len(first) == self.max_rounds:
            return Over(first_solved - second_solved, second_solved - first_solved)
        return _FIRST

    def legal(self, state: State, seat: int) -> Sequence[Move]:
        return code_moves(
            self.codes(), self.guess_type if state.secrets[seat] else self.secret_type
        )

    def why_not(self, state: State, seat: int, move: Move) -> str | None:
        if state.secrets[seat]:
            if type(move) is self.secret_type:
                return 'your secret is already chosen; send a move of type "guess"'
        elif type(move) is self.guess_type:
            return 'choose your secret before you guess; send a move of type "secret"'
        return self.why_not_code(move.code)

    def play(self, state: State, seat: int, move: Move, rng: Random) -> State:
        secrets, clues = state.secrets, state.clues
        if not secrets[seat]:
            return State((secrets[0], move.code) if seat else (move.code, secrets[1]), clues)
        own = (*clues[seat], score(secrets[1 - seat], move.code))
        return State(secrets, (clues[0], own) if seat else (own, clues[1]))

    def view(self, state: State, seat: int | None) -> View:
        return self._view(state, seat == 0, seat == 1)

    def reveal(self, state: State) -> View:
        return self._view(state, True, True)

    def is_secret(self, move: Move) -> bool:
        return type(move) is self.secret_type

    def actions(self, seats: int) -> Sequence[Move]:
        return code_moves(self.codes(), self.secret_type, self.guess_type)

    def observation(self, view: Any, seat: int) -> list[list[list[float]]]:
        """For this seat and then the other: a row for its secret, and one for each round."""
        return [
            clue_rows(
                self.codes(),
                [(view.secrets[each] or "", 0, 0), *clues_of(view, each)],
                1 + self.max_rounds,
            )
            for each in (seat, 1 - seat)
        ]

    def imagine(self, view: Any, seat: int, rng: Random) -> State:
        clues = clues_of(view, 0), clues_of(view, 1)
        secrets = [secret or "" for secret in view.secrets]
        if view.phase == "guessing":
            codes = self.codes()
            secrets[1 - seat] = codes.choice(codes.fitting(clues[seat]), rng)
        return State((secrets[0], secrets[1]), clues)

    def _view(self, state: State, show_first: bool, show_second: bool) -> View:
        first, second = state.secrets
        phase: Phase = "guessing" if first and second else "hiding"
        if type(self.status(state)) is Over:
            phase, show_first, show_second = "over", True, True
        answer, clues = self.answer_type, state.clues
        view: View = self.view_type(
            phase,
            (first if first and show_first else None, second if second and show_second else None),
            (tuple(starmap(answer, clues[0])), tuple(starmap(answer, clues[1]))),
        )
        return view


def clues_of(view: Any, seat: int) -> tuple[Clue, ...]:
    """A seat's guesses and their answers, from the view of any code-breaking game."""
    return tuple(map(astuple, view.guesses[seat]))


def clue_rows(codes: Codes, clues: Sequence[Clue], rows: int) -> list[list[float]]:
    """A row of numbers for each clue, its code one-hot and then its answer, padded with zeros."""
    table = [[0.0] * (codes.length * len(codes.symbols) + 2) for _ in range(rows)]
    for row, (code, placed, misplaced) in zip(table, clues, strict=False):
        for place, symbol in enumerate(code):
            row[place * len(codes.symbols) + codes.symbols.index(symbol)] = 1.0
        row[-2:] = placed / codes.length, misplaced / codes.length
    return table


class _Moves(Sequence[Move]):
    """For each kind of move, one for each code, made when it is read."""

    def __init__(self, codes: Codes, *kinds: Callable[[str], Move]) -> None:
        self._kinds = kinds
        self._codes = codes
        self._numbers = range(len(kinds) * codes.count)

    def __len__(self) -> int:
        return len(self._numbers)

    @overload
    def __getitem__(self, index: int) -> Move: ...
    @overload
    def __getitem__(self, index: slice) -> list[Move]: ...
    def __getitem__(self, index: int | slice) -> Move | list[Move]:
        if isinstance(index, slice):
            return [self[number] for number in self._numbers[index]]
        kind, number = divmod(self._numbers[index], self._codes.count)
        return self._kinds[kind](self._codes.code(number))

    def __contains__(self, move: Any) -> bool:
        return type(move) in self._kinds and move.code in self._codes


code_moves: Callable[..., _Moves[Any]] = cache(_Moves)
