"""An author's bot on a server: its processes, its player, and an entry that follows their state."""

import asyncio
import math
import secrets
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, TypeAlias

import msgspec

from pencilpit.cli.output.terminal import note
from pencilpit.cli.playing.faults import FaultLog
from pencilpit.cli.playing.tasks import alongside
from pencilpit_client import ApiError, AsyncClient, Tally
from pencilpit_client.faults import Fault
from pencilpit_client.match import Match, has_forfeited
from pencilpit_client.pool import Pool, WorkerSpec
from pencilpit_client.runner import Runner
from pencilpit_client.source import Source
from pencilpit_client.worker import OPTIONS_VARIABLE, SEED_VARIABLE

_GLANCE_SECONDS = 0.01
_LAST_GLANCES = 100
_MOST_AT_ONCE = 1024
"""The highest concurrency that a server takes."""

SignIn: TypeAlias = Callable[[], Awaitable[tuple[str, str]]]
"""Gives a player's name and token."""


class Entrant:
    """`start` it, `prepare` and `enter` a ladder, and `play`. `close` it whatever has happened.

    A server's clocks wait for nobody, so the entry asks for only as many matches as there are
    ready processes to serve them, or for their share of a `concurrency` that was given.
    """

    def __init__(
        self, source: Source, url: str, jobs: int, concurrency: int | None, seed: int | None = None
    ) -> None:
        self.source = source
        self.roles: Sequence[str] | None = None
        """Those that it enters for, or None for all."""
        self.name = ""
        self.version = ""
        self.client = AsyncClient(url)
        self.failure: str | None = None
        """Why it is withdrawn, if that is its own fault."""
        self.withdrawn = asyncio.Event()
        """Set once the server knows of it."""
        self._concurrency = concurrency
        self._leaving = False
        self._entered: int | None = None
        """The concurrency that the server was last told."""
        self._changing_entry = asyncio.Lock()
        bot_seed = secrets.randbits(53) if seed is None else seed
        self._faults = FaultLog(source.given, bot_seed)
        variables = {SEED_VARIABLE: str(bot_seed), "PYTHONIOENCODING": "utf-8"}
        if seed is not None:
            variables["PYTHONHASHSEED"] = "0"  # The order of a set is chance too.
        arguments = ("pencilpit_client.worker", source.given)
        spec = WorkerSpec(
            arguments, url, variables=variables, on_output=note, on_restart=self._show_restart
        )
        self._pool = Pool(spec, jobs)

    @property
    def tally(self) -> Tally:
        return self._runner.tally

    async def start(self, sign_in: SignIn, options: Mapping[str, Any]) -> None:
        """Return when the bot is ready for a match. Raises `BotError` if it does not load."""
        spec = self._pool.spec
        spec.variables = {**spec.variables, OPTIONS_VARIABLE: msgspec.json.encode(options).decode()}
        # A program gets its token as it starts. Other bots take no name until they have loaded.
        if self.source.command:
            await self._sign(sign_in)
        self._loaded = await self._pool.load()
        self.version = self._loaded.version
        if not self.source.command:
            await self._sign(sign_in)

    async def close(self) -> None:
        await self._pool.stop()
        await self.client.close()

    def prepare(self, game: str, ladder: str) -> None:
        self._game, self._ladder = game, ladder
        on_end = self._tell_program if self.source.command else None
        self._runner = Runner(
            self.client._transport, game, self._pool, ladder, self.version, on_end=on_end
        )
        self._runner.wants_legal = self._loaded.wants_legal
        self._runner.before_resigning = self._update_entry
        self._runner.on_fault = self._show_fault
        self._runner.on_failing = lambda error: self.withdraw(str(error))

    async def enter(self, max_matches: int | None = None) -> None:
        self._max_matches = max_matches
        await self._ask_for(self._wanted())

    async def play(self) -> None:
        """Until cancelled."""
        await alongside(self._runner.run(), self._follow_pool())

    async def hear_the_last(self) -> None:
        """Others may learn of the last match's end a moment before the bot does."""
        for _ in range(_LAST_GLANCES):
            if self._runner.is_playing:
                await asyncio.sleep(_GLANCE_SECONDS)

    def withdraw(self, failure: str | None = None) -> None:
        """Take no new matches. The running ones go on."""
        self.failure = self.failure or failure
        self._leaving = True
        self._pool.changed.set()

    def final_failure(self, played: int = 0) -> str | None:
        """A result in which a bot never finished a match says nothing of its strength."""
        if self.failure is None and self.tally.faults >= max(self.tally.matches, played, 1):
            return "it failed in every match"
        return self.failure

    async def _sign(self, sign_in: SignIn) -> None:
        self.name, self._pool.spec.token = await sign_in()
        self.client = AsyncClient(self._pool.spec.url, self._pool.spec.token, patience=math.inf)

    def _tell_program(self, ended: Match) -> None:
        if self._loaded.wants_endings or has_forfeited(ended):
            self._pool.tell(ended)

    async def _show_fault(self, fault: Fault) -> None:
        self._faults.show(fault, [fault.match, "--game", self._game, "--url", self.client.url])

    def _show_restart(self, how: str) -> None:
        note(f"The process of {self.source.given} {how}, and is started again.", "yellow")

    def _wanted(self) -> int:
        if self._concurrency is None:
            return min(self._pool.capacity, _MOST_AT_ONCE)
        return math.ceil(self._concurrency * self._pool.ready_share)

    async def _follow_pool(self) -> None:
        while True:
            await self._pool.changed.wait()
            self._pool.changed.clear()
            if self._pool.failure is not None and not self._leaving:
                self.withdraw(f"it did not load again: {self._pool.failure}")
            await self._update_entry()

    async def _update_entry(self) -> None:
        async with self._changing_entry:
            if self._leaving:
                if not self.withdrawn.is_set():
                    await self._leave()
                    self.withdrawn.set()
            elif (wanted := self._wanted()) != self._entered:
                try:
                    await self._ask_for(wanted)
                except ApiError as error:
                    if error.code == "invalid_request" and not wanted:
                        await self._leave()  # The first release cannot pause an entry.
                    elif error.code != "ladder_closed":
                        raise
                    self._entered = wanted

    async def _ask_for(self, concurrency: int) -> None:
        await self.client.enter(
            self._game,
            self._ladder,
            version=self.version,
            concurrency=concurrency,
            max_matches=self._max_matches,
            roles=self.roles,
        )
        self._entered = concurrency

    async def _leave(self) -> None:
        await self.client.leave(self._game, self._ladder, version=self.version)
