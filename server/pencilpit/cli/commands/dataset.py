"""`pencilpit dataset`: records, as one row for each move."""

from collections import Counter
from pathlib import Path

import click

from pencilpit.cli.output.progress import ProgressLine
from pencilpit.cli.output.row_file import WriteRows, row_file
from pencilpit.cli.output.terminal import counted, note, reporting
from pencilpit.cli.replaying.record_stream import RecordStream
from pencilpit.sim import SimulationError
from pencilpit.sim.rows import NULL, DatasetRow, dataset_rows
from pencilpit_client import PencilpitError
from pencilpit_client.legal import LONGEST_INLINE

_MOST_SHOWN = 5


@click.command()
@click.argument("records", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Parquet if it ends in .parquet, and else JSON Lines.  [default: stdout]",
)
@click.option("--player", "players", multiple=True, metavar="NAME", help="Only this one's moves.")
@click.option(
    "--most-legal",
    type=click.IntRange(min=0),
    default=LONGEST_INLINE,
    show_default=True,
    metavar="N",
    help="A longer list of legal moves is written as null.",
)
def dataset(
    records: tuple[Path, ...], output: Path | None, players: tuple[str, ...], most_legal: int
) -> None:
    """Turn records into a data set: view, legal moves, move and final payoff.

    RECORDS are folders from --save, files of one record, ladders' exports, or - for stdin. One
    that cannot be used is skipped and named, and the exit status is then 1.
    """
    with reporting():
        stream = RecordStream(records)
        if (
            output
            and output.exists()
            and any(f.exists() and output.samefile(f) for f in stream.files)
        ):
            raise PencilpitError(f"{output} is among the inputs; give another --output")
        is_parquet = output is not None and output.suffix.lower() == ".parquet"
        with row_file(output, DatasetRow if is_parquet else None) as write:
            counts = _convert(stream, write, {name.lower() for name in players}, most_legal)
            if counts["aborted"]:
                note(f"Left out {counted(counts['aborted'], 'aborted match', 'aborted matches')}.")
            if not counts["rows"]:
                whose = f" by {' or '.join(players)}" if players else ""
                raise PencilpitError(f"There is no move{whose} to write")
        note(f"Wrote {_so_far(counts)}{f' to {output}' if output else ''}.")
        if cut := counts["cut"]:
            note(f"In {counted(cut, 'row')} legal_moves is null; --most-legal N lists more.", "dim")
        if counts["skipped"]:
            raise PencilpitError(f"Skipped {counted(counts['skipped'], 'record')}")


def _convert(
    stream: RecordStream, write: WriteRows, players: set[str], most_legal: int
) -> Counter[str]:
    counts = Counter[str]()
    with ProgressLine() as progress:
        for place, record in stream:
            try:
                if isinstance(record, str):
                    raise SimulationError(record)
                if record.result.payoffs is None:
                    counts["aborted"] += 1
                    continue
                if players and players.isdisjoint(str(each).lower() for each in record.players):
                    continue
                rows = dataset_rows(record, most_legal)
            except SimulationError as error:
                counts["skipped"] += 1
                if counts["skipped"] <= _MOST_SHOWN:
                    note(f"Skipped {place}: {error}", "yellow")
                continue
            write(rows := [r for r in rows if not players or str(r.player).lower() in players])
            cut = sum(row.legal_moves is NULL and row.legal_count is not None for row in rows)
            counts.update(matches=1, rows=len(rows), cut=cut)
            progress.show(_so_far(counts), stream.share)
    return counts


def _so_far(counts: Counter[str]) -> str:
    matches = counted(counts["matches"], "match", "matches")
    return f"{counted(counts['rows'], 'row')} from {matches}"
