"""`pencilpit arena`: a ladder of one's own."""

import sys

import click

from pencilpit.cli.output.standings import print_standings
from pencilpit.cli.output.terminal import INTERRUPTED, counted, note, print_json, run
from pencilpit.cli.playing import remote
from pencilpit.cli.playing.options import Terms, with_terms
from pencilpit.cli.playing.outcome import ContestOutcome
from pencilpit.cli.playing.private_server import on_a_server
from pencilpit_client.parameters import expand_sweeps

_MATCHES_A_BOT = 100


@click.command()
@click.argument("bots", nargs=-1, required=True, metavar="BOT BOT...")
@click.option(
    "--matches",
    "-n",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"Matches in all.  [default: {_MATCHES_A_BOT} for each bot]",
)
@with_terms
def arena(bots: tuple[str, ...], matches: int | None, terms: Terms) -> None:
    """Rate some bots against each other.

    A BOT is a Python file, a program, a command in quotes, or a house bot's name.
    """
    bots = tuple(expand_sweeps(bots))
    if len(bots) < 2:
        raise click.UsageError("An arena needs two bots or more; try adding house-random")
    count = matches or _MATCHES_A_BOT * len(bots)
    outcome = run(on_a_server(lambda terms: remote.arena(bots, count, terms), terms))
    if terms.as_json:
        print_json({"items": outcome.standings, "next": None})
    else:
        print_standings(outcome.standings, outcome.labels)
    note(_summary(outcome), "dim")
    sys.exit(INTERRUPTED if outcome.interrupted else bool(outcome.withdrawn))


def _summary(outcome: ContestOutcome) -> str:
    summary = f"{counted(outcome.ended, 'match', 'matches')} in {outcome.seconds:.1f} s"
    if outcome.moves is not None:
        summary += f", {counted(round(outcome.moves / outcome.seconds), 'move')} a second"
    return summary + (f"; {outcome.aborted:,} aborted." if outcome.aborted else ".")
