"""Seeded random matches of the built-in games, through the pure core and the store's codec."""

import pytest

from pencilpit.game.discovery import discover
from pencilpit.match.replay import replay
from pencilpit.store import codec
from tests.match.random_play import play_at_random

GAMES = discover(built_in_only=True).games


def as_stored(plugin, match):
    return codec.decode(plugin, codec.encode(match), bytes(match.log))


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("game", GAMES)
def test_legal_moves_and_refusals_agree_and_the_record_replays_step_for_step(game, seed):
    plugin = GAMES[game]
    history = play_at_random(plugin, seed)
    replayed = list(replay(as_stored(plugin, history[-1]), plugin))
    assert replayed[-1].ending == history[-1].ending
    states = [as_stored(plugin, match).position.state for match in history[:-1]]
    assert [match.position.state for match in replayed[:-1]] == states
