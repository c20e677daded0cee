"""`pencilpit check`: the conformance kit, on an installed game."""

import click

from pencilpit.cli.names import choose
from pencilpit.cli.output.command_lines import install
from pencilpit.cli.output.progress import ProgressLine
from pencilpit.game.discovery import discover
from pencilpit.game.kit.run import MATCHES, run_kit
from pencilpit_client import PencilpitError


@click.command()
@click.argument("game")
@click.option(
    "--matches",
    type=click.IntRange(min=1),
    default=MATCHES,
    show_default=True,
    help="How many to play. Every sample setup gets at least one.",
)
@click.option("--seed", type=int, default=0, show_default=True, help="Another plays other matches.")
def check(game: str, matches: int, seed: int) -> None:
    """Test an installed game's rules, secrets, board and bots.

    Exits with 1 if GAME fails a check, or if the leak test cannot judge it.
    """
    installed = discover()
    # Another plugin may have failed to take this very name, so its author must hear of it.
    for failure in installed.failures:
        click.echo(failure, err=True)
    try:
        name = choose(game, list(installed.games), "game")
    except PencilpitError as error:
        cure = f"A new game must first be installed where pencilpit is: {install('FOLDER')}"
        if installed.failures:
            cure = "If it is in a plugin that failed to load, mend that as it says above."
        raise click.ClickException(f"{error}. {cure}") from None
    with ProgressLine() as line:
        report = run_kit(installed.games[name], matches, seed, line.show)
    click.echo(str(report))
    if report.failure is not None:
        raise SystemExit(1)
