"""`pencilpit duel`: whether a change made a bot stronger."""

import sys

import click

from pencilpit.cli.output.progress import ProgressLine
from pencilpit.cli.output.terminal import INTERRUPTED, counted, print_json, run, tell
from pencilpit.cli.playing.contest import MOST_AT_ONCE, Contest, open_contest
from pencilpit.cli.playing.options import Terms, with_terms
from pencilpit_client.shapes import Duel, Standing

_REFRESH_SECONDS = 0.25


@click.command()
@click.argument("new")
@click.argument("old")
@click.option(
    "--margin",
    type=click.IntRange(1, 400),
    metavar="ELO",
    help="The gain worth finding. Half of it takes four times the matches.  [default: 20]",
)
@click.option(
    "--max-matches",
    "--matches",
    "-n",
    "max_matches",
    type=click.IntRange(1, 1_000_000),
    metavar="N",
    help="Give up as undecided after this many.  [default: 20000]",
)
@with_terms
def duel(new: str, old: str, margin: int | None, max_matches: int | None, terms: Terms) -> None:
    """Play NEW against OLD until it is clear whether NEW is stronger.

    Each is a Python file, a program, a command in quotes, or a house bot's name.
    """
    in_pairs = max_matches and max_matches + max_matches % 2
    if run(_duel(new, old, margin, in_pairs, terms)).interrupted:
        sys.exit(INTERRUPTED)


async def _duel(
    new: str, old: str, margin: int | None, max_matches: int | None, terms: Terms
) -> Contest:
    async with open_contest([new, old], terms) as contest:
        host, game, entrants = contest.host, contest.game, contest.entrants
        duel = await host.create_duel(
            game,
            *contest.players,
            version=entrants[0].version if entrants else None,
            options=terms.options,
            clock=terms.clock,
            margin=margin,
            max_matches=max_matches,
            concurrency=terms.concurrency or (MOST_AT_ONCE if len(entrants) == 2 else None),
            seed=terms.seed,
        )
        contest.prepare(duel.ladder)
        try:
            for entrant in entrants:
                await entrant.client.accept_duel(game, duel.id, version=entrant.version)
            for entrant in entrants:
                await entrant.enter()
            await contest.play(_watch(contest, duel), duel.clock.move_ms)
            duel = await host.duel(game, duel.id)
        finally:
            await contest.tidy(host.call_off_duel(game, duel.id))
        await contest.save(duel.ladder)
        if terms.as_json:
            print_json(duel)
        else:
            _print_verdict(duel, new, old)
            labels = dict(zip(contest.players, (new, old), strict=True))
            _print_timeouts(await host.standings(game, duel.ladder), labels)
        contest.check_bots(duel.ended)
    return contest


async def _watch(contest: Contest, duel: Duel) -> None:
    # Matches that are running when the verdict comes cannot change it, so a private server
    # need not see them out.
    private = contest.terms.url is None
    with ProgressLine() as progress:
        while duel.status not in ("finished", "called_off") and not (private and duel.verdict):
            progress.show(f"{counted(duel.ended, 'match', 'matches')}{_gap(duel)}", duel.progress)
            duel = await contest.host.duel(contest.game, duel.id, wait=_REFRESH_SECONDS)


def _gap(duel: Duel) -> str:
    if duel.elo is None or duel.low is None or duel.high is None:
        return ""
    return f", {round(duel.elo):+} Elo (95%: {round(duel.low):+} to {round(duel.high):+})"


def _print_verdict(duel: Duel, new: str, old: str) -> None:
    if duel.verdict == "stronger":
        tell(f"stronger: {new} beats {old}.", "bold green")
    elif duel.verdict == "not_stronger":
        tell(f"not_stronger: {new} is not {duel.margin:g} Elo better than {old}.", "bold")
    else:
        tell(f"undecided: the test needs more matches to judge {new} against {old}.", "bold yellow")
    tell(f"{duel.wins:,} won, {duel.draws:,} drawn, {duel.losses:,} lost{_gap(duel)}")


def _print_timeouts(rows: list[Standing], labels: dict[str, str]) -> None:
    """Or a slow bot would look like a weak one."""
    for row in rows:
        if late := row.timeouts + row.no_shows:
            matches = counted(late, "match", "matches")
            tell(f"{labels[row.player]} ran out of time in {matches}.", "yellow")
