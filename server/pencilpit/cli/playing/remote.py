"""An arena or a duel on a server."""

import asyncio
import secrets
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from pencilpit.cli.output.duel import duel_progress
from pencilpit.cli.output.progress import ProgressLine
from pencilpit.cli.output.terminal import counted, note
from pencilpit.cli.playing.contest import Contest, open_contest
from pencilpit.cli.playing.options import Terms
from pencilpit.cli.playing.outcome import ContestOutcome, round_progress
from pencilpit.cli.playing.saving import RecordSaver
from pencilpit.cli.playing.tasks import alongside, on_interrupt
from pencilpit_client import ApiError, PencilpitError
from pencilpit_client.pool import MOST_OVERLAPPING
from pencilpit_client.shapes import Duel, Ladder

_REFRESH_SECONDS = 0.25
_TIDY_SECONDS = 10
_GRACE_SECONDS = 5
"""All of the bots are here, so one that is away for long has been withdrawn."""


@dataclass(frozen=True)
class _Handle:
    """What is asked of a ladder and of a duel alike."""

    ladder: str
    page: str
    """Its address, below the game's own page."""
    read: Callable[..., Awaitable[Ladder | Duel]]
    close: Callable[[], Awaitable[object]]
    abort: Callable[[], Awaitable[object]]


async def arena(bots: Sequence[str], matches: int | None, terms: Terms) -> ContestOutcome:
    async with open_contest(bots, terms, is_duel=False) as contest:
        host, where = contest.host, (contest.game.name, f"arena-{secrets.token_hex(6)}")
        await host.create_ladder(
            *where,
            options=terms.options,
            clock=terms.clock,
            players=contest.playing,
            max_matches=matches and contest.plan.in_whole_groups(matches),
            seats=_seats(contest),
            openings=_openings(contest),
            format=terms.format,
            rounds=terms.rounds,
            groups=terms.groups,
            grace_seconds=terms.format and _GRACE_SECONDS,
            seed=terms.format and terms.seed,
        )
        calls = (host.ladder, host.close_ladder, host.abort_ladder)
        handle = _Handle(
            where[1], f"ladders/{where[1]}", *(partial(call, *where) for call in calls)
        )
        return await _Run(contest, handle).play()


async def duel(
    new: str, old: str, margin: int | None, max_matches: int | None, terms: Terms
) -> ContestOutcome:
    async with open_contest([new, old], terms, is_duel=True) as contest:
        host, game, entrants = contest.host, contest.game.name, contest.entrants
        # The entrants ask for less. House bots alone cannot, and a short clock bears no queue.
        most = MOST_OVERLAPPING if entrants else 1 if terms.clock else None
        made = await host.create_duel(
            game,
            *contest.players[:2],
            version=entrants[0].version if entrants else None,
            options=terms.options,
            clock=terms.clock,
            margin=margin,
            max_matches=max_matches and contest.plan.in_whole_groups(max_matches),
            seats=_seats(contest),
            concurrency=terms.concurrency or most,
            seed=terms.seed,
            openings=_openings(contest),
        )
        calls = (host.duel, host.call_off_duel, host.abort_duel)
        handle = _Handle(
            made.ladder, f"duels/{made.id}", *(partial(call, game, made.id) for call in calls)
        )
        # Entering a duel's ladder accepts the duel.
        return await _Run(contest, handle).play()


def _seats(contest: Contest) -> int | None:
    """None for two, since the first release refuses the field."""
    return None if (seats := contest.plan.layout.seats) == 2 else seats


def _openings(contest: Contest) -> int | list[list[Any]] | None:
    """None for the standard start, since the first release refuses the field."""
    asked = contest.terms.openings
    return (contest.game.default_opening_moves if asked is None else asked) or None


