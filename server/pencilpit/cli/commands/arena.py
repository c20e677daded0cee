"""`pencilpit arena`: a ladder of one's own."""

import secrets
import sys
import time

import click

from pencilpit.cli.output.progress import ProgressLine
from pencilpit.cli.output.standings import print_standings
from pencilpit.cli.output.terminal import INTERRUPTED, counted, note, print_json, run
from pencilpit.cli.playing.contest import Contest, open_contest
from pencilpit.cli.playing.options import Terms, with_terms
from pencilpit_client.shapes import Ladder

_MATCHES_A_BOT = 100
_REFRESH_SECONDS = 0.25


@click.command()
@click.argument("bots", nargs=-1, required=True, metavar="BOT BOT...")
@click.option(
    "--matches",
    "-n",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"Matches in all.  [default: {_MATCHES_A_BOT} for each bot]",
)
@with_terms
def arena(bots: tuple[str, ...], matches: int | None, terms: Terms) -> None:
    """Rate some bots against each other.

    A BOT is a Python file, a program, a command in quotes, or a house bot's name.
    """
    if len(bots) < 2:
        raise click.UsageError("An arena needs two bots or more; try adding house-random")
    if run(_arena(bots, matches or _MATCHES_A_BOT * len(bots), terms)).interrupted:
        sys.exit(INTERRUPTED)


async def _arena(bots: tuple[str, ...], matches: int, terms: Terms) -> Contest:
    async with open_contest(bots, terms) as contest:
        host, game = contest.host, contest.game
        ladder = await host.create_ladder(
            game,
            f"arena-{secrets.token_hex(6)}",
            options=terms.options,
            clock=terms.clock,
            players=contest.players,
            max_matches=matches,
        )
        contest.prepare(ladder.name)
        try:
            for entrant in contest.entrants:
                await entrant.enter()
            began = time.monotonic()
            await contest.play(_watch(contest, ladder, matches), ladder.clock.move_ms)
            seconds = time.monotonic() - began
            ladder = await host.ladder(game, ladder.name)
            standings = await host.standings(game, ladder.name)
        finally:
            await contest.tidy(host.close_ladder(game, ladder.name))
        await contest.save(ladder.name)
        if terms.as_json:
            print_json({"items": standings, "next": None})
        else:
            print_standings(standings, contest.labels)
        note(_summary(contest, ladder, seconds), "dim")
        contest.check_bots(matches)
    return contest


async def _watch(contest: Contest, ladder: Ladder, matches: int) -> None:
    with ProgressLine() as progress:
        while ladder.status != "finished":
            progress.show(f"{ladder.ended:,} of {matches:,} matches", ladder.ended / matches)
            ladder = await contest.host.ladder(contest.game, ladder.name, wait=_REFRESH_SECONDS)


def _summary(contest: Contest, ladder: Ladder, seconds: float) -> str:
    summary = f"{counted(ladder.ended, 'match', 'matches')} in {seconds:.1f} s"
    if len(contest.entrants) == len(contest.players):
        moves = sum(entrant.runner.tally.moves for entrant in contest.entrants)
        summary += f", {counted(round(moves / seconds), 'move')} a second"
    return summary + (f"; {ladder.aborted:,} aborted." if ladder.aborted else ".")
