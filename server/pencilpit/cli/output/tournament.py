"""A tournament's table, and a knockout's results."""

from collections.abc import Callable, Mapping, Sequence

from rich import box
from rich.table import Table

from pencilpit.cli.output.terminal import out, plain, tell
from pencilpit_client.shapes import Round, RoundPairing, TableRow, TournamentTable

_TIE_BREAKS = {"buchholz": "Buchholz", "sonneborn_berger": "S-B", "direct": "Direct"}


def print_table(table: TournamentTable, labels: Mapping[str, str], is_solo: bool = False) -> None:
    """`labels` gives the names to show where they differ from the players' own."""
    columns = _columns(table, is_solo)
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    grid.add_column("Place", justify="right")
    grid.add_column("Bot", overflow="fold")
    for heading in columns:
        grid.add_column(heading, justify="right", no_wrap=True)
    for row in table.rows:
        name = plain(labels.get(row.player, row.player)) + " (disqualified)" * row.disqualified
        grid.add_row(str(row.place or ""), name, *(cell(row) for cell in columns.values()))
    out.print(grid)
    first = [plain(labels.get(row.player, row.player)) for row in table.rows if row.place == 1]
    if table.status == "finished":
        tell(f"{first[0]} wins." if table.winner else "There is no winner.", "bold")


def print_bracket(rounds: Sequence[Round]) -> None:
    for each in rounds:
        tell(f"Round {each.number}", "bold")
        for pairing in each.pairings:
            tell(f"  {_result(pairing)}")


def _result(pairing: RoundPairing) -> str:
    sides = zip(pairing.players, pairing.points, strict=True)
    (one, own), (other, opposing) = sorted(sides, key=lambda side: side[0] != pairing.winner)
    if pairing.winner is None:
        return f"{one} and {other} did not finish"
    how = f"{_figure(own)} to {_figure(opposing)}"
    if other in pairing.absent:
        how = "by walkover"
    elif own == opposing:
        how = f"as the better seed, after {how}"
    return f"{one} beat {other} {how}"


def _columns(table: TournamentTable, is_solo: bool) -> dict[str, Callable[[TableRow], str]]:
    def of(field: str) -> Callable[[TableRow], str]:
        return lambda row: _figure(getattr(row, field))

    if is_solo:
        return {"Mean payoff": lambda row: f"{row.points:z.3f}", "Matches": of("matches")}
    columns = {"Points": of("points")}
    if table.format == "gauntlet":
        columns["Share"] = lambda row: f"{row.points / (row.possible or 1):.1%}"
    columns |= {"Won": of("wins"), "Drawn": of("draws"), "Lost": of("losses")}
    for field in ("missed", "byes"):
        if any(getattr(row, field) for row in table.rows):
            columns[field.title()] = of(field)
    return columns | {_TIE_BREAKS[each]: of(each) for each in table.tie_breaks if each != "wins"}


def _figure(number: float) -> str:
    return f"{number:,.2f}".rstrip("0").rstrip(".")
