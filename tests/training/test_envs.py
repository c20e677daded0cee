import random
import sys

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from pencilpit.envs import env, gym_env, policy_bot
from pencilpit.sim import Simulation, SimulationError
from pencilpit_client import BotError
from pencilpit_games.pitfall.moves import Hide, Step
from pencilpit_games.tic_tac_toe import Mark, TicTacToe
from tests.outside.auction import Auction, Bid
from tests.outside.nim import Nim, Take
from tests.sim.games import BUILT_IN, OUTSIDE, Banter, Fence, Paint, name_of

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

NUMBERED = [game for game in BUILT_IN if game.name != "celebrities"] + OUTSIDE + [Fence]


def any_legal(mask, rng):
    return rng.choice(np.flatnonzero(mask))


@pytest.mark.parametrize("game", NUMBERED, ids=name_of)
def test_pettingzoos_and_gymnasiums_own_checks_pass(game):
    api_test(env(game, render_mode="ansi"), num_cycles=30)
    seed_test(lambda: env(game), num_cycles=20)
    check_env(gym_env(game, render_mode="ansi"))


@pytest.mark.parametrize("game", [game for game in NUMBERED if game in BUILT_IN], ids=name_of)
def test_a_built_in_game_declares_its_actions_and_observation(game):
    assert {"actions", "observation"} <= {name for cls in game.__mro__[:-3] for name in vars(cls)}


@pytest.mark.parametrize("game", NUMBERED, ids=name_of)
def test_an_opponent_with_a_policy_sees_what_the_environment_shows(game):
    """Its `Match` goes through JSON, and its move is judged, as under a referee."""
    masks = []

    def policy(observation, mask):
        assert played.observation_space.contains(observation)
        masks.append(mask)
        return np.random.default_rng(len(masks)).random(len(mask))

    played, rng = gym_env(game, opponents=policy_bot(policy)), random.Random(0)
    for seed in range(2):
        _, info = played.reset(seed=seed)
        for _ in range(10):
            *_, is_over, _, info = played.step(any_legal(info["action_mask"], rng))
            assert "illegal_move" not in info
            if is_over:
                break
    assert masks or game.seats == (1,)


def test_the_payoffs_are_the_last_rewards():
    played = env("tic-tac-toe", render_mode="ansi")
    played.reset()
    for square in (0, 3, 1, 4):
        played.step(square)
    seen = played.observe("player_0")
    assert seen["action_mask"].tolist() == [0, 0, 1, 0, 0, 1, 1, 1, 1]
    assert [np.flatnonzero(plane).tolist() for plane in seen["observation"]] == [[0, 1], [3, 4]]
    assert not played.observe("player_1")["action_mask"].any()
    played.step(2)
    assert played.render() == "3 X X X\n2 O O .\n1 . . .\n  a b c"
    rewards = {}
    for agent in played.agent_iter():
        rewards[agent] = played.last()[1]
        played.step(None)
    assert rewards == {"player_0": 1, "player_1": -1}


def test_an_illegal_action_ends_the_episode_at_the_cost_of_a_forfeit():
    played = env("ghost", 6)
    played.reset(seed=0)
    played.step(26)
    assert list(played.rewards.values()) == [-5, 0, 0, 0, 0, 0]
    assert "nothing to challenge" in played.infos["player_0"]["illegal_move"]
    played.reset()
    with pytest.raises(SimulationError, match="0 to 26, not -1"):
        played.step(-1)


def test_actions_keep_their_numbers():
    assert env("tic-tac-toe").moves[4] == Mark(4)
    assert env("gomoku", size=9).moves[10].row == 1
    assert (env("pitfall").moves[82], len(env("pitfall").moves)) == (Step("B", "b1"), 1237)
    assert env("mastermind").moves[1296 + 1].code == "RRRO"
    assert env(Nim).moves == (Take(1), Take(2), Take(3))
    assert env(Auction).moves == tuple(map(Bid, range(11)))
    assert env(Fence).moves == tuple(Paint(at, c) for at in range(3) for c in ("blue", "red"))


@pytest.mark.parametrize(
    ("game", "secrets"),
    [
        ("pitfall", [Hide("A", ("B", "C", "D")), Hide("I", ("F", "G", "H"))]),
        (Auction, [Bid(0), Bid(10)]),
    ],
)
def test_an_observation_holds_the_seats_own_secret_and_no_other(game, secrets):
    own, others = set(), set()
    for secret in secrets:
        played = env(game)
        played.reset(seed=0)
        played.step(played.moves.index(secret))
        own.add(played.observe("player_0")["observation"].tobytes())
        others.add(b"".join(part.tobytes() for part in played.observe("player_1").values()))
    assert (len(own), len(others)) == (2, 1)


def test_a_derived_observation_tells_every_position_apart():
    played, seen = env(Nim), set()
    played.reset()
    for _ in range(21):
        seen.add(played.observe("player_0")["observation"].tobytes())
        played.step(0)
    assert len(seen) == 21


def test_moves_that_cannot_be_numbered_say_what_to_add():
    class Forgetful(TicTacToe):
        def actions(self, seats):
            return [Mark(0)]

    with pytest.raises(SimulationError, match=r"Give Banter a `def actions\(self, seats\)`"):
        env(Banter)
    with pytest.raises(SimulationError, match='"square":1} is legal, and has no number'):
        gym_env(Forgetful, seat=0).reset()


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.delitem(sys.modules, "pencilpit.envs.aec", raising=False)
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    with pytest.raises(ModuleNotFoundError, match=r"pencilpit\[train\]"):
        env("tic-tac-toe")


def mean_reward(played, episodes):
    rng, total = random.Random(0), 0
    for seed in range(episodes):
        is_over = not played.reset(seed=seed)
        while not is_over:
            _, reward, is_over, *_ = played.step(any_legal(played.action_masks(), rng))
        total += reward
    return total / episodes


def test_house_bots_and_your_own_are_opponents():
    class Looking:
        def play(self, match):
            position = Simulation.imagine(match)
            assert "# The board" in match.prompt()
            wins = [move for move in match.legal_moves if position.play(move).payoffs]
            return random.choice(wins or match.legal_moves)

    assert mean_reward(gym_env("tic-tac-toe", opponents="house-search"), 10) < -0.5
    before = random.getstate()
    check_env(gym_env("tic-tac-toe", opponents=[Looking, "house-random"]))
    assert mean_reward(gym_env("tic-tac-toe", opponents=Looking, seat=1), 150) < -0.5
    assert random.getstate() == before


@pytest.mark.parametrize(
    ("opponent", "error", "words"),
    [
        ("house-champion", SimulationError, "it has house-random, house-search"),
        (lambda match: 1 / 0, BotError, "ZeroDivisionError"),
        (lambda match: {"type": "mark", "square": 9}, BotError, "was refused"),
        (policy_bot(lambda seen, mask: [0.5, 0.5]), BotError, "0 to 8, or 9 scores"),
    ],
)
def test_a_broken_opponent_stops_the_training(opponent, error, words):
    with pytest.raises(error, match=words):
        gym_env("tic-tac-toe", opponents=opponent, seat=1).reset()


def test_an_environment_can_be_stepped_before_its_first_reset_and_is_made_in_silence(capsys):
    played = env("tic-tac-toe", render_mode="human")
    assert capsys.readouterr().out == ""
    assert played.last()[0]["action_mask"].all()
    played.step(4)
    assert played.agent_selection == "player_1"
