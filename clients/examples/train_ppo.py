"""Trains sb3-contrib's MaskablePPO on any game whose moves have numbers. ppo_bot.py then plays it.

pip install sb3-contrib
python train_ppo.py tic-tac-toe 50000
pencilpit duel ppo_bot.py house-random --game tic-tac-toe
"""

import argparse

from sb3_contrib import MaskablePPO

from pencilpit.envs import gym_env

parser = argparse.ArgumentParser(description="Train a policy, and save it as policy.zip.")
parser.add_argument("game")
parser.add_argument("steps", type=int)
arguments = parser.parse_args()

env = gym_env(arguments.game, opponents="house-random")
model = MaskablePPO("MlpPolicy", env, learning_rate=1e-3, batch_size=256, seed=0, verbose=1)
model.learn(arguments.steps).save("policy.zip")
