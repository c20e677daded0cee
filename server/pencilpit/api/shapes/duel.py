"""A duel on the wire."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta

from pencilpit.api.shapes.ladder import (
    Concurrency,
    Distinct,
    LadderSummary,
    summary,
)
from pencilpit.ladder.model import Openings
from pencilpit.ladder.ratings import sprt
from pencilpit.ladder.schedules.duel import DuelSnapshot, DuelStatus

Margin = Annotated[float, Meta(ge=1, le=400, description="The lead, in Elo, worth detecting.")]
MaxMatches = Annotated[
    int,
    Meta(ge=2, le=1_000_000, multiple_of=2, description="After these it is `undecided`. Even."),
]
Seed = Annotated[
    Annotated[int, Meta(ge=0, le=2**53)] | None,
    Meta(description="Fixes the chance in every match, for tests. Both players can read it."),
]

DEFAULT_MARGIN = 20
DEFAULT_MAX_MATCHES = 20_000


class Duel(LadderSummary):
    """A test of whether the first player is stronger than the second."""

    id: Annotated[str, Meta(examples=["1a3f09c27d45e81b6c"])]
    ladder: Annotated[str, Meta(description="Its matches are this ladder's.")]
    owner: Annotated[str, Meta(description="Who proposed it.")]
    players: Annotated[list[str], Meta(description="The one on trial, then its opponent.")]
    versions: Annotated[list[str | None], Meta(description="Null until that player accepts.")]
    accepted: list[bool]
    margin: Margin
    max_matches: MaxMatches
    concurrency: Concurrency
    seed: Seed
    status: Annotated[DuelStatus, Meta(description="`playing` until its last match has ended.")]
    verdict: Annotated[sprt.Verdict | None, Meta(description="Null until there is one.")]
    elo: Annotated[float | None, Meta(description="The first player's lead; null before a pair.")]
    low: Annotated[float | None, Meta(description="The foot of that lead's 95% interval.")]
    high: Annotated[float | None, Meta(description="The top of that lead's 95% interval.")]
    llr: Annotated[float, Meta(description="The log likelihood ratio. At a bound, it decides.")]
    llr_bounds: Annotated[
        tuple[float, float], Meta(description="For `not_stronger`, and for `stronger`.")
    ]
    progress: Annotated[float, Meta(description="From 0 to 1. It can go back.")]
    pairs: Annotated[int, Meta(description="The whole pairs that the test has weighed.")]
    wins: Annotated[int, Meta(description="The first player's, as are `draws` and `losses`.")]
    draws: int
    losses: int
    created_at: datetime
    distinct: Distinct
    undecided_by: Annotated[
        sprt.UndecidedBy | None,
        Meta(description="Why it is `undecided`: it reached its cap, or its bots repeat games."),
    ]
    advice: Annotated[str | None, Meta(description="If it is `undecided`: why, and what to do.")]
    group_size: Annotated[
        int, Meta(description="The matches in each of its `pairs`, which seat both alike.")
    ]
    filler: Annotated[str | None, Meta(description="The house bot in any other seats.")]
    roles: Annotated[
        tuple[str, ...] | None, Meta(description="Those that the two play. Null is all of them.")
    ]


def show_duel(game: str, duel: DuelSnapshot) -> Duel:
    ladder, terms, progress, test = duel.ladder, duel.ladder.duel, duel.progress, duel.sprt
    assert terms and ladder.players and ladder.owner and ladder.max_matches and ladder.created_at
    lead = sprt.difference(test.weighed)
    elo, low, high = (round(each, 1) for each in lead) if lead else (None, None, None)
    ratio = sprt.log_likelihood_ratio(test.weighed, terms.margin)
    towards_the_cap = duel.group_size * test.taken / ladder.max_matches
    wins, draws, losses = duel.outcomes
    distinct = min(round(duel.tally.distinct), duel.tally.matches)
    return Duel(
        id=duel.id,
        ladder=ladder.name,
        owner=ladder.owner,
        players=list(ladder.players),
        versions=[entry.version if entry else None for entry in duel.sides],
        accepted=[entry is not None for entry in duel.sides],
        margin=terms.margin,
        max_matches=ladder.max_matches,
        concurrency=terms.concurrency,
        seed=terms.seed,
        status=duel.status,
        verdict=test.verdict,
        elo=elo,
        low=low,
        high=high,
        llr=round(ratio, 3),
        llr_bounds=(-sprt.BOUND, sprt.BOUND),
        progress=min(1.0, max(abs(ratio) / sprt.BOUND, towards_the_cap)),
        pairs=int(test.pairs.pairs),
        wins=wins,
        draws=draws,
        losses=losses,
        created_at=ladder.created_at,
        distinct=distinct,
        undecided_by=test.undecided_by,
        advice=_advice(duel, distinct),
        group_size=duel.group_size,
        filler=duel.filler,
        roles=terms.roles,
        **summary(game, ladder, progress),
    )


def _advice(duel: DuelSnapshot, distinct: int) -> str | None:
    if duel.sprt.undecided_by != "repeats":
        return duel.sprt.undecided_by and "It needs more matches: allow more, or a wider margin."
    games = "1 game" if distinct == 1 else f"{distinct:,} distinct games"
    if duel.ladder.openings == Openings():
        cure = "Start them from openings (--openings N, or `openings` in the API)"
    else:
        cure = "Give them longer openings or a larger book"
    return (
        f"The bots repeat themselves: {duel.tally.matches:,} matches were only {games}, which is "
        f"too few to judge by. {cure}, or have them vary their play."
    )
