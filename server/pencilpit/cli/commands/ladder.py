"""`pencilpit ladder`: organise a ladder or a tournament on a server."""

import math
import sys
from collections.abc import Callable, Coroutine
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Any

import click

from pencilpit.cli.organising import report as reports
from pencilpit.cli.organising.finding import Target, player_meant, reaching
from pencilpit.cli.organising.opening import OpeningFlags, open_ladder
from pencilpit.cli.organising.report import Outputs
from pencilpit.cli.organising.roster_file import read_roster
from pencilpit.cli.output.csv_file import csv_file_option, csv_option
from pencilpit.cli.output.terminal import INTERRUPTED, print_json, run, tell
from pencilpit.cli.playing import options as shared
from pencilpit_client import AsyncClient
from pencilpit_client.shapes import Ladder
from pencilpit_client.transport import DEFAULT_URL

_COUNT = click.IntRange(min=1)


class _InOrderOfUse(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=_InOrderOfUse)
def ladder() -> None:
    """Open, follow and close a ladder or a tournament on a server.

    Whoever opens one owns it, and need not play. The owner's token is kept on this machine, where
    the other commands find it.
    """


def _command(name: str) -> Callable[[Callable[..., Coroutine[Any, Any, int | None]]], Any]:
    """Adds the flags that say which ladder and who asks, and hands them on as one `target`."""

    def declare(action: Callable[..., Coroutine[Any, Any, int | None]]) -> Any:
        @ladder.command(name)
        @click.argument("ladder")
        @click.option("--game", "-g", metavar="GAME", help="A name from `pencilpit games`.")
        @click.option(
            "--url",
            envvar="PENCILPIT_URL",
            default=DEFAULT_URL,
            show_default=True,
            help="The server.",
        )
        @click.option("--name", help="Your player's name. `open` takes your login's by default.")
        @click.option("--token", envvar="PENCILPIT_TOKEN", help="Act as the player who has this.")
        @wraps(action)
        def command(**given: Any) -> None:
            target = Target(**{each.name: given.pop(each.name) for each in fields(Target)})
            sys.exit(run(action(target, **given)))

        return command

    return declare


def _outputs(action: Any) -> Any:
    results_option = csv_file_option("--results", "results_file", "each match's result")
    return csv_option(results_option(shared.json_option(action)))


def _roster_options(action: Any) -> Any:
    file = click.option(
        "--roster",
        type=click.Path(dir_okay=False, path_type=Path),
        metavar="FILE",
        help="Names, one a line or in a CSV file. Each gets a code to join with.",
    )
    return file(click.option("--column", help="The roster's column of names, if need be.")(action))


@_command("open")
@shared.tournament_options
@click.option(
    "--grace",
    type=click.IntRange(min=0),
    metavar="SECONDS",
    help="How long a tournament waits for a bot that is away.  [default: 60]",
)
@click.option("--starts", metavar="TIME", help="Such as 17:00, 'friday 5pm' or 'in 2 hours'.")
@click.option("--closes", metavar="TIME", help="When it starts no more matches.")
@_roster_options
@click.option("--code", help="One code for all to join with.")
@click.option(
    "--players", multiple=True, metavar="NAME,...", help="Registered players, and house bots."
)
@click.option("--one-entry", is_flag=True, help="A player's new version replaces its last.")
@click.option("--hidden/--public", default=None, help="Show it only to its members and you.")
@click.option(
    "--from",
    "source",
    metavar="LADDER",
    help="Take over the players, hosted bots and terms of another ladder of yours.",
)
@click.option("--top", type=_COUNT, metavar="N", help="Only its N best.")
@shared.match_options
@click.option("--matches", "-n", "max_matches", type=_COUNT, metavar="N", help="Close after N.")
@csv_file_option("--codes", "codes_file", "the roster's codes")
@shared.registration_key_option
@shared.json_option
async def open_(target: Target, **given: Any) -> None:
    """Open a ladder, or with --format a tournament."""
    flags = OpeningFlags(**given)
    if target.game is None and flags.source is None:
        raise click.UsageError("Say which game it is for, with --game")
    if flags.top is not None and flags.source is None:
        raise click.UsageError("--top needs --from LADDER, to be the best of")
    if flags.column is not None and flags.roster is None:
        raise click.UsageError("--column needs --roster FILE")
    await open_ladder(target, flags)


