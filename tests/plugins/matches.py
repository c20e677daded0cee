"""Plays any game straight through its rules."""

import re
from random import Random

import msgspec

from pencilpit import Budget, Searcher, Turn


def after(game, *moves, seats=2, state=None, seed=0):
    """The state after these moves, each made by the lowest seat that is to move."""
    rng = Random(seed)
    state = game.start(seats, rng) if state is None else state
    for move in moves:
        seat = game.status(state).seats[0]
        assert game.why_not(state, seat, move) is None
        state = game.play(state, seat, move, rng)
    return state


def states_of(game, bots, seed):
    """Every state of a match. There is a house bot's name for each seat, or None for chance."""
    rng, strategies = Random(seed), game.bots()
    yield (state := game.start(len(bots), rng))
    while isinstance(status := game.status(state), Turn):
        seat = rng.choice(status.seats)
        if bots[seat] is None:
            move = game.sample(state, seat, rng)
        else:
            move = hurried(strategies[bots[seat]])(game.view(state, seat), seat, rng)
        assert game.why_not(state, seat, move) is None
        yield (state := game.play(state, seat, move, rng))


def hurried(bot, seconds=0.01):
    if isinstance(bot, Searcher):
        return lambda view, seat, rng: bot.search(view, seat, rng, Budget(seconds))
    return bot


def wins(game, first, second, matches, seats=2):
    """How many matches the first of two house bots wins. They take turns to have the even seats."""
    won = 0
    for seed in range(matches):
        *_, end = states_of(game, [(first, second)[(n + seed) % 2] for n in range(seats)], seed)
        payoffs = game.status(end).payoffs
        won += payoffs[seed % 2] > payoffs[1 - seed % 2]
    return won


def wire(value):
    return msgspec.json.decode(msgspec.json.encode(value))


def examples(game):
    """The blocks of JSON on a game's rules page."""
    return list(map(msgspec.json.decode, re.findall(r"```json\n(.*?)```", game.rules(), re.DOTALL)))
