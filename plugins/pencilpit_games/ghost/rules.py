"""The rules of Ghost."""

from collections.abc import Mapping, Sequence
from random import Random
from string import ascii_lowercase
from typing import Annotated, ClassVar

from msgspec import Meta
from msgspec.structs import replace

from pencilpit import Board, OpenGame, Over, Strategy, Turn
from pencilpit_games.ghost.board import draw
from pencilpit_games.ghost.bots import solver, speller
from pencilpit_games.ghost.position import Add, Challenge, Move, Position, Reason, Round
from pencilpit_games.ghost.words import Downloads, starting_with
from pencilpit_games.rules_pages import rules_page_of

TOO_LONG = 30
"""Longer than any word. Without a limit, players who never challenge would never finish."""

_SEATS = tuple(f"Seat {seat}" for seat in range(6))
_LETTERS = tuple(map(Add, ascii_lowercase))
_EVERY_MOVE: tuple[Move, ...] = (*_LETTERS, Challenge())


class Ghost(OpenGame[Position, Move], frozen=True):
    """Add letters in turn toward a word, without being the one to complete it."""

    name: ClassVar[str] = "ghost"
    seats: ClassVar[tuple[int, ...]] = (2, 3, 4, 5, 6)

    lives: Annotated[int, Meta(ge=1, le=5, description="Lost rounds that put a player out.")] = 5

    def start(self, seats: int, rng: Random) -> Position:
        return Position("", seat=0, opener=0, losses=(0,) * seats, out=(), last_round=None)

    def status(self, state: Position) -> Turn | Over:
        last = len(state.losses) - 1
        if len(state.out) < last:
            return Turn(state.seat)
        places = [state.out.index(seat) if seat in state.out else last for seat in range(last + 1)]
        return Over(*(2 * place - last for place in places))

    def legal(self, state: Position, seat: int) -> Sequence[Move]:
        return _EVERY_MOVE if state.fragment else _LETTERS

    def why_not(self, state: Position, seat: int, move: Move) -> str | None:
        if isinstance(move, Challenge) and not state.fragment:
            return "there is nothing to challenge yet; open the round with a letter"
        return None

    def play(self, state: Position, seat: int, move: Move, rng: Random) -> Position:
        if isinstance(move, Challenge):
            if starting_with(state.fragment):
                return self._lose_round(state, state.fragment, seat, "wrong_challenge")
            return self._lose_round(state, state.fragment, state.neighbour(seat, -1), "bluff")
        fragment = state.fragment + move.letter
        if starting_with(fragment) == fragment:
            return self._lose_round(state, fragment, seat, "word")
        if len(fragment) == TOO_LONG:
            return self._lose_round(state, fragment, seat, "too_long")
        return replace(state, fragment=fragment, seat=state.neighbour(seat))

    def forfeit(self, state: Position, seat: int) -> Over | Position:
        if seat not in state.out:
            state = _new_round(replace(state, out=(*state.out, seat)))
        status = self.status(state)
        return status if isinstance(status, Over) else state

    def _lose_round(self, state: Position, fragment: str, loser: int, reason: Reason) -> Position:
        losses = tuple(lost + (seat == loser) for seat, lost in enumerate(state.losses))
        out = (*state.out, loser) if losses[loser] == self.lives else state.out
        last_round = Round(fragment, loser, reason, starting_with(fragment))
        return _new_round(replace(state, losses=losses, out=out, last_round=last_round))

    def actions(self, seats: int) -> tuple[Move, ...]:
        return _EVERY_MOVE

    def observation(self, view: Position, seat: int) -> list[float]:
        """26 numbers for each letter of the fragment, then four for each seat from this one on."""
        numbers = [0.0] * (TOO_LONG * len(_LETTERS))
        for place, letter in enumerate(view.fragment):
            numbers[place * len(_LETTERS) + ascii_lowercase.index(letter)] = 1.0
        for each in (*range(seat, len(view.losses)), *range(seat)):
            lost = view.losses[each] / self.lives
            numbers += lost, each in view.out, each == view.seat, each == view.opener
        return numbers

    def name_move(self, view: Position, seat: int, move: Move) -> str:
        if isinstance(move, Challenge):
            return f"challenge {view.fragment.upper()}"
        return f"{view.fragment.upper()}+{move.letter.upper()}".removeprefix("+")

    def board(
        self,
        view: Position,
        seat: int | None,
        names: Sequence[str] = _SEATS,
        forfeited: Sequence[int] = (),
    ) -> Board:
        shown = replace(view, out=tuple(dict.fromkeys((*view.out, *forfeited))))
        return draw(shown, seat, names, self.legal(view, view.seat), self.lives)

    def bots(self) -> Mapping[str, Strategy[Position, Move]]:
        return {"speller": speller, "solver": solver}

    rules = rules_page_of(__package__)

    @classmethod
    def files(cls) -> Mapping[str, str]:
        return Downloads()


def _new_round(state: Position) -> Position:
    opener = state.neighbour(state.opener)
    return replace(state, fragment="", seat=opener, opener=opener)
