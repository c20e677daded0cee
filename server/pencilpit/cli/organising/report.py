"""What an organiser is shown: a ladder's terms, its roster, and how it stands."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace
from rich import box
from rich.table import Table as Grid

from pencilpit import spreadsheet
from pencilpit.cli.organising.times import in_words
from pencilpit.cli.output.csv_file import write_csv
from pencilpit.cli.output.progress import ProgressLine
from pencilpit.cli.output.standings import print_standings
from pencilpit.cli.output.terminal import counted, note, out, plain, print_json, tell
from pencilpit.cli.output.tournament import print_table
from pencilpit.cli.playing.tasks import alongside, on_interrupt
from pencilpit_client import AsyncClient
from pencilpit_client.shapes import Ladder, Roster, Standing, TournamentTable

_GLANCE_SECONDS = 1


@dataclass(frozen=True)
class Outputs:
    csv_file: Path | None
    results_file: Path | None
    as_json: bool


def print_opened(ladder: Ladder, url: str) -> None:
    kind = f"{'hidden ' if ladder.hidden else ''}{ladder.format or 'ladder'}"
    tell(f"{ladder.owner} has opened the {kind} {ladder.name}.")
    tell(f"Its page is {url}/games/{ladder.game}/ladders/{ladder.name}")
    for verb, instant in (("starts", ladder.starts_at), ("closes", ladder.closes_at)):
        if instant is not None:
            tell(f"It {verb} on {in_words(instant)}.")
    if not (ladder.begun or ladder.starts_at) and ladder.waiting_for:
        tell(f"It waits for {ladder.waiting_for}.")
    flags = f"--game {ladder.game} --ladder {ladder.name} --url {url} --name NAME"
    tell("A player hands in a bot, or with `bot` in place of `submit` runs it at home:")
    tell(f"  pencilpit submit BOT {flags}{' --code CODE' if ladder.needs_code else ''}")


def print_roster(roster: Roster) -> None:
    if roster.code is not None:
        tell(f"The code for all is {roster.code}")
    if roster.places:
        table = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for heading in ("Name", "Code", "Player", "Entered"):
            table.add_column(heading, overflow="fold", no_wrap=heading == "Code")
        for each in roster.places:
            table.add_row(plain(each.name), plain(each.code), each.player, each.version)
        out.print(table)


def write_codes(roster: Roster, file: Path) -> None:
    rows = list(map(spreadsheet.flat, roster.places)) or [{"code": roster.code}]
    write_csv(file, spreadsheet.table(rows))


async def follow(client: AsyncClient, ladder: Ladder) -> bool:
    """Until it is finished. False if Ctrl-C came first."""
    over = asyncio.Event()

    async def watch() -> None:
        nonlocal ladder
        with ProgressLine() as progress:
            while ladder.status != "finished":
                if table := await table_of(client, ladder):
                    progress.show(
                        f"Round {table.round} of {table.rounds}. {_state(ladder)}", table.progress
                    )
                else:
                    progress.show(
                        _state(ladder), ladder.max_matches and ladder.ended / ladder.max_matches
                    )
                ladder = await client.ladder(ladder.game, ladder.name, wait=_GLANCE_SECONDS)
        over.set()

    with on_interrupt(over.set):
        if ladder.status != "finished":
            note(f"{_state(ladder)} Ctrl-C shows the standings so far, and leaves it running.")
        await alongside(over.wait(), watch())
    return ladder.status == "finished"


async def report(client: AsyncClient, ladder: Ladder, outputs: Outputs) -> None:
    where, is_solo = (ladder.game, ladder.name), ladder.seats == 1
    ladder, rows = await client.ladder(*where), await client.standings(*where)
    table = await table_of(client, ladder)
    if outputs.as_json:
        print_json({"ladder": ladder, "standings": rows, "table": table})
    else:
        if table is not None:
            print_table(table, {row.player: _label(row, ladder) for row in rows}, is_solo)
        elif rows:
            labels = (_label(row, ladder) + " (disqualified)" * row.disqualified for row in rows)
            shown = [replace(row, player=label) for row, label in zip(rows, labels, strict=True)]
            print_standings(shown, {}, {}, is_solo)
        tell(_state(ladder))
    if outputs.csv_file is not None:
        write_csv(outputs.csv_file, await client.export_standings(*where))
    if outputs.results_file is not None:
        write_csv(outputs.results_file, await client.export_results(*where))


async def absentees(client: AsyncClient, begun: Ladder) -> list[str]:
    """Those who are named, and do not play."""
    table = await table_of(client, begun)
    rows = table.rows if table else await client.standings(begun.game, begun.name)
    there = {row.player for row in rows}
    places = (await client.roster(begun.game, begun.name)).places
    named = [*((p, p) for p in begun.players or ()), *((p.name, p.player) for p in places)]
    return [name for name, player in named if player not in there]


async def table_of(client: AsyncClient, ladder: Ladder) -> TournamentTable | None:
    """Only a tournament that has begun has one."""
    return await client.table(ladder.game, ladder.name) if ladder.format and ladder.begun else None


def _label(row: Standing, ladder: Ladder) -> str:
    label = row.player if ladder.one_entry else f"{row.player} {row.version}"
    if row.roster_name not in (None, row.player):
        label = f"{row.roster_name} ({label})"
    return label + " (disabled)" * row.disabled


def _state(ladder: Ladder) -> str:
    matches = counted(ladder.ended - ladder.aborted, "match", "matches")
    if ladder.status == "finished":
        how = "was aborted" if ladder.aborted_by_owner else "is finished"
        return f"{ladder.name} {how}, after {matches}."
    now = (
        f"waits for {ladder.waiting_for}"
        if ladder.waiting_for
        else f"has {ladder.running:,} running"
    )
    return (
        f"{ladder.name} has played {matches}, and {now}."
        if ladder.ended
        else f"{ladder.name} {now}."
    )
