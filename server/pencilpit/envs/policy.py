"""A trained policy as a bot."""

import random
from collections.abc import Callable
from typing import Any

import numpy as np

from pencilpit.envs.actions import Actions, Mask, actions_of
from pencilpit.envs.observations import observations_of
from pencilpit.sim.rulebook import Rulebook, rulebook_of
from pencilpit_client.errors import BotError
from pencilpit_client.legal import LONGEST_INLINE, SampledMoves
from pencilpit_client.match import Match


def policy_bot(policy: Any) -> Callable[[Match], Any]:
    """A `play` function that sees what the environments show.

    `policy(observation, action_mask)` returns an action, or a score for each action, of which the
    best legal one is played. A model with sb3-contrib's `predict` is taken as it is.
    """
    choose = _predicting(policy) if hasattr(policy, "predict") else policy
    if not callable(choose):
        raise TypeError("A policy is a function of an observation and a mask, or has a predict()")

    def play(match: Match) -> Any:
        assert match.seat is not None
        rules = rulebook_of(match)
        actions, view = actions_of(rules), rules.read_view(match)
        mask = _mask(rules, actions, match, view)
        if not mask.any():
            return match.legal_moves[0]  # None of a sample is among the game's actions.
        chosen = choose(observations_of(rules).of(view, match.seat), mask.copy())
        return actions.moves[_action(chosen, mask)]

    return play


def _predicting(model: Any) -> Callable[[Any, Mask], Any]:
    return lambda seen, mask: model.predict(seen, action_masks=mask == 1, deterministic=True)[0]


def _mask(rules: Rulebook, actions: Actions, match: Match, view: Any) -> Mask:
    """By the rules where the referee's list would be long to fetch, or only a sample."""
    seat, count = match.seat or 0, match.legal_count
    if (count is None or count > LONGEST_INLINE) and rules.plugin.defines("imagine"):
        return actions.mask(rules.game.imagine(view, seat, random.Random(0)), seat)
    legal = [rules.read_move(move) for move in match.legal_moves]
    if isinstance(match.legal_moves, SampledMoves):
        legal = [move for move in legal if actions.number(move) is not None]
    return actions.mask_of(legal)


def _action(chosen: Any, mask: Mask) -> int:
    values = np.asarray(chosen.tolist() if hasattr(chosen, "tolist") else chosen).reshape(-1)
    if values.size == len(mask) and values.dtype.kind in "biuf":
        legal = np.flatnonzero(mask)
        return int(legal[values[legal].argmax()])
    if values.size != 1 or values.dtype.kind not in "iu" or not 0 <= values[0] < len(mask):
        raise BotError(
            f"The policy must return an action from 0 to {len(mask) - 1}, or {len(mask)} scores, "
            f"not {chosen!r:.100}. Was it trained with this game's options?"
        )
    return int(values[0])
