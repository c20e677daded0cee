"""`pencilpit arena`: a ladder of one's own."""

import sys
from pathlib import Path

import click
from msgspec import to_builtins

from pencilpit.cli.output.csv_file import csv_option, write_csv
from pencilpit.cli.output.terminal import counted, note, print_json, reporting, run
from pencilpit.cli.playing.options import Terms, roles_option, tournament_options, with_terms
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
@tournament_options
@roles_option
@csv_option
@with_terms
def arena(bots: tuple[str, ...], matches: int | None, csv_file: Path | None, terms: Terms) -> None:
    """Rate some bots against each other, or play a tournament between them.

    A BOT is a Python file, a program, a command in quotes, or a house bot's name.
    """
    bots = tuple(expand_sweeps(bots))
    if matches and terms.format:
        raise click.UsageError("A tournament ends by itself; for more matches, give --groups")
    count = None if terms.format else matches or _MATCHES_A_BOT * len(bots)
    if terms.url is None:
        from pencilpit.cli.playing import local

        with reporting():
            outcome = local.arena(bots, count, terms)
    else:
        from pencilpit.cli.playing import remote

        outcome = run(remote.arena(bots, count, terms))
    if terms.as_json:
        tournament = {"table": outcome.table, "rounds": outcome.rounds} if outcome.table else {}
        print_json({"items": outcome.rows(to_builtins), "next": None, **tournament})
    else:
        _print(outcome)
    note(_summary(outcome), "dim")
    if csv_file is not None:
        from pencilpit import spreadsheet

        write_csv(csv_file, spreadsheet.table(outcome.rows(spreadsheet.flat)))
    sys.exit(outcome.exit_status)


def _print(outcome: ContestOutcome) -> None:
    from pencilpit.cli.output.standings import print_standings, print_withdrawals

    if outcome.table is None:
        print_standings(outcome.ranked, outcome.labels, outcome.withdrawn, outcome.seats == 1)
        return
    from pencilpit.cli.output.tournament import print_bracket, print_table

    if outcome.table.format == "knockout":
        print_bracket(outcome.rounds)
    print_table(outcome.table, outcome.labels, outcome.seats == 1)
    print_withdrawals(outcome.labels, outcome.withdrawn)


def _summary(outcome: ContestOutcome) -> str:
    summary = f"{counted(outcome.ended, 'match', 'matches')} in {outcome.seconds:.1f} s"
    if outcome.moves:
        summary += f", {counted(round(outcome.moves / outcome.seconds), 'move')} a second"
    return summary + (f"; {outcome.aborted:,} aborted." if outcome.aborted else ".")
