"""A thinker made of worker processes. One that dies is replaced, and its turns are asked again."""

import asyncio
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from subprocess import PIPE

import msgspec

from pencilpit_client.errors import BotError
from pencilpit_client.messages import Decision, Deliver, Loaded, TurnRequest, WorkerInput
from pencilpit_client.worker import EXIT_SECONDS, kill_group

_LONGEST_LINE = 1 << 30
_decisions = msgspec.json.Decoder(list[Decision]).decode


@dataclass
class WorkerSpec:
    """How to start a worker."""

    arguments: Sequence[str]
    """The module that serves a `Worker`, and its arguments."""
    url: str
    token: str | None = None
    variables: Mapping[str, str] = field(default_factory=dict)
    on_output: Callable[[str], object] | None = None
    """Gets what the bot prints, in whole lines. Without it that goes to stderr."""
    idle_seconds: float | None = None
    """End a worker that has had no turn for this long."""
    version: str | None = None
    """What the first worker loaded. Other code must not play under its rating."""


class Pool:
    """A match stays with one worker, where a class bot keeps its memory of it."""

    def __init__(self, spec: WorkerSpec, jobs: int = 1) -> None:
        self.spec = spec
        self._jobs = [_Job(spec) for _ in range(jobs)]
        self._homes: dict[str, _Job] = {}

    async def load(self) -> Loaded:
        """Start the workers now, and not at their first turns. Raises `BotError`."""
        loads = await asyncio.gather(*(job.launch() for job in self._jobs))
        for loaded in loads:
            if loaded.failure is not None:
                raise BotError(loaded.failure)
        return loads[0]

    def start(self, deliver: Deliver) -> None:
        for job in self._jobs:
            job.start(deliver)

    def take(self, turns: list[TurnRequest]) -> None:
        for turn in turns:
            if (job := self._homes.get(turn.match)) is None:
                job = self._homes[turn.match] = min(self._jobs, key=lambda job: job.matches)
                job.matches += 1
            job.waiting[turn.match] = turn
        for job in self._jobs:
            job.feed()

    def forget(self, matches: list[str]) -> None:
        by_job: dict[_Job, list[str]] = {}
        for match in matches:
            if (job := self._homes.pop(match, None)) is not None:
                by_job.setdefault(job, []).append(match)
        for job, own in by_job.items():
            job.forget(own)

    async def stop(self) -> None:
        await asyncio.gather(*(job.stop() for job in self._jobs))


class _Job:
    """One place in a pool, and the worker that fills it for now."""

    def __init__(self, spec: WorkerSpec) -> None:
        self.matches = 0
        self.waiting: dict[str, TurnRequest] = {}
        self._spec = spec
        self._sent: dict[str, TurnRequest] = {}
        self._suspects: set[str] = set()
        """The turns that a worker had when it died. They go one at a time, to find the cause."""
        self._process: asyncio.subprocess.Process | None = None
        self._ready = False
        self._wanted = asyncio.Event()
        self._supervisor: asyncio.Task[None] | None = None
        self._relay: asyncio.Task[None] | None = None

    def start(self, deliver: Deliver) -> None:
        self._supervisor = asyncio.create_task(self._supervise(deliver))

    def feed(self) -> None:
        if not self.waiting:
            return
        if not self._ready:
            self._wanted.set()
            return
        if not self._suspects:
            turns = list(self.waiting.values())
            self.waiting.clear()
        elif not self._sent:
            turns = [self.waiting.pop(next(iter(self.waiting)))]
        else:
            return
        self._sent.update((turn.match, turn) for turn in turns)
        self._write(WorkerInput(turns=turns))

    def forget(self, matches: list[str]) -> None:
        self.matches -= len(matches)
        for match in matches:
            self.waiting.pop(match, None)
            self._sent.pop(match, None)
        self._suspects.difference_update(matches)
        if self._ready:
            self._write(WorkerInput(forget=matches))
        self.feed()

    async def launch(self) -> Loaded:
        spec = self._spec
        self._process = process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", *spec.arguments),
            stdin=PIPE,
            stdout=PIPE,
            stderr=spec.on_output and PIPE,
            env={**os.environ, **spec.variables, "PENCILPIT_URL": spec.url},
            limit=_LONGEST_LINE,
            start_new_session=True,  # Ctrl-C is for the command to act on.
        )
        if spec.on_output is not None and process.stderr is not None:
            self._relay = asyncio.create_task(_relay(process.stderr, spec.on_output))
        if not (line := await self._read()):
            return Loaded(failure=f"The bot's process {await self._end()} while loading")
        loaded = msgspec.json.decode(line, type=Loaded)
        if loaded.failure is None and spec.version not in (None, loaded.version):
            loaded.failure = "The bot's code has changed since it started; run the command again"
        if loaded.failure is None:
            spec.version = loaded.version
        else:
            await self._end()
        return loaded

    async def stop(self) -> None:
        if self._supervisor is not None:
            self._supervisor.cancel()
            await asyncio.wait([self._supervisor])
        await self._end()

    async def _supervise(self, deliver: Deliver) -> None:
        while True:
            if self._process is None:
                while not self.waiting:
                    self._wanted.clear()
                    await self._wanted.wait()
                if (failure := (await self.launch()).failure) is not None:
                    deliver([Decision(match, fault=failure) for match in self.waiting])
                    self.waiting.clear()
                    continue
            await self._listen(deliver)
            how = await self._end()
            if self._suspects.intersection(self._sent):
                deliver([Decision(each, fault=f"The bot's process {how}") for each in self._sent])
                self._suspects.difference_update(self._sent)
            else:
                self._suspects.update(self._sent)
                self.waiting = self._sent | self.waiting
            self._sent = {}

    async def _listen(self, deliver: Deliver) -> None:
        """Return when the worker has died or is idle."""
        self._write(WorkerInput(token=self._spec.token))
        self._ready = True
        self.feed()
        while True:
            try:
                async with asyncio.timeout(self._spec.idle_seconds):
                    line = await self._read()
            except TimeoutError:
                if self._sent:
                    continue
                return
            if not line:
                return
            decisions = _decisions(line)
            for decision in decisions:
                self._sent.pop(decision.match, None)
                self._suspects.discard(decision.match)
            deliver(decisions)
            self.feed()

    async def _read(self) -> bytes:
        assert self._process is not None and self._process.stdout is not None
        line = await self._process.stdout.readline()
        return line if line.endswith(b"\n") else b""

    def _write(self, orders: WorkerInput) -> None:
        assert self._process is not None and self._process.stdin is not None
        if not self._process.stdin.is_closing():
            self._process.stdin.write(msgspec.json.encode(orders) + b"\n")

    async def _end(self) -> str:
        """Say how the worker ended."""
        self._ready = False
        if (process := self._process) is None:
            return ""
        assert process.stdin is not None
        process.stdin.close()
        with suppress(TimeoutError):
            await asyncio.wait_for(process.wait(), EXIT_SECONDS)
        kill_group(process.pid)
        status = await process.wait()
        if self._relay is not None:
            await self._relay
        self._process = None
        return f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"


async def _relay(printed: asyncio.StreamReader, on_output: Callable[[str], object]) -> None:
    rest = b""
    while chunk := await printed.read(1 << 16):
        lines, newline, rest = (rest + chunk).rpartition(b"\n")
        if newline:
            on_output(lines.decode(errors="replace"))
    if rest:
        on_output(rest.decode(errors="replace"))
