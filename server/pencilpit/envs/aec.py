"""The PettingZoo environment."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from pencilpit.envs.episode import RENDER_MODES, Episode
from pencilpit.sim.rulebook import Rulebook


class AecEnv(AECEnv):  # type: ignore[misc]
    """Agents are `player_0`, `player_1` and so on, by seat. `moves[action]` is an action's move."""

    def __init__(self, rules: Rulebook, render_mode: str | None) -> None:
        super().__init__()
        self._episode = episode = Episode(rules, render_mode)
        self.moves = episode.actions.moves
        self.metadata = {
            "name": f"{rules.plugin.name}_v{rules.plugin.version}",
            "render_modes": RENDER_MODES,
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(rules.seats)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self.action_spaces = {agent: spaces.Discrete(len(self.moves)) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, episode.observations.shape, np.float32),
                action_mask=spaces.Box(0, 1, (len(self.moves),), np.int8),
            )
            for agent in self._seats
        }
        self.render_mode: str | None = None
        self.reset()  # So that no attribute is missing before the caller's own.
        self.render_mode = render_mode

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._episode.rng.seed(int(seed))
        self._episode.restart()
        self.agents = agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(agents, 0.0)
        self.terminations = dict.fromkeys(agents, False)
        self.truncations = dict.fromkeys(agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in agents}
        self._skip_agent_selection = None
        self._go_on()

    def observe(self, agent: str) -> dict[str, Any]:
        episode, seat = self._episode, self._seats[agent]
        return {"observation": episode.observe(seat), "action_mask": episode.mask(seat)}

    def step(self, action: Any) -> None:
        if self._episode.seat is None or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if (reason := self._episode.act(action)) is not None:
            self.infos[self.agent_selection] = {"illegal_move": reason}
        self._go_on()

    def render(self) -> str | None:
        return self._episode.render(None)

    def close(self) -> None:
        pass

    def _go_on(self) -> None:
        episode = self._episode
        self.agent_selection = self.possible_agents[episode.seat or 0]
        if episode.payoffs is not None:
            self.rewards = dict(zip(self.agents, map(float, episode.payoffs), strict=True))
            self._cumulative_rewards = self.rewards.copy()
            self.terminations = dict.fromkeys(self.agents, True)
        if self.render_mode == "human":
            self.render()
