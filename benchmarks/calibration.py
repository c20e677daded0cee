"""How often intervals hold the truth, and duels err, for bots of known strength.

python -m benchmarks.calibration
"""

import statistics
from functools import partial
from random import Random

from tests.ladder.simulation import (
    STYLES,
    FixedBots,
    coverage,
    duel,
    fixed_coverage,
    fixed_duel,
    pair,
)

DUELS = 1000
FIXED_DUELS = 10_000
MARGIN = 20
OPENINGS = {
    "fixed, 100,000 openings": (100_000, False),
    "fixed, 1,000 openings": (1000, False),
    "fixed, a book of 500": (500, True),
    "fixed, a book of 10": (10, True),
}


def main() -> None:
    random_bots()
    fixed_bots()


def fixed_bots() -> None:
    print(f"{'':26}intervals  false stronger  undecided  median matches")
    for name, (openings, book) in OPENINGS.items():
        rng = Random(0)
        held = fixed_coverage(rng, 300, bots=8, pairs=1000, openings=openings, book=book)
        duels = [fixed_duel(FixedBots(rng, 0, openings, book), MARGIN) for _ in range(FIXED_DUELS)]
        false, undecided = (
            sum(each.verdict == verdict for each in duels) / FIXED_DUELS
            for verdict in ("stronger", "undecided")
        )
        matches = statistics.median(2 * each.taken for each in duels)
        print(f"{name:26}{held:9.1%}  {false:14.1%}  {undecided:9.1%}  {matches:14.0f}", flush=True)


def random_bots() -> None:
    print(f"{'':26}intervals  false stronger  missed  median matches")
    for name, style in STYLES.items():
        rng = Random(0)
        held = coverage(rng, fields=200, bots=20, pairs=500, **style)
        equal, ahead = (
            [duel(partial(pair, rng, lead, **style), MARGIN) for _ in range(DUELS)]
            for lead in (0, MARGIN)
        )
        false = sum(verdict == "stronger" for verdict, _ in equal) / DUELS
        missed = sum(verdict != "stronger" for verdict, _ in ahead) / DUELS
        matches = statistics.median(2 * pairs.pairs for _, pairs in equal + ahead)
        print(f"{name:26}{held:9.1%}  {false:14.1%}  {missed:6.1%}  {matches:14.0f}", flush=True)


if __name__ == "__main__":
    main()
