"""A ladder's standings, as a table."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from rich import box
from rich.table import Table

from pencilpit.cli.output.terminal import out, plain, tell
from pencilpit_client.shapes import Standing


def print_standings(rows: Sequence[Standing], labels: Mapping[str, str]) -> None:
    """`labels` gives the names to show where they differ from the players' own."""
    timeouts = any(row.timeouts or row.no_shows for row in rows)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column("#", justify="right")
    table.add_column("Bot", overflow="fold")
    for heading in ("Rating", "95% interval", "Won", "Drawn", "Lost", "Payoff"):
        table.add_column(heading, justify="right", no_wrap=True)
    if timeouts:
        table.add_column("Timeouts", justify="right")
    names = [plain(labels.get(row.player, row.player)) for row in rows]
    for row, name in zip(rows, names, strict=True):
        table.add_row(
            str(row.rank),
            name,
            f"{row.rating:.0f}",
            f"{row.low:.0f} to {row.high:.0f}",
            *(f"{count:,}" for count in (row.wins, row.draws, row.losses)),
            "" if row.mean_payoff is None else f"{row.mean_payoff:+.2f}",
            *([str(row.timeouts + row.no_shows)] if timeouts else []),
        )
    out.print(table)
    for (above, first), (below, second) in pairwise(zip(rows, names, strict=True)):
        if above.low <= below.high:
            tell(f"By rating alone, {first} and {second} cannot be told apart yet.", "dim")
