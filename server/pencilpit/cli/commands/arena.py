"""`pencilpit arena`: a ladder of one's own."""

import sys

import click
from msgspec import to_builtins

from pencilpit.cli.output.terminal import counted, note, print_json, reporting, run
from pencilpit.cli.playing.options import Terms, roles_option, with_terms
from pencilpit.cli.playing.outcome import ContestOutcome
from pencilpit_client.parameters import expand_sweeps

_MATCHES_A_BOT = 100


@click.command()
@click.argument("bots", nargs=-1, required=True, metavar="BOT...")
@click.option(
    "--matches",
    "-n",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"Matches in all.  [default: {_MATCHES_A_BOT} for each bot]",
)
@roles_option
@with_terms
def arena(bots: tuple[str, ...], matches: int | None, terms: Terms) -> None:
    """Rate some bots against each other.

    A BOT is a Python file, a program, a command in quotes, or a house bot's name.
    """
    bots = tuple(expand_sweeps(bots))
    count = matches or _MATCHES_A_BOT * len(bots)
    if terms.url is None:
        from pencilpit.cli.playing import local

        with reporting():
            outcome = local.arena(bots, count, terms)
    else:
        from pencilpit.cli.playing import remote

        outcome = run(remote.arena(bots, count, terms))
    if terms.as_json:
        rows = [
            to_builtins(row) | {"withdrawn": outcome.withdrawn.get(row.player)}
            for row in outcome.ranked
        ]
        print_json({"items": rows, "next": None})
    else:
        from pencilpit.cli.output.standings import print_standings

        print_standings(outcome.ranked, outcome.labels, outcome.withdrawn, outcome.seats == 1)
    note(_summary(outcome), "dim")
    sys.exit(outcome.exit_status)


def _summary(outcome: ContestOutcome) -> str:
    summary = f"{counted(outcome.ended, 'match', 'matches')} in {outcome.seconds:.1f} s"
    if outcome.moves:
        summary += f", {counted(round(outcome.moves / outcome.seconds), 'move')} a second"
    return summary + (f"; {outcome.aborted:,} aborted." if outcome.aborted else ".")
