"""A ladder's standings, as a table."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

from rich import box
from rich.table import Table

from pencilpit.cli.output.terminal import out, plain, tell
from pencilpit_client.shapes import Standing

_MISHAPS: dict[str, Callable[[Standing], int]] = {
    "Faults": lambda row: row.faults,
    "Resigned": lambda row: row.resignations,
    "Timeouts": lambda row: row.timeouts + row.no_shows,
}
"""Each is a column only if some row has any."""
_MOSTLY_REPEATS = 0.1


def print_standings(
    rows: Sequence[Standing], labels: Mapping[str, str], withdrawn: Mapping[str, str]
) -> None:
    """`labels` gives the names to show where they differ from the players' own."""
    extras = {heading: count for heading, count in _MISHAPS.items() if any(map(count, rows))}
    if any(_distinct(row) < row.matches for row in rows):
        extras = {"Distinct": _distinct} | extras
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column("#", justify="right")
    table.add_column("Bot", overflow="fold")
    for heading in ("Rating", "95% interval", "Won", "Drawn", "Lost", "Payoff", *extras):
        table.add_column(heading, justify="right", no_wrap=True)
    names = {row.player: plain(labels.get(row.player, row.player)) for row in rows}
    for row in rows:
        is_rated = row.matches or row.player not in withdrawn
        table.add_row(
            str(row.rank),
            names[row.player],
            *((f"{row.rating:.0f}", f"{row.low:.0f} to {row.high:.0f}") if is_rated else ("", "")),
            *(f"{count:,}" for count in (row.wins, row.draws, row.losses)),
            "" if row.mean_payoff is None else f"{row.mean_payoff:+.2f}",
            *(f"{count(row):,}" for count in extras.values()),
        )
    out.print(table)
    playing = [row for row in rows if row.player not in withdrawn]
    for above, below in pairwise(playing):
        if above.low <= below.high:
            first, second = names[above.player], names[below.player]
            tell(f"By rating alone, {first} and {second} cannot be told apart yet.", "dim")
    if any(_distinct(row) < _MOSTLY_REPEATS * row.matches for row in playing):
        tell("Some bots played few distinct games. If they never vary, use --openings.", "yellow")
    for player, reason in withdrawn.items():
        tell(f"{names[player]} was withdrawn: {_in_one_line(reason)}", "red")


def _distinct(row: Standing) -> int:
    return row.matches if row.distinct is None else row.distinct


def _in_one_line(reason: str) -> str:
    """A traceback has been shown whole already."""
    first, *rest = reason.splitlines()
    return f"{first} {rest[-1].strip()}" if rest else first
