"""Plays the policy that train_ppo.py has saved in the current folder."""

from sb3_contrib import MaskablePPO

from pencilpit.envs import policy_bot

play = policy_bot(MaskablePPO.load("policy.zip"))
