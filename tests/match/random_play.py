"""A seeded random match through the pure core, in which illegal moves are tried too."""

from random import Random

import msgspec

from pencilpit.match.refusal import Refusal
from tests.match.tables import attempt, started

SHORT = {
    "bulls-and-cows": {"digits": 3},
    "pitfall": {"max_turns": 40},
    "gomoku": {"size": 9},
    "celebrities": {"clues": 1},
    "hex": {"size": 7},
}


def play_at_random(plugin, seed):
    """Every value that the match took. Moves seen legal anywhere are tried everywhere."""
    rng = Random(seed)
    options, seats = SHORT.get(plugin.name), rng.choice(plugin.seats)
    history = [started(plugin, seed=rng.randbytes(16), options=options, seats=seats)]
    seen = []
    while (match := history[-1]).ending is None:
        seat = rng.choice(match.to_move)
        game, state = match.position.game, match.position.state
        legal = game.legal(state, seat)
        seen += [rng.choice(legal) if legal else game.sample(state, seat, rng) for _ in range(3)]
        for move in rng.sample(seen, 3):
            is_legal = move in legal if legal else game.why_not(state, seat, move) is None
            try:
                attempt(plugin, match, seat, as_json(move)).apply(match, 0)
            except Refusal as refusal:
                assert (refusal.code, is_legal) == ("illegal_move", False)
            else:
                assert is_legal
        history.append(attempt(plugin, match, seat, as_json(seen[-1])).apply(match, 0))
    return history


def as_json(move):
    return msgspec.json.decode(msgspec.json.encode(move))
