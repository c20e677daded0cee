"""How many matches it takes to rank 20 bots of known strength: our pairing, and round robin.

python -m benchmarks.pairing
"""

import argparse
import itertools
import statistics
from collections.abc import Callable, Iterator
from random import Random

import numpy as np

from pencilpit.ladder.schedules.contender import Contender
from tests.ladder.paced import Ladder
from tests.ladder.simulation import Results, fit, pair

BOTS = 20
REFIT_EVERY = 20
MOST_MATCHES = 20_000

Pairs = Iterator[tuple[int, int]]
Schedule = Callable[[list[Contender], int], Pairs]


def round_robin(contenders: list[Contender], seed: int) -> Pairs:
    order = list(itertools.combinations(range(BOTS), 2))
    Random(seed).shuffle(order)
    return itertools.cycle(order)


def ours(contenders: list[Contender], seed: int) -> Pairs:
    ladder = Ladder(contenders, seed)
    while True:
        yield from ((int(a), int(b)) for a, b in ladder.step())


def matches_needed(schedule: Schedule, spread: float, goal: float, seed: int) -> int:
    """The matches played until `goal` of all the pairs of bots first stand in their true order."""
    rng = Random(seed)
    truth = np.array([rng.gauss(0, spread) for _ in range(BOTS)])
    contenders = [Contender(str(n), str(n), 8, pace_ms=50) for n in range(BOTS)]
    results = Results()
    for pairs, (a, b) in enumerate(schedule(contenders, seed), 1):
        results.add(a, b, pair(rng, truth[a] - truth[b]))
        if pairs % REFIT_EVERY:
            continue
        rating, half_width = fit(BOTS, results.tallies())
        for n, contender in enumerate(contenders):
            contender.rating, contender.half_width = float(rating[n]), float(half_width[n])
        agree = np.subtract.outer(rating, rating) * np.subtract.outer(truth, truth) > 0
        if agree.sum() >= goal * BOTS * (BOTS - 1) or 2 * pairs >= MOST_MATCHES:
            break
    return 2 * pairs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=40)
    parser.add_argument("--goal", type=float, default=0.97)
    args = parser.parse_args()
    print(f"Median matches until {args.goal:.0%} of pairs are in order, over {args.runs} fields")
    print("spread (Elo)  pencilpit  round robin")
    for spread in (150, 300, 600):
        needed = [
            statistics.median(
                matches_needed(schedule, spread, args.goal, seed) for seed in range(args.runs)
            )
            for schedule in (ours, round_robin)
        ]
        print(f"{spread:12}  {needed[0]:9.0f}  {needed[1]:11.0f}", flush=True)


if __name__ == "__main__":
    main()