class _Run:
    """From entering the bots until nothing is left running on the server."""

    def __init__(self, contest: Contest, handle: _Handle) -> None:
        self._contest = contest
        self._handle = handle
        self._interrupts = 0
        self._interrupted = asyncio.Event()
        self._over = asyncio.Event()
        folder = contest.terms.save
        self._saver = folder and RecordSaver(contest.host, contest.game.name, handle.ladder, folder)

    async def play(self) -> ContestOutcome:
        contest = self._contest
        try:
            note(f"Its page is {contest.host.url}/games/{contest.game.name}/{self._handle.page}")
            for entrant in contest.entrants:
                entrant.prepare(contest.game.name, self._handle.ladder)
                await entrant.enter()
            began = time.monotonic()
            with on_interrupt(self._on_interrupt):
                bots = (each.play() for each in contest.entrants)
                await alongside(self._over.wait(), self._watch(), self._abort_on_ctrl_c(), *bots)
        except BaseException:
            with suppress(PencilpitError, TimeoutError):
                async with asyncio.timeout(_TIDY_SECONDS):
                    await self._abort()
            raise
        return await self._outcome(time.monotonic() - began)

    def _on_interrupt(self) -> None:
        self._interrupts += 1
        (self._interrupted if self._interrupts == 1 else self._over).set()

    async def _abort_on_ctrl_c(self) -> None:
        """The bots play on until it is done, so that none of them loses on time."""
        await self._interrupted.wait()
        try:
            async with asyncio.timeout(_TIDY_SECONDS):
                await self._abort()
        except TimeoutError:
            url = self._contest.host.url
            raise PencilpitError(f"{url} does not answer, so nothing was aborted") from None

    async def _abort(self) -> None:
        try:
            await self._handle.abort()
        except ApiError as error:
            if error.status not in (404, 405):
                raise
            await self._handle.close()
            if self._interrupts:
                cannot = "This server cannot abort, so the running matches are finished."
                note(f"{cannot} Ctrl-C again quits now.", "yellow")

    async def _watch(self) -> None:
        contest, told = self._contest, set()
        with ProgressLine() as progress:
            state = await self._handle.read()
            while state.running or state.status not in ("finished", "called_off"):
                progress.show(*await self._progress(state))
                if self._saver:
                    await self._saver.catch_up(state.ended)
                for entrant in contest.entrants:
                    if entrant.failure is not None and entrant not in told:
                        told.add(entrant)
                        note(f"{entrant.source.given} is withdrawn: {entrant.failure}", "red")
                        if not (contest.can_go_on or contest.terms.format):
                            await self._handle.close()
                if state.status == "called_off":  # Its request would no longer wait.
                    await asyncio.sleep(_REFRESH_SECONDS)
                state = await self._handle.read(wait=_REFRESH_SECONDS)
        for entrant in contest.entrants:
            await entrant.hear_the_last()
        self._over.set()

    async def _outcome(self, seconds: float) -> ContestOutcome:
        contest, state = self._contest, await self._handle.read()
        standings = await contest.host.standings(contest.game.name, self._handle.ladder)
        withdrawn = dict(contest.unloaded)
        for entrant in contest.entrants:
            if faults := entrant.tally.faults:
                matches = counted(faults, "match", "matches")
                note(f"{entrant.source.given} failed in {matches}.", "red")
            # The last match's end may not have reached the bot's own tally.
            played = sum(row.matches for row in standings if row.player == entrant.name)
            if (failure := entrant.final_failure(played)) is not None:
                withdrawn[entrant.name] = failure
        if self._saver:
            await self._saver.finish(state.ended, state.aborted)
        all_own = len(contest.entrants) + len(contest.unloaded) == len(contest.players)
        seated = zip(contest.players, contest.plan.lineup, strict=True)
        outcome = ContestOutcome(
            contest.players,
            standings,
            state.ended,
            state.aborted,
            seconds,
            moves=sum(each.tally.moves for each in contest.entrants) if all_own else None,
            duel=state if isinstance(state, Duel) else None,
            labels=contest.labels,
            withdrawn=withdrawn,
            interrupted=self._interrupts > 0,
            seats=contest.plan.layout.seats,
            sources={player: each.source.given for player, each in seated if each.source},
        )
        if contest.terms.format:
            outcome.table = await contest.host.table(contest.game.name, self._handle.ladder)
            outcome.rounds = await contest.host.rounds(contest.game.name, self._handle.ladder)
        return outcome

    async def _progress(self, state: Ladder | Duel) -> tuple[str, float]:
        if isinstance(state, Duel):
            return duel_progress(state)
        if cap := state.max_matches:
            return f"{state.ended:,} of {cap:,} matches", state.ended / cap
        table = await self._contest.host.table(state.game, state.name)
        return round_progress(table.round, table.rounds, state.ended), table.progress
