"""A ladder's standings, as a table."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

from rich import box
from rich.table import Table

from pencilpit.cli.output.terminal import out, plain, tell
from pencilpit_client.shapes import RoleStanding, Standing

_MISHAPS: dict[str, Callable[[Standing], int]] = {
    "Faults": lambda row: row.faults,
    "Retries": lambda row: row.retries,
    "Resigned": lambda row: row.resignations,
    "Timeouts": lambda row: row.timeouts + row.no_shows,
}
"""Each is a column only if some row has any."""
_MOSTLY_REPEATS = 0.1
_MOST_CLOSE_CALLS = 3
_RATED = ("Rating", "95% interval", "Won", "Drawn", "Lost", "Payoff")
_SOLO = ("Mean payoff", "95% interval", "Matches")


def print_standings(
    rows: Sequence[Standing],
    labels: Mapping[str, str],
    withdrawn: Mapping[str, str],
    is_solo: bool = False,
) -> None:
    """`labels` gives the names to show where they differ from the players' own."""
    extras = {heading: count for heading, count in _MISHAPS.items() if any(map(count, rows))}
    if any(_distinct(row) < row.matches for row in rows):
        extras = {"Distinct": _distinct} | extras
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column("#", justify="right")
    table.add_column("Bot", overflow="fold")
    headings, figures = (_SOLO, _solo_figures) if is_solo else (_RATED, _rated_figures)
    for heading in (*headings, *extras):
        table.add_column(heading, justify="right", no_wrap=True)
    names = {row.player: plain(labels.get(row.player, row.player)) for row in rows}
    for row in rows:
        mishaps = (f"{count(row):,}" for count in extras.values())
        table.add_row(str(row.rank), names[row.player], *figures(row), *mishaps)
        for split in row.by_role:
            if split.matches:
                table.add_row("", f"  as {plain(split.role)}", *figures(split), style="dim")
    out.print(table)
    playing = [row for row in rows if row.player not in withdrawn and _is_rated(row)]
    close = [(above, below) for above, below in pairwise(playing) if above.low <= below.high]
    measure = "mean payoff" if is_solo else "rating"
    if len(close) > _MOST_CLOSE_CALLS:
        tell(f"By {measure} alone, bots whose intervals overlap cannot be told apart yet.", "dim")
    else:
        for above, below in close:
            first, second = names[above.player], names[below.player]
            tell(f"By {measure} alone, {first} and {second} cannot be told apart yet.", "dim")
    if any(_distinct(row) < _MOSTLY_REPEATS * row.matches for row in playing):
        tell("Some bots played few distinct games. If they never vary, use --openings.", "yellow")
    print_withdrawals(labels, withdrawn)


def print_withdrawals(labels: Mapping[str, str], withdrawn: Mapping[str, str]) -> None:
    for player, reason in withdrawn.items():
        tell(f"{plain(labels.get(player, player))} was withdrawn: {_in_one_line(reason)}", "red")


def standing_in_words(row: Standing, is_solo: bool) -> str:
    measure, (figure, interval) = "mean payoff" if is_solo else "rating", _estimate(row, is_solo)
    return f"{measure} {figure} ({interval}), rank {row.rank}"


def _rated_figures(row: Standing | RoleStanding) -> list[str]:
    outcomes = (f"{count:,}" for count in (row.wins, row.draws, row.losses))
    payoff = "" if row.mean_payoff is None else f"{row.mean_payoff:+.2f}"
    return [*_estimate(row, is_solo=False), *outcomes, payoff]


def _solo_figures(row: Standing | RoleStanding) -> list[str]:
    return [*_estimate(row, is_solo=True), f"{row.matches:,}"]


def _estimate(row: Standing | RoleStanding, is_solo: bool) -> tuple[str, str]:
    if not _is_rated(row):
        return "unrated", ""
    middle, low, high = (f"{each:z.{3 * is_solo}f}" for each in (row.rating, row.low, row.high))
    return middle, f"{low} to {high}"


def _is_rated(row: Standing | RoleStanding) -> bool:
    """A server of the first release does not say."""
    return row.rated and row.matches > 0


def _distinct(row: Standing) -> int:
    return row.matches if row.distinct is None else row.distinct


def _in_one_line(reason: str) -> str:
    """A traceback has been shown whole already."""
    first, *rest = reason.splitlines()
    return f"{first} {rest[-1].strip()}" if rest else first
