"""`make bench`. docs/performance.md gives the method."""

import sys

import click
import msgspec
from rich.console import Console
from rich.table import Table

from benchmarks.speed import growth, thinking
from benchmarks.speed.comparison import compare
from benchmarks.speed.figures import Findings
from benchmarks.speed.handover import handover
from benchmarks.speed.hosted import hosted
from benchmarks.speed.local import referee as local
from benchmarks.speed.memory import memory
from benchmarks.speed.more_games import more_games
from benchmarks.speed.waiting import waiting

PARTS = {
    "peer": compare,
    "handover": handover,
    "long": growth.long_matches,
    "stored": growth.stored_matches,
    "live": growth.live_matches,
    "waiting": waiting,
    "memory": memory,
    "games": more_games,
    "local": local.speed,
    "local-memory": local.memory,
    "simulation": thinking.simulation,
    "training": thinking.training,
    "hosted": hosted,
}

_COLUMNS = {
    "moves_a_second": "Moves a second",
    "cpu_us_a_move": "CPU a move, µs",
    "latency_p50_ms": "Median latency, ms",
    "latency_p99_ms": "99th percentile, ms",
}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--rounds", type=click.IntRange(1, 100), default=5, show_default=True)
@click.option(
    "--seconds",
    type=click.FloatRange(1, 60),
    default=5,
    show_default=True,
    help="The length of each sample.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
def main(parts: tuple[str, ...], rounds: int, seconds: float, as_json: bool) -> None:
    """Measure pencilpit, beside boardgame.io and against its targets. The default is every part."""
    findings = Findings()
    for name in parts or PARTS:
        print(f"Measuring: {name}", file=sys.stderr)
        PARTS[name](findings, rounds, seconds)
    if as_json:
        print(msgspec.json.format(msgspec.json.encode(findings)).decode())
    else:
        _print(findings, rounds)


def _print(findings: Findings, rounds: int) -> None:
    servers = Table("Server", *_COLUMNS.values(), box=None)
    for name, figures in findings.servers.items():
        servers.add_row(name, *(str(figures[field]) for field in _COLUMNS))
    details = Table("Detail", "Figure", box=None)
    for name, figure in findings.details.items():
        details.add_row(name, str(figure))
    targets = Table("Measure", "Figure", "Target", "", box=None)
    for each in findings.targets:
        verdict = "met" if each.met else "MISSED"
        targets.add_row(each.measure, str(each.figure), f"{each.bound} {each.limit:.3g}", verdict)
    console = Console(width=140, markup=False, highlight=False)
    for table in (servers, details, targets):
        if table.rows:
            console.print(table, "")
    console.print(f"Medians of {rounds} rounds, with the least and the most.")
    if findings.matches_checked:
        console.print(f"The outcomes of {findings.matches_checked:,} matches were checked.")


main()
