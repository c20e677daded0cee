import runpy
from pathlib import Path

import pytest

from pencilpit.envs import gym_env
from tests.sim.games import BUILT_IN, name_of
from tests.sim.test_simulation import refereed, seen
from tests.training.test_envs import mean_reward

play = runpy.run_path(Path(__file__).parents[2] / "clients/examples/tree_search.py")["play"]


@pytest.mark.parametrize("game", BUILT_IN, ids=name_of)
def test_it_finds_a_legal_move_in_every_game(game):
    plugin, matches = refereed(game, moves=8)
    for match in (matches[0], matches[-2]):
        seat = match.to_move[-1]
        move = play(seen(plugin, match, seat), playouts=3)
        assert match.position.game.why_not(match.position.state, seat, move) is None


def test_it_beats_random_play(monkeypatch):
    monkeypatch.setattr("pencilpit.envs.opponents._MOVE_MS", 600_000)
    assert mean_reward(gym_env("tic-tac-toe", opponents=play), 12) < -0.6