@_command("roster")
@click.option("--add", "names", multiple=True, metavar="NAME", help="Give a place to one more.")
@_roster_options
@csv_file_option("--csv", "csv_file", "the codes")
@shared.json_option
async def roster_(
    target: Target,
    names: tuple[str, ...],
    roster: Path | None,
    column: str | None,
    csv_file: Path | None,
    as_json: bool,
) -> None:
    """Show the codes, and who has joined and entered. Names may be added."""
    added = [*names, *(read_roster(roster, column) if roster else ())]
    async with reaching(target, as_owner=True) as (client, found):
        where = found.game, found.name
        shown = await (client.extend_roster(*where, added) if added else client.roster(*where))
    if as_json:
        print_json(shown)
    elif found.needs_code:
        reports.print_roster(shown)
    else:
        tell(f"{found.name} has no codes. It is for {', '.join(found.players or ['anyone'])}.")
    if csv_file is not None:
        reports.write_codes(shown, csv_file)


@_command("start")
async def start(target: Target) -> None:
    """Start now, without the absent."""
    async with reaching(target, as_owner=True) as (client, found):
        absent = await reports.absentees(client, await client.start_ladder(found.game, found.name))
    tell(f"{found.name} has begun{', without ' if absent else ''}{', '.join(absent)}.")


@_command("standings")
@_outputs
async def standings(target: Target, **outputs: Any) -> None:
    """Show how it stands now."""
    async with reaching(target, as_owner=False) as (client, found):
        await reports.report(client, found, Outputs(**outputs))


@_command("follow")
@_outputs
async def follow(target: Target, **outputs: Any) -> int:
    """Watch it to its end, and then show the standings."""
    async with reaching(target, as_owner=False) as (client, found):
        return await _to_the_end(client, found, Outputs(**outputs))


@_command("disqualify")
@click.argument("player")
@click.option("--version", help="Only this one of its versions.")
async def disqualify(target: Target, player: str, version: str | None) -> None:
    """Take PLAYER's results out of everyone's standings.

    PLAYER may also be a name on the roster. `reinstate` undoes it.
    """
    await _rule(target, player, version, AsyncClient.disqualify, "disqualified from")


@_command("reinstate")
@click.argument("player")
@click.option("--version", help="Only this one of its versions.")
async def reinstate(target: Target, player: str, version: str | None) -> None:
    """Undo a disqualification."""
    await _rule(target, player, version, AsyncClient.reinstate, "back in")


@_command("close")
@_outputs
async def close(target: Target, **outputs: Any) -> int:
    """Start no more matches, wait for the running ones, and show the standings."""
    async with reaching(target, as_owner=True) as (client, found):
        closed = await client.close_ladder(found.game, found.name)
        return await _to_the_end(client, closed, Outputs(**outputs))


@_command("abort")
@_outputs
async def abort(target: Target, **outputs: Any) -> None:
    """End it at once. Unfinished groups count for nothing, and a tournament has no winner."""
    async with reaching(target, as_owner=True) as (client, found):
        await client.abort_ladder(found.game, found.name)
        await reports.report(client, found, Outputs(**outputs))


async def _to_the_end(client: AsyncClient, found: Ladder, outputs: Outputs) -> int:
    async with AsyncClient(client.url, client.token, patience=math.inf) as patient:
        is_finished = await reports.follow(patient, found)
    await reports.report(client, found, outputs)
    return 0 if is_finished else INTERRUPTED


async def _rule(
    target: Target,
    typed: str,
    version: str | None,
    ruling: Callable[..., Coroutine[Any, Any, object]],
    words: str,
) -> None:
    async with reaching(target, as_owner=True) as (client, found):
        where = found.game, found.name
        player = player_meant(typed, await client.standings(*where), found)
        await ruling(client, *where, player, version=version)
    tell(f"{player}{f' {version}' if version else ''} is {words} {found.name}.")
