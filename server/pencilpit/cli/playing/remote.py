"""An arena or a duel on a server."""

import secrets
import time
from collections.abc import Sequence

from pencilpit.cli.output.progress import ProgressLine
from pencilpit.cli.output.terminal import counted
from pencilpit.cli.playing.contest import MOST_AT_ONCE, Contest, open_contest
from pencilpit.cli.playing.options import Terms
from pencilpit.cli.playing.outcome import ContestOutcome
from pencilpit_client.shapes import Duel, Ladder

_REFRESH_SECONDS = 0.25


async def arena(bots: Sequence[str], matches: int, terms: Terms) -> ContestOutcome:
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
            await contest.play(_watch_ladder(contest, ladder, matches), ladder.clock.move_ms)
            ladder = await host.ladder(game, ladder.name)
        finally:
            await contest.tidy(host.close_ladder(game, ladder.name))
        return await _outcome(contest, ladder.name, ladder, began)


async def duel(
    new: str, old: str, margin: int | None, max_matches: int | None, terms: Terms
) -> ContestOutcome:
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
            began = time.monotonic()
            await contest.play(_watch_duel(contest, duel), duel.clock.move_ms)
            duel = await host.duel(game, duel.id)
        finally:
            await contest.tidy(host.call_off_duel(game, duel.id))
        return await _outcome(contest, duel.ladder, duel, began)


async def _outcome(
    contest: Contest, ladder: str, counts: Ladder | Duel, began: float
) -> ContestOutcome:
    seconds = time.monotonic() - began
    await contest.save(ladder)
    all_own = len(contest.entrants) == len(contest.players)
    return ContestOutcome(
        contest.players,
        await contest.host.standings(contest.game, ladder),
        counts.ended,
        counts.aborted,
        seconds,
        moves=sum(each.runner.tally.moves for each in contest.entrants) if all_own else None,
        duel=counts if isinstance(counts, Duel) else None,
        labels=contest.labels,
        interrupted=contest.interrupted,
    )


async def _watch_ladder(contest: Contest, ladder: Ladder, matches: int) -> None:
    with ProgressLine() as progress:
        while ladder.status != "finished":
            progress.show(f"{ladder.ended:,} of {matches:,} matches", ladder.ended / matches)
            ladder = await contest.host.ladder(contest.game, ladder.name, wait=_REFRESH_SECONDS)


async def _watch_duel(contest: Contest, duel: Duel) -> None:
    with ProgressLine() as progress:
        while duel.status not in ("finished", "called_off"):
            progress.show(counted(duel.ended, "match", "matches"), duel.progress)
            duel = await contest.host.duel(contest.game, duel.id, wait=_REFRESH_SECONDS)
