"""The Gymnasium environment."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import msgspec
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from pencilpit.envs.episode import RENDER_MODES, Episode
from pencilpit.envs.observations import Observation
from pencilpit.envs.opponents import Mover, Opponent, mover_for
from pencilpit.sim.errors import SimulationError
from pencilpit.sim.rulebook import Rulebook
from pencilpit_client.shapes import PlayedMove

_MOST_DEALS = 1000


class SingleSeatEnv(gymnasium.Env[Observation, Any]):
    """The reward is the seat's payoff, at the end. `moves[action]` is an action's move."""

    def __init__(
        self, rules: Rulebook, pool: Sequence[Opponent], seat: int | None, render_mode: str | None
    ) -> None:
        if seat not in (None, *range(rules.seats)):
            raise SimulationError(f"The seats are 0 to {rules.seats - 1}, not {seat!r}")
        if not pool and rules.seats > 1:
            raise SimulationError("opponents is empty; name at least one, such as house-random")
        self._episode = episode = Episode(rules, render_mode)
        self._played: list[PlayedMove] = []
        self._pool = [mover_for(opponent, episode, self._played) for opponent in pool]
        self._movers: dict[int, Mover] = {}
        self._choices = range(rules.seats) if seat is None else [seat]
        self._seat: int | None = None
        self.moves = episode.actions.moves
        self.metadata = {"render_modes": RENDER_MODES, "render_fps": 1}
        self.render_mode = render_mode
        self.action_space = spaces.Discrete(len(self.moves))
        self.observation_space = spaces.Box(0, 1, episode.observations.shape, np.float32)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        episode = self._episode
        episode.rng.seed(self.np_random.bytes(16))
        for _ in range(_MOST_DEALS):
            episode.restart()
            self._played.clear()
            self._seat = seat = episode.rng.choice(self._choices)
            others = (each for each in range(episode.rules.seats) if each != seat)
            self._movers = {each: episode.rng.choice(self._pool) for each in others}
            self._let_others_move()
            if episode.payoffs is None:
                return episode.observe(seat), self._info(seat)
        raise SimulationError(f"In {_MOST_DEALS:,} matches, seat {self._seat} never came to move")

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        episode, seat = self._episode, self._seat
        if seat is None or episode.seat != seat:
            raise gymnasium.error.ResetNeeded("No episode is running; call reset()")
        if (reason := episode.act(action)) is None:
            self._log(seat, self.moves[int(action)])
        self._let_others_move()
        info = self._info(seat) | ({} if reason is None else {"illegal_move": reason})
        reward = 0.0 if episode.payoffs is None else float(episode.payoffs[seat])
        return episode.observe(seat), reward, episode.payoffs is not None, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now, under the name that sb3-contrib looks for."""
        return self._episode.mask(self._seat or 0).view(np.bool_)

    def render(self) -> Any:
        return self._episode.render(self._seat)

    def _info(self, seat: int) -> dict[str, Any]:
        return {"seat": seat, "action_mask": self._episode.mask(seat)}

    def _let_others_move(self) -> None:
        episode = self._episode
        while (seat := episode.seat) is not None and seat != self._seat:
            episode.play(move := self._movers[seat](seat))
            self._log(seat, move)
        if self.render_mode == "human":
            self.render()

    def _log(self, seat: int, move: Any) -> None:
        self._played.append(PlayedMove(seat, msgspec.to_builtins(move), 0))
