"""A tournament's table and rounds on the wire."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta, Struct

from pencilpit.ladder.model import LadderStatus, player_of
from pencilpit.ladder.tournament import history
from pencilpit.ladder.tournament.terms import Format

if TYPE_CHECKING:
    from pencilpit.ladder.report import TournamentReport

_Position = Annotated[int, Meta(description="Its place in the round, or in a bracket, from 0.")]


class TableRow(Struct):
    """An entry's points in a tournament."""

    place: Annotated[
        int | None, Meta(description="Shared where no tie-break decides. Null if disqualified.")
    ]
    player: str
    version: str
    seed: int
    points: Annotated[
        float,
        Meta(description="For each match, the share of its opponents beaten. Alone: mean payoff."),
    ]
    possible: Annotated[float, Meta(description="The points that it could have had.")]
    matches: Annotated[int, Meta(description="Those that were played out, and count.")]
    wins: int
    draws: int
    losses: int
    missed: Annotated[int, Meta(description="Matches that it lost by being absent.")]
    byes: int
    buchholz: Annotated[float, Meta(description="The sum of its opponents' points.")]
    sonneborn_berger: Annotated[
        float, Meta(description="The same, each times the points taken from that opponent.")
    ]
    direct: Annotated[float, Meta(description="Points taken from those on as many as its own.")]
    disqualified: bool
    disabled: Annotated[bool, Meta(description="Whether the operator has disabled the player.")]
    roster_name: Annotated[str | None, Meta(description="Its player's name on the roster.")]


class TournamentTable(Struct):
    """A tournament's places, best first."""

    format: Format
    status: LadderStatus
    round: Annotated[int, Meta(description="The earliest that is not over. 0 before the first.")]
    rounds: Annotated[int, Meta(description="How many it is to have.")]
    progress: Annotated[float, Meta(description="About how much is played, from 0 to 1.")]
    winner: Annotated[
        str | None,
        Meta(description="Null until it is finished, if it was aborted, or if first is shared."),
    ]
    tie_breaks: Annotated[
        tuple[str, ...], Meta(description="The fields of a row that part equals, in order.")
    ]
    rows: list[TableRow]


class RoundPairing(Struct):
    """Players who meet in a round."""

    position: _Position
    players: list[str]
    points: Annotated[list[float], Meta(description="Each one's, from the groups that are over.")]
    status: Annotated[
        Literal["waiting", "playing", "finished", "cancelled"],
        Meta(description="`cancelled` if the tournament was closed first."),
    ]
    groups: Annotated[int, Meta(description="How many it has. A tie in a knockout adds more.")]
    matches: Annotated[list[str], Meta(description="The ids of those that have started.")]
    absent: Annotated[list[str], Meta(description="Those who lost any match by not being there.")]
    winner: Annotated[
        str | None, Meta(description="Who took most points, or in a knockout who went through.")
    ]


class Bye(Struct):
    """A round off, for want of an opponent."""

    position: _Position
    player: str


class Round(Struct):
    """A round that has been drawn."""

    number: Annotated[int, Meta(description="From 1.")]
    pairings: list[RoundPairing]
    byes: list[Bye]


def show_table(
    report: "TournamentReport", marks: Mapping[str, tuple[bool, str | None]] | None = None
) -> TournamentTable:
    """`marks` says of a player whether it is disabled, and its name on the roster."""
    rows = []
    for row in report.rows:
        player, _, version = row.entry.partition("|")
        disabled, roster_name = (marks or {}).get(player, (False, None))
        own = {
            name: getattr(row, name) for name in TableRow.__struct_fields__ if hasattr(row, name)
        }
        rows.append(
            TableRow(
                player=player,
                version=version,
                disqualified=row.entry in report.disqualified,
                disabled=disabled,
                roster_name=roster_name,
                **own,
            )
        )
    return TournamentTable(
        report.format.terms.format,
        report.progress.status,
        report.round,
        report.format.rounds(report.history),
        round(report.share_played, 4),
        report.winner and player_of(report.winner),
        report.format.tie_breaks,
        rows,
    )


def show_round(report: "TournamentReport", number: int) -> Round:
    shown = Round(number, [], [])
    for position, drawn in enumerate(report.history.rounds[number - 1].draw):
        if isinstance(drawn, history.Bye):
            shown.byes.append(Bye(position, player_of(drawn.entry)))
        else:
            shown.pairings.append(_show_pairing(report, position, drawn))
    return shown


def _show_pairing(
    report: "TournamentReport", position: int, pairing: history.RoundPairing
) -> RoundPairing:
    winner, matches = report.format.winner(report.history, pairing), report.matches(pairing)
    absent = {entry for match, _ in pairing.scores() for entry in match.absent}
    shown = RoundPairing(
        position,
        list(map(player_of, pairing.entries)),
        report.points(pairing),
        "playing" if matches else "waiting",
        len(pairing.legs),
        matches,
        [player_of(each) for each in pairing.entries if each in absent],
        winner and player_of(winner),
    )
    if pairing.is_settled and any(pairing.scores()):
        shown.status = "finished"
    elif pairing.is_settled or report.progress.status == "finished":
        shown.status = "cancelled"
    return shown
