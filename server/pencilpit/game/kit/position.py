"""A position of a trial match, with the playthrough that led to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from pencilpit.game.board import Board
from pencilpit.game.chance import Chance
from pencilpit.game.extras import after_forfeit, board_of, seat_names
from pencilpit.game.interface import AnyGame, Over, Turn
from pencilpit.game.plugin import Plugin

LONGEST_PLAYOUT = 1000
"""Of the random play with which a check follows a position up."""

RESIGNS = object()
"""Stands in a playthrough in place of a move."""


@dataclass(frozen=True)
class GameSetup:
    plugin: Plugin
    game: AnyGame
    seats: int


@dataclass(eq=False)
class TracedPosition:
    """Its state is worked out on first use, so a move that raises is still in its playthrough."""

    setup: GameSetup
    seed: int
    before: Self | None = None
    seat: int = -1
    move: Any = None
    step: int = 0
    resigned: frozenset[int] = frozenset()

    def after(self, seat: int, move: Any) -> "TracedPosition":
        resigned = self.resigned | {seat} if move is RESIGNS else self.resigned
        return TracedPosition(self.setup, self.seed, self, seat, move, self.step + 1, resigned)

    def reseeded(self, seed: int) -> "TracedPosition":
        """The same last move, with other luck."""
        return TracedPosition(
            self.setup, seed, self.before, self.seat, self.move, self.step, self.resigned
        )

    @property
    def game(self) -> AnyGame:
        return self.setup.game

    @property
    def viewers(self) -> list[int | None]:
        return [*range(self.setup.seats), None]

    @property
    def follows_a_move(self) -> bool:
        return self.before is not None and self.move is not RESIGNS

    @property
    def method(self) -> str:
        """The game's method that makes this position's state."""
        return "start" if self.before is None else "forfeit" if self.move is RESIGNS else "play"

    @property
    def was_simultaneous(self) -> bool:
        """Whether the last move was one of several made at the same time."""
        if (before := self.before) is None:
            return False
        waited = before.before and before.seat != self.seat and self.seat in before.before.to_move
        return len(before.to_move) > 1 or bool(waited)

    @cached_property
    def state(self) -> Any:
        return self.reach(self.before and self.before.state)

    def reach(self, previous: Any) -> Any:
        """Take the last step again, from the given copy of the state before it."""
        rng = Chance(b"%d" % self.seed, self.step)
        if self.before is None:
            return self.game.start(self.setup.seats, rng)
        if self.move is RESIGNS:
            return after_forfeit(self.game, previous, self.seat, rng)
        return self.game.play(previous, self.seat, self.move, rng)

    @cached_property
    def status(self) -> Turn | Over:
        return self.game.status(self.state)

    @property
    def to_move(self) -> tuple[int, ...]:
        return self.status.seats if isinstance(self.status, Turn) else ()

    def history(self) -> list["TracedPosition"]:
        """Every position from the start to this one."""
        positions = [self]
        while (before := positions[-1].before) is not None:
            positions.append(before)
        return positions[::-1]

    def board(
        self,
        view: Any,
        viewer: int | None,
        picks: Sequence[str] = (),
        forfeited: Sequence[int] = (),
    ) -> Board | None:
        names, rng = (
            seat_names([None] * self.setup.seats),
            Chance(b"board %d" % self.seed, self.step),
        )
        return board_of(self.game, view, viewer, names, picks, rng, forfeited)

    def allows(self, seat: int, move: Any) -> bool:
        if move is RESIGNS:
            outcome = self.after(seat, move).state if self.to_move else None
            return not (seat in self.resigned or outcome is None or isinstance(outcome, Over))
        return seat in self.to_move and self.game.why_not(self.state, seat, move) is None


def who(viewer: int | None) -> str:
    return "a spectator" if viewer is None else f"seat {viewer}"
