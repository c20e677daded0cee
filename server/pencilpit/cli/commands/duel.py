"""`pencilpit duel`: whether a change made a bot stronger."""

import sys

import click

from pencilpit.cli.output.terminal import INTERRUPTED, counted, print_json, run, tell
from pencilpit.cli.playing import remote
from pencilpit.cli.playing.options import Terms, with_terms
from pencilpit.cli.playing.private_server import on_a_server
from pencilpit_client.shapes import Duel, Standing


@click.command()
@click.argument("new")
@click.argument("old")
@click.option(
    "--margin",
    type=click.IntRange(1, 400),
    metavar="ELO",
    help="The gain worth finding. Half of it takes four times the matches.  [default: 20]",
)
@click.option(
    "--max-matches",
    "--matches",
    "-n",
    "max_matches",
    type=click.IntRange(1, 1_000_000),
    metavar="N",
    help="Give up as undecided after this many.  [default: 20000]",
)
@with_terms
def duel(new: str, old: str, margin: int | None, max_matches: int | None, terms: Terms) -> None:
    """Play NEW against OLD until it is clear whether NEW is stronger.

    Each is a Python file, a program, a command in quotes, or a house bot's name.
    """
    in_pairs = max_matches and max_matches + max_matches % 2
    outcome = run(on_a_server(lambda terms: remote.duel(new, old, margin, in_pairs, terms), terms))
    assert outcome.duel is not None
    if terms.as_json:
        print_json(outcome.duel)
    else:
        _print_verdict(outcome.duel, new, old)
        _print_timeouts(outcome.standings, dict(zip(outcome.players, (new, old), strict=True)))
    sys.exit(INTERRUPTED if outcome.interrupted else bool(outcome.withdrawn))


def _print_verdict(duel: Duel, new: str, old: str) -> None:
    if duel.verdict == "stronger":
        tell(f"stronger: {new} beats {old}.", "bold green")
    elif duel.verdict == "not_stronger":
        tell(f"not_stronger: {new} is not {duel.margin:g} Elo better than {old}.", "bold")
    else:
        tell(f"undecided: the test needs more matches to judge {new} against {old}.", "bold yellow")
    tell(f"{duel.wins:,} won, {duel.draws:,} drawn, {duel.losses:,} lost{remote.gap(duel)}")


def _print_timeouts(rows: list[Standing], labels: dict[str, str]) -> None:
    """Or a slow bot would look like a weak one."""
    for row in rows:
        if late := row.timeouts + row.no_shows:
            matches = counted(late, "match", "matches")
            tell(f"{labels[row.player]} ran out of time in {matches}.", "yellow")
