"""One match as both environments play it: by action numbers, to payoffs."""

import operator
from random import Random
from typing import Any

import msgspec
import numpy as np

from pencilpit.envs.actions import Mask, actions_of
from pencilpit.envs.observations import Observation, observations_of
from pencilpit.game.extras import after_forfeit, board_of, seat_names
from pencilpit.game.interface import Over, Turn
from pencilpit.sim.errors import SimulationError
from pencilpit.sim.rulebook import Rulebook
from pencilpit_client.board_text import board_text

RENDER_MODES = ["ansi", "human"]

_LONGEST_MATCH = 10_000


class Episode:
    """`seat` is the lowest that is to move. Seats that move at once so take turns, unseen."""

    seat: int | None
    _mask: Mask | None

    def __init__(self, rules: Rulebook, render_mode: str | None) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise SimulationError(f'render_mode is "ansi", "human" or None, not {render_mode!r}')
        self.rules, self._game = rules, rules.game
        self.actions, self.observations = actions_of(rules), observations_of(rules)
        self.rng = Random()
        self._render_mode = render_mode
        self.restart()

    def restart(self) -> None:
        self.payoffs: tuple[float, ...] | None = None
        self._reach(self._game.start(self.rules.seats, self.rng))

    def observe(self, seat: int) -> Observation:
        return self.observations.of(self._game.view(self.state, seat), seat)

    def mask(self, seat: int) -> Mask:
        if seat != self.seat:
            return np.zeros(len(self.actions.moves), np.int8)
        if self._mask is None:
            self._mask = self.actions.mask(self.state, seat)
        return self._mask.copy()

    def act(self, action: Any) -> str | None:
        """An illegal action forfeits, which ends the episode. Returns why it was illegal."""
        moves, seat = self.actions.moves, self.seat
        assert seat is not None
        if not 0 <= (number := operator.index(action)) < len(moves):
            raise SimulationError(f"The actions are 0 to {len(moves) - 1}, not {number}")
        is_known_legal = self._mask is not None and self._mask[number]
        reason = None if is_known_legal else self._game.why_not(self.state, seat, moves[number])
        if reason is None:
            self.play(moves[number])
        else:
            paid = self._forfeit_payoff(seat)
            self.payoffs = tuple(paid if each == seat else 0 for each in range(self.rules.seats))
            self.seat = None
        return reason

    def play(self, move: Any) -> None:
        """A legal move of `seat`'s."""
        assert self.seat is not None
        self._reach(self._game.play(self.state, self.seat, move, self.rng))

    def render(self, seat: int | None) -> str | None:
        if self._render_mode is None:
            return None
        view, names = self._game.view(self.state, seat), seat_names([None] * self.rules.seats)
        board = board_of(self._game, view, seat, names, (), Random(0))
        shown = msgspec.json.encode(board or view)
        text = board_text(msgspec.json.decode(shown)) if board else shown.decode()
        if self._render_mode == "ansi":
            return text
        print(text, end="\n\n")
        return None

    def _reach(self, state: Any) -> None:
        self.state, status = state, self._game.status(state)
        self.seat = self._mask = None
        if isinstance(status, Turn):
            self.seat = min(status.seats)
        else:
            self.payoffs = status.payoffs

    def _forfeit_payoff(self, seat: int) -> float:
        """What the game pays for it. If the others play on, they do so at random."""
        game, rng = self._game, self.rng
        state = after_forfeit(game, self.state, seat, rng)
        for _ in range(_LONGEST_MATCH if state is not None else 0):
            status = state if isinstance(state, Over) else game.status(state)
            if isinstance(status, Over):
                return status.payoffs[seat]
            mover = status.seats[0]
            state = game.play(state, mover, game.sample(state, mover, rng), rng)
        is_bounded = self.rules.plugin.defines("payoff_range")
        bounds = game.payoff_range(self.rules.seats) if is_bounded else None
        return min(-1, bounds[0]) if bounds else -1
