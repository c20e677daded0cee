"""A duel's progress and its verdict, in words."""

from collections.abc import Mapping, Sequence

from pencilpit.cli.output.terminal import counted, tell
from pencilpit_client.shapes import Duel, Standing


def duel_progress(duel: Duel) -> tuple[str, float]:
    return counted(duel.ended, "match", "matches") + _gap(duel), duel.progress


def print_verdict(duel: Duel, new: str, old: str) -> None:
    if duel.verdict == "stronger":
        tell(f"stronger: {new} beats {old}.", "bold green")
    elif duel.verdict == "not_stronger":
        tell(f"not_stronger: {new} is not {duel.margin:g} Elo better than {old}.", "bold")
    elif duel.undecided_by == "repeats":
        tell(f"undecided: the games repeat too much to judge {new} against {old}.", "bold yellow")
    else:
        tell(f"undecided: the test needs more matches to judge {new} against {old}.", "bold yellow")
    tell(f"{duel.wins:,} won, {duel.draws:,} drawn, {duel.losses:,} lost{_gap(duel)}")
    matches = duel.wins + duel.draws + duel.losses
    if duel.advice is not None:
        tell(duel.advice, "yellow")
    if duel.undecided_by != "repeats" and duel.distinct is not None and duel.distinct < matches:
        tell(f"{matches:,} matches were {counted(duel.distinct, 'distinct game')}.", "dim")


def print_timeouts(rows: Sequence[Standing], labels: Mapping[str, str]) -> None:
    """Or a slow bot would look like a weak one."""
    for row in rows:
        if late := row.timeouts + row.no_shows:
            matches = counted(late, "match", "matches")
            tell(f"{labels.get(row.player, row.player)} ran out of time in {matches}.", "yellow")


def _gap(duel: Duel) -> str:
    if duel.elo is None or duel.low is None or duel.high is None:
        return ""
    return f", {round(duel.elo):+} Elo (95%: {round(duel.low):+} to {round(duel.high):+})"
