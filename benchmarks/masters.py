"""How `house-master` fares against the next best house bot, and what its moves cost.

python -m benchmarks.masters gomoku
"""

import argparse
import statistics
import time
from random import Random
from typing import NamedTuple

from pencilpit import Turn
from pencilpit.game.discovery import built_in_game
from pencilpit.game.interface import AnyGame

RIVALS = {"gomoku": "builder", "pitfall": "planner"}
LEAST_SHARE, MOST_SECONDS = 0.85, 0.2


class Played(NamedTuple):
    payoff: float
    moves: tuple[object, ...]
    seconds: list[float]


def play(game: AnyGame, bots: dict, rival: str, number: int) -> Played:
    """Matches come in pairs, which share any opening and swap seats."""
    own, opening, rng = number % 2, Random(number // 2), Random(f"match {number}")
    state, moves, seconds = game.start(2, rng), [], []
    while isinstance(status := game.status(state), Turn):
        seat, start = status.seats[0], time.process_time()
        if len(moves) < game.default_opening_moves:
            move = game.draw_opening_move(state, seat, opening)
        else:
            move = bots["master" if seat == own else rival](game.view(state, seat), seat, rng)
            if seat == own:
                seconds.append(time.process_time() - start)
        assert (refusal := game.why_not(state, seat, move)) is None, refusal
        state = game.play(state, seat, move, rng)
        moves.append(move)
    return Played(status.payoffs[own], tuple(moves), seconds)


def report(rival: str, matches: list[Played]) -> bool:
    """Whether the targets are met."""
    payoffs = [match.payoff for match in matches]
    wins, draws = sum(payoff > 0 for payoff in payoffs), payoffs.count(0)
    share = (wins + draws / 2) / len(matches)
    seconds = [each for match in matches for each in match.seconds]
    print(
        f"Against house-{rival}: won {wins} and drew {draws} of {len(matches)} ({share:.1%}), "
        f"{len({match.moves for match in matches})} of them distinct, "
        f"mean payoff {statistics.mean(payoffs):+.2f}; "
        f"{statistics.mean(seconds) * 1e3:.0f} ms of CPU a move, {max(seconds) * 1e3:.0f} at most"
    )
    return share >= LEAST_SHARE and max(seconds) <= MOST_SECONDS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=RIVALS)
    parser.add_argument("--matches", type=int, default=200)
    given = parser.parse_args()
    game, rival = built_in_game(given.game).default, RIVALS[given.game]
    bots = game.bots()
    if not report(rival, [play(game, bots, rival, number) for number in range(given.matches)]):
        raise SystemExit(f"The targets are {LEAST_SHARE:.0%}, and {MOST_SECONDS} s a move")


if __name__ == "__main__":
    main()
