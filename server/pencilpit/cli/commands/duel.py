"""`pencilpit duel`: whether a change made a bot stronger."""

import sys

import click

from pencilpit.cli.output.duel import print_timeouts, print_verdict
from pencilpit.cli.output.terminal import note, print_json, reporting, run
from pencilpit.cli.playing.options import Terms, roles_option, with_terms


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
@roles_option
@with_terms
def duel(new: str, old: str, margin: int | None, max_matches: int | None, terms: Terms) -> None:
    """Play NEW against OLD until it is clear whether NEW is stronger.

    Each is a Python file, a program, a command in quotes, or a house bot's name. A house bot
    takes any other seats.
    """
    if terms.url is None:
        from pencilpit.cli.playing import local

        with reporting():
            outcome = local.duel(new, old, margin, max_matches, terms)
    else:
        from pencilpit.cli.playing import remote

        outcome = run(remote.duel(new, old, margin, max_matches, terms))
    assert outcome.duel is not None
    labels = dict(zip(outcome.players, (new, old), strict=False))
    if terms.as_json:
        print_json(outcome.duel)
    else:
        print_verdict(outcome.duel, new, old)
        print_timeouts(outcome.standings, labels)
    for player, reason in outcome.withdrawn.items():
        note(f"Stopped {labels.get(player, player)}: {reason}", "red")
    sys.exit(outcome.exit_status)
