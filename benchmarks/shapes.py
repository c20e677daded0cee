"""For every shape of play, how often intervals hold the truth, and the order against OpenSkill's.

python -m benchmarks.shapes

OpenSkill gets the same matches in the order played, with its default settings, and is ranked by
`mu`, which serves it better than `ordinal`.
"""

import argparse
from collections import Counter
from random import Random
from statistics import fmean

from openskill import models

from tests.ladder.shapes import SHAPES, Field

BOTS = 20
MODELS = ("PlackettLuce", "BradleyTerryFull", "ThurstoneMostellerFull")


def openskill_ratings(field: Field, name: str) -> list[float]:
    model, teams = getattr(models, name)(), field.shape.teams
    ratings = [model.rating() for _ in field.entries]
    sides = [[seat for seat, own in enumerate(teams) if own == team] for team in sorted(set(teams))]
    for seating, payoffs in field.played:
        bots = [[seating[seat] for seat in side] for side in sides]
        before = [[model.rating(ratings[b].mu, ratings[b].sigma) for b in side] for side in bots]
        after = model.rate(before, ranks=[-payoffs[side[0]] for side in sides])
        changes = [
            (bot, new.mu - ratings[bot].mu, new.sigma / ratings[bot].sigma)
            for side, rated in zip(bots, after, strict=True)
            for bot, new in zip(side, rated, strict=True)
        ]
        for bot, gain, narrowing in changes:  # A bot in several seats gets each seat's change.
            ratings[bot].mu += gain
            ratings[bot].sigma *= narrowing
    return [rating.mu for rating in ratings]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fields", type=int, default=100)
    parser.add_argument("--matches", type=int, default=1000)
    parser.add_argument("--shapes", nargs="+", default=SHAPES, choices=SHAPES)
    parser.add_argument("--models", nargs="*", default=MODELS[:1], choices=MODELS)
    args = parser.parse_args()
    print(f"{'':32}intervals  wrong pairs  " + "  ".join(args.models))
    for name in args.shapes:
        shape, rng, held, wrong = SHAPES[name], Random(0), [], Counter[str]()
        rivals = args.models if len(shape.teams) > 1 else ()
        for _ in range(args.fields):
            field = Field(rng, shape, BOTS).play(args.matches)
            held += field.held(rows := field.rows())
            wrong["own"] += field.wrong_pairs([row.rating for row in rows])
            for model in rivals:
                wrong[model] += field.wrong_pairs(openskill_ratings(field, model))
        pairs = args.fields * BOTS * (BOTS - 1) / 2
        theirs = (
            f"{wrong[model] / pairs:.1%} (ours {1 - wrong['own'] / wrong[model]:.0%} fewer)"
            for model in rivals
        )
        print(
            f"{name:32}{fmean(held):9.1%}  {wrong['own'] / pairs:11.1%}",
            *theirs,
            sep="  ",
            flush=True,
        )


if __name__ == "__main__":
    main()
