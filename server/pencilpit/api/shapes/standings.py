"""Standings on the wire."""

from collections.abc import Collection
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta, Struct

from pencilpit.api.shapes.fields import PlayerName, VersionName
from pencilpit.api.shapes.ladder import Distinct

if TYPE_CHECKING:
    from pencilpit.ladder.ratings import standings

_MeanPayoff = Annotated[float | None, Meta(description="Null before the first match.")]
_Matches = Annotated[int, Meta(description="Wins, draws and losses. Aborted ones do not count.")]


class Standing(Struct):
    """An entry's rating. Where two intervals overlap, the ratings do not settle the order."""

    rank: Annotated[int, Meta(description="1 is the best, of all entries whatever the filter.")]
    player: PlayerName
    version: VersionName
    rating: Annotated[float, Meta(description="On the Elo scale.", examples=[1712.4])]
    low: Annotated[float, Meta(description="The foot of the 95% interval.", examples=[1671.0])]
    high: Annotated[float, Meta(description="The top of the 95% interval.", examples=[1753.8])]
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
    resignations: Annotated[int, Meta(description="Matches resigned by choice.")]


class HeadToHead(Struct):
    """One entry's results against another."""

    player: PlayerName
    version: VersionName
    opponent: PlayerName
    opponent_version: VersionName
    matches: _Matches
    wins: int
    draws: int
    losses: int
    mean_payoff: _MeanPayoff


def show_standing(row: "standings.Standing", active: Collection[str]) -> Standing:
    entry, outcomes, counts = row.entry, row.outcomes, row.counts
    return Standing(
        rank=row.rank,
        player=entry.player,
        version=entry.version,
        rating=round(row.rating, 1),
        low=round(row.rating - row.half_width, 1),
        high=round(row.rating + row.half_width, 1),
        matches=outcomes.matches,
        wins=outcomes.wins,
        draws=outcomes.draws,
        losses=outcomes.losses,
        mean_payoff=outcomes.mean_payoff,
        active=entry.key in active,
        timeouts=int(counts.timeouts),
        no_shows=int(counts.no_shows),
        mean_move_ms=round(counts.move_ms / counts.moves, 1) if counts.moves else None,
        entered_at=entry.entered_at,
        distinct=row.distinct,
        faults=int(counts.faults),
        resignations=int(counts.resignations),
    )
