"""`pencilpit vectors`: seeded play, against which to check rules in another language."""

from pathlib import Path
from typing import Any

import click

from pencilpit.cli.names import choose
from pencilpit.cli.output.progress import ProgressLine
from pencilpit.cli.output.row_file import row_file
from pencilpit.cli.output.terminal import counted, note, reporting
from pencilpit.cli.playing.options import game_option, game_options_option
from pencilpit.game.discovery import discover
from pencilpit.sim import rows
from pencilpit.sim.rulebook import find_rulebook
from pencilpit_client.legal import LONGEST_INLINE


@click.command()
@game_option
@game_options_option
@click.option("--seats", type=int, metavar="N", help="[default: 2, or the fewest allowed]")
@click.option("--matches", type=click.IntRange(min=1), default=20, show_default=True, metavar="N")
@click.option("--seed", type=int, default=0, show_default=True, metavar="N")
@click.option(
    "--most-legal",
    type=click.IntRange(min=0),
    default=LONGEST_INLINE,
    show_default=True,
    metavar="N",
    help="A longer list of legal moves is written as null.",
)
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="[default: stdout]",
)
def vectors(
    game: str,
    options: dict[str, Any],
    seats: int | None,
    matches: int,
    seed: int,
    most_legal: int,
    output: Path | None,
) -> None:
    """Write test vectors as JSON Lines: view, legal moves, move and next view.

    The same flags always give the same vectors.
    """
    with reporting():
        games = discover().games
        rules = find_rulebook(games[choose(game, list(games), "game")].cls, seats, options)
        count = 0
        with row_file(output) as write, ProgressLine() as progress:
            for match in range(matches):
                write(made := list(rows.vectors(rules, seed, match, most_legal)))
                count += len(made)
                progress.show(counted(count, "vector"), (match + 1) / matches)
        note(f"Wrote {counted(count, 'vector')}{f' to {output}' if output else ''}.")
