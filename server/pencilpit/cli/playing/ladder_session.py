"""One stay on a ladder, from entering it to the end of the last match."""

import asyncio
from contextlib import suppress

from pencilpit.cli.output.progress import ProgressLine
from pencilpit.cli.output.standings import standing_in_words
from pencilpit.cli.output.terminal import INTERRUPTED, counted, note, tell
from pencilpit.cli.playing.entrant import Entrant
from pencilpit.cli.playing.tasks import alongside, on_interrupt
from pencilpit_client import BotError, PencilpitError
from pencilpit_client.shapes import Ladder

_GLANCE_SECONDS = 0.05
_CHECK_SECONDS = 2
"""Between looks at the rating, and at whether the ladder has anything more to give."""
_PARTING_SECONDS = 2


class LadderSession:
    def __init__(self, entrant: Entrant, ladder: Ladder, matches: int | None) -> None:
        self._entrant = entrant
        self._client = entrant.client
        self._ladder = ladder
        self._where = (ladder.game, ladder.name)
        self._matches = matches
        """How many must end before it is over. Leaving the ladder sets it."""
        entrant.prepare(*self._where)
        self._tally = entrant.tally
        self._ended_before = 0
        self._rating = ""
        self._interrupts = 0
        self._over = asyncio.Event()

    async def play(self) -> int:
        """Returns the exit status."""
        entrant, ladder = self._entrant, self._ladder
        _, self._ended_before = await self._counts()
        await entrant.enter(self._matches and self._ended_before + self._matches)
        with on_interrupt(self._on_interrupt):
            note(
                f"{entrant.name} (version {entrant.version}) is playing {ladder.game} on the "
                f"ladder {ladder.name} at {self._client.url}. Ctrl-C stops it."
            )
            if not ladder.begun:
                note("It has not begun. Leave this running, and the bot will play when it does.")
            await alongside(
                self._over.wait(), entrant.play(), self._leave(), self._show(), self._check()
            )
        with suppress(PencilpitError, TimeoutError):
            async with asyncio.timeout(_PARTING_SECONDS if self._interrupts > 1 else None):
                await self._client.leave(*self._where, version=entrant.version)
                await self._read_rating()
        tell(f"{entrant.name} {entrant.version}: {self._summary()}")
        if (failure := entrant.final_failure()) is not None:
            raise BotError(f"Stopped {entrant.source.given}: {failure}")
        return INTERRUPTED if self._interrupts > 1 else 0

    def _on_interrupt(self) -> None:
        self._interrupts += 1
        self._entrant.withdraw()
        if self._interrupts == 1:
            note("Finishing the running matches. Ctrl-C again quits now.", "yellow")
        else:
            note("Quitting. The same command takes up any match that still has time.", "yellow")
            self._over.set()

    async def _leave(self) -> None:
        await self._entrant.withdrawn.wait()
        started, _ = await self._counts()
        self._matches = started - self._ended_before

    async def _counts(self) -> tuple[int, int]:
        """How many of this version's matches have ever started, and ended."""
        entries = await self._client.entries(*self._where, version=self._entrant.version)
        if entries and entries[0].disqualified and not entries[0].running:
            raise PencilpitError(f"{self._entrant.name} is disqualified from {self._ladder.name}")
        return (entries[0].started, entries[0].ended) if entries else (0, 0)

    async def _show(self) -> None:
        with ProgressLine() as progress:
            while self._matches is None or self._tally.matches < self._matches:
                share = self._tally.matches / self._matches if self._matches else None
                progress.show(self._summary(), share)
                await asyncio.sleep(_GLANCE_SECONDS)
        self._over.set()

    async def _check(self) -> None:
        """The tally can fall short: of a ladder that closes, or of news that came too early."""
        await asyncio.sleep(_CHECK_SECONDS)
        done = False
        while not done:
            await self._read_rating()
            _, ended = await self._counts()
            done = self._matches is not None and ended >= self._ended_before + self._matches
            done = done or (await self._client.ladder(*self._where)).status == "finished"
            await asyncio.sleep(_CHECK_SECONDS)
        self._over.set()

    async def _read_rating(self) -> None:
        for row in await self._client.standings(*self._where, player=self._entrant.name):
            if row.version == self._entrant.version and row.matches and row.rated:
                self._rating = f"; {standing_in_words(row, self._ladder.seats == 1)}"

    def _summary(self) -> str:
        tally = self._tally
        parts = [f"{tally.wins:,} won", f"{tally.draws:,} drawn", f"{tally.losses:,} lost"]
        if self._ladder.seats == 1:
            parts = [f"{tally.matches - tally.aborted:,} played"]
        parts += [f"{tally.aborted:,} aborted"] if tally.aborted else []
        parts += [counted(tally.timeouts, "timeout")] if tally.timeouts else []
        parts += [counted(tally.faults, "failure")] if tally.faults else []
        return ", ".join(parts) + self._rating
