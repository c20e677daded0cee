"""An author's bot at play: its processes, its player, and how many matches it can carry."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress

from pencilpit.cli.output.terminal import note
from pencilpit.cli.playing.faults import FaultReport
from pencilpit_client import ApiError, AsyncClient, BotError
from pencilpit_client.pool import Pool, WorkerSpec
from pencilpit_client.runner import Runner
from pencilpit_client.source import Source
from pencilpit_client.worker import SEED_VARIABLE

_PACING_SECONDS = 0.2
_GROWTH = 4
_SHARE_OF_A_MOVE = 0.1
"""How much of a move's time a turn may expect to spend behind the bot's other turns."""


class Entrant:
    """`load` it, `sign` it in, then `prepare` its runner. `close` it whatever has happened."""

    def __init__(self, source: Source, url: str, jobs: int, seed: int | None = None) -> None:
        self.source = source
        self.name = ""
        self.version = ""
        self.concurrency = 2 * jobs
        self._jobs = jobs
        self._seed = secrets.randbits(53) if seed is None else seed
        variables = {SEED_VARIABLE: str(self._seed), "PYTHONIOENCODING": "utf-8"}
        if seed is not None:
            variables["PYTHONHASHSEED"] = "0"  # The order of a set is chance too.
        arguments = ("pencilpit_client.worker", source.given)
        self._pool = Pool(WorkerSpec(arguments, url, variables=variables, on_output=note), jobs)
        self.client = AsyncClient(url)

    async def load(self) -> None:
        self._loaded = await self._pool.load()
        self.version = self._loaded.version

    async def close(self) -> None:
        await self._pool.stop()
        await self.client.close()

    def sign(self, name: str, token: str, patience: float) -> None:
        self.name = name
        self.client = AsyncClient(self.client.url, token, patience=patience)
        self._pool.spec.token = token

    def prepare(self, game: str, ladder: str, *, keep_faults: bool) -> Runner:
        self._game, self._ladder = game, ladder
        self.runner = runner = Runner(
            self.client._transport, game, self._pool, ladder, self.version
        )
        runner.wants_legal = self._loaded.wants_legal
        runner.on_fault = FaultReport(
            self.client, game, self.source.given, self._seed, keep_faults
        ).show
        runner.on_failing = self._give_up
        return runner

    async def enter(self, max_matches: int | None = None) -> None:
        await self.client.enter(
            self._game,
            self._ladder,
            version=self.version,
            concurrency=self.concurrency,
            max_matches=max_matches,
        )

    async def resign_all(self) -> None:
        """Keep nobody waiting for a bot that has stopped."""
        client, game = self.client, self._game
        running = await client.matches(
            game, player=self.name, ladder=self._ladder, status="playing", limit=None
        )
        for match in running:
            with suppress(ApiError):  # It has ended meanwhile.
                await client.resign(game, match.id)

    async def pace(self, move_ms: int, most: int, enter: Callable[[], Awaitable[None]]) -> None:
        """Keep the concurrency high for a quick bot, and so low that a slow one is in time."""
        tally, moves, seconds = self.runner.tally, 0, 0.0
        while True:
            await asyncio.sleep(_PACING_SECONDS)
            if tally.moves - moves < self.concurrency:
                continue
            each = max(tally.seconds - seconds, 1e-6) / (tally.moves - moves)
            moves, seconds = tally.moves, tally.seconds
            fits = int(move_ms / 1000 * _SHARE_OF_A_MOVE / each)
            wanted = max(self._jobs, min(fits, most, self.concurrency * _GROWTH))
            if abs(wanted - self.concurrency) > self.concurrency // 4:
                self.concurrency = wanted
                with suppress(ApiError):  # The ladder has closed, or allows no more.
                    await enter()

    def _give_up(self, error: BotError) -> None:
        raise BotError(f"Stopped {self.source.given}: {error}")
