"""Standings on the wire."""

from collections.abc import Collection
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any

from msgspec import Meta, Struct

from pencilpit.api.shapes.fields import PlayerName, VersionName
from pencilpit.api.shapes.ladder import Disqualified, Distinct, Hosted

if TYPE_CHECKING:
    from pencilpit.ladder.ratings import standings

_MeanPayoff = Annotated[float | None, Meta(description="Null before the first match.")]
_Matches = Annotated[int, Meta(description="Wins, draws and losses. Aborted ones do not count.")]
_Rated = Annotated[
    bool, Meta(description="False until it has a result. Its rating then says nothing.")
]
_Rating = Annotated[
    float, Meta(description="On the Elo scale. With one seat, the mean payoff.", examples=[1712.4])
]
_Low = Annotated[float, Meta(description="The foot of the 95% interval.", examples=[1671.0])]
_High = Annotated[float, Meta(description="The top of the 95% interval.", examples=[1753.8])]
Disabled = Annotated[
    bool, Meta(description="Whether the server's operator has shut its player out.")
]
RosterName = Annotated[str | None, Meta(description="Its player's name on the ladder's roster.")]


class RoleStanding(Struct):
    """An entry's rating in one role, against the others who play that role."""

    role: str
    rated: _Rated
    rating: _Rating
    low: _Low
    high: _High
    matches: _Matches
    wins: int
    draws: int
    losses: int
    mean_payoff: _MeanPayoff


class SeatStanding(Struct):
    """An entry's results in one seat."""

    seat: int
    matches: _Matches
    wins: int
    draws: int
    losses: int
    mean_payoff: _MeanPayoff


class Standing(Struct):
    """An entry's rating. Where two intervals overlap, the ratings do not settle the order."""

    rank: Annotated[
        int, Meta(description="1 is the best. `player` and `active` leave it as it is.")
    ]
    player: PlayerName
    version: VersionName
    rating: _Rating
    low: _Low
    high: _High
    matches: _Matches
    wins: int
    draws: int
    losses: int
    mean_payoff: _MeanPayoff
    active: Annotated[bool, Meta(description="Whether it is being paired just now.")]
    timeouts: Annotated[int, Meta(description="Matches in which it ran out of time.")]
    no_shows: Annotated[int, Meta(description="Matches aborted because it had gone.")]
    mean_move_ms: Annotated[float | None, Meta(description="Null before its first move.")]
    entered_at: Annotated[datetime, Meta(description="When this version was first entered.")]
    distinct: Distinct
    faults: Annotated[int, Meta(description="Matches resigned over an error or an illegal move.")]
    retries: Annotated[int, Meta(description="Answers that were refused, and tried again.")]
    resignations: Annotated[int, Meta(description="Matches resigned by choice.")]
    rated: _Rated
    stronger_than_next: Annotated[
        float | None,
        Meta(
            description="How likely it is to be stronger than the next in rank, from 0.5 to 1. "
            "Null unless both are rated.",
            examples=[0.83],
        ),
    ]
    by_role: Annotated[list[RoleStanding], Meta(description="One for each role of the game.")]
    by_seat: Annotated[list[SeatStanding], Meta(description="One for each seat that it has had.")]
    hosted: Hosted
    disqualified: Disqualified
    disabled: Disabled
    roster_name: RosterName


STANDING_COLUMNS = (
    *("rank", "player", "roster_name", "version", "rating", "low", "high", "rated", "matches"),
    *("wins", "draws", "losses", "mean_payoff", "faults", "resignations", "timeouts", "no_shows"),
    *("retries", "distinct", "mean_move_ms", "entered_at", "hosted", "disqualified", "disabled"),
)
"""Those of a spreadsheet."""


class HeadToHead(Struct):
    """One entry's results against another. With more seats, a win is a finish ahead of it."""

    player: PlayerName
    version: VersionName
    opponent: PlayerName
    opponent_version: VersionName
    matches: _Matches
    wins: int
    draws: int
    losses: int
    mean_payoff: _MeanPayoff


def show_standing(
    row: "standings.Standing",
    active: Collection[str],
    disabled: bool = False,
    roster_name: str | None = None,
) -> Standing:
    entry, counts, chance = row.entry, row.counts, row.stronger_than_next
    return Standing(
        rank=row.rank,
        player=entry.player,
        version=entry.version,
        **_figures(row, row.by_payoff),
        active=entry.key in active,
        timeouts=int(counts.timeouts),
        no_shows=int(counts.no_shows),
        mean_move_ms=round(counts.move_ms / counts.moves, 1) if counts.moves else None,
        entered_at=entry.entered_at,
        distinct=row.distinct,
        faults=int(counts.faults),
        retries=int(counts.retries),
        resignations=int(counts.resignations),
        stronger_than_next=chance and round(chance, 3),
        by_role=[
            RoleStanding(role, **_figures(each, row.by_payoff))
            for role, each in row.by_role.items()
        ],
        by_seat=[SeatStanding(seat, **show_outcomes(each)) for seat, each in row.by_seat.items()],
        hosted=entry.hosted is not None,
        disqualified=entry.disqualified,
        disabled=disabled,
        roster_name=roster_name,
    )


def show_outcomes(outcomes: "standings.Outcomes") -> dict[str, Any]:
    names = ("matches", "wins", "draws", "losses", "mean_payoff")
    return {name: getattr(outcomes, name) for name in names}


def _figures(figures: "standings.Figures", by_payoff: bool) -> dict[str, Any]:
    rating, half_width = figures.rating, figures.half_width
    ends = {"rating": rating, "low": rating - half_width, "high": rating + half_width}
    # Payoffs may be of any size, so no number of decimals would suit them.
    shown = ends if by_payoff else {name: round(each, 1) for name, each in ends.items()}
    return {"rated": figures.rated, **shown, **show_outcomes(figures.outcomes)}
