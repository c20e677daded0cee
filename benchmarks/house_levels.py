"""Two house bots against each other, straight through a game's rules.

They change seats after each match. In a game of teams each fills one team, and in a game for one
each plays alone.
"""

import argparse
from collections import Counter, defaultdict
from functools import partial
from random import Random
from statistics import mean
from time import process_time

from pencilpit import Turn
from pencilpit.game.discovery import built_in_game
from pencilpit.game.search import search

_PLAYOUTS = 100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("bots", nargs=2, help="such as chainer, random or search")
    parser.add_argument("--matches", type=int, default=100)
    arguments = parser.parse_args()
    plugin = built_in_game(arguments.game)
    assert plugin is not None, f"{arguments.game} is not a built-in game"
    game, seats, names = plugin.default, plugin.main_seats, arguments.bots
    bots = {
        "random": lambda view, seat, rng: game.sample(game.imagine(view, seat, rng), seat, rng),
        "search": partial(search, game, iterations=_PLAYOUTS),
        **game.bots(),
    }
    payoffs, seconds = defaultdict(list), defaultdict(list)
    results: Counter[tuple[int, int]] = Counter()
    for number in range(arguments.matches):
        rng, lineup = Random(number), [names[(seat + number) % 2] for seat in range(seats)]
        state = game.start(seats, rng)
        while isinstance(status := game.status(state), Turn):
            seat, began = status.seats[0], process_time()
            move = bots[lineup[seat]](game.view(state, seat), seat, rng)
            seconds[lineup[seat]].append(process_time() - began)
            state = game.play(state, seat, move, rng)
        for name, payoff in zip(lineup, status.payoffs, strict=True):
            payoffs[name].append(payoff)
        if seats > 1:
            first, second = status.payoffs[number % 2], status.payoffs[1 - number % 2]
            results[number % 2, (first > second) - (first < second)] += 1
    for seat in sorted({seat for seat, _ in results}):
        won, drew, lost = (results[seat, lead] for lead in (1, 0, -1))
        print(f"{names[0]} in seat {seat}: won {won}, drew {drew}, lost {lost}")
    for name in payoffs:
        print(
            f"{name}: mean payoff {mean(payoffs[name]):.2f}, {mean(seconds[name]) * 1000:.1f} ms "
            f"of CPU a move, {max(seconds[name]) * 1000:.0f} at most"
        )


if __name__ == "__main__":
    main()
