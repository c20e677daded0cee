"""A thinker made of worker processes, which knows how many matches they can serve in time."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import msgspec

from pencilpit_client.errors import BotError
from pencilpit_client.match import Match
from pencilpit_client.messages import Decision, Deliver, Loaded, TurnRequest, WorkerInput
from pencilpit_client.process import WorkerProcess
from pencilpit_client.worker import STUCK

MOST_OVERLAPPING = 32
"""The matches that one process serves at once, if its bot spends its turns awaiting."""
_BLOCKED_SHARE = 0.1
"""How much of its time a turn may lose while an async bot computes for its other matches."""
_TURNS_REMEMBERED = 200
_WARNING_SECONDS = 1.0
"""So long before a turn's time runs out, or else at half time, its worker counts as hung."""
_STUCK_SECONDS = 5.0
_STUCK_MOVES = 5
"""A bot may think on after a match's end for so many seconds, or times its move's time if less."""
_LAST_WORDS_SECONDS = 1.0
_YIELD_SHARE = 0.05
"""How much of its time a turn waits for thinking whose match is over."""
_LOADING_SECONDS = 600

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
    on_restart: Callable[[str], object] | None = None
    """Gets how a worker ended, if that was by itself and no turn is blamed for it."""
    idle_seconds: float | None = None
    """Start a worker only for a turn, and end one that has had no match for this long."""
    version: str | None = None
    """What the first worker loaded. Other code must not play under its rating."""


class Pool:
    """A match stays with one worker, where a class bot keeps its memory of it.

    A worker that dies or hangs is replaced. Turns that it had are asked again.
    """

    def __init__(self, spec: WorkerSpec, jobs: int = 1) -> None:
        self.spec = spec
        self.changed = asyncio.Event()
        """Set when `ready_share`, `capacity` or `failure` may have changed."""
        self._jobs = [_Job(spec, self.changed.set) for _ in range(jobs)]
        self._homes: dict[str, _Job] = {}

    @property
    def ready_share(self) -> float:
        """The share of the workers that could take a new match now."""
        return sum(job.is_ready for job in self._jobs) / len(self._jobs)

    @property
    def capacity(self) -> int:
        """How many matches can be held now, with no turn waiting for another."""
        return sum(job.width for job in self._jobs if job.is_ready)

    @property
    def failure(self) -> str | None:
        """Why a worker could not be replaced."""
        return next((job.failure for job in self._jobs if job.failure), None)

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
            self._home(turn.match).waiting[turn.match] = turn
        for job in self._jobs:
            job.feed()

    def tell(self, ended: Match) -> None:
        """Pass a match that is over on to a program. It must then be forgotten."""
        self._home(ended.id).write(WorkerInput(ended=[msgspec.Raw(msgspec.json.encode(ended))]))

    def forget(self, matches: list[str]) -> None:
        by_job: dict[_Job, list[str]] = {}
        for match in matches:
            if (job := self._homes.pop(match, None)) is not None:
                by_job.setdefault(job, []).append(match)
        for job, own in by_job.items():
            job.forget(own)

    async def stop(self) -> None:
        await asyncio.gather(*(job.stop() for job in self._jobs))

    def _home(self, match: str) -> "_Job":
        if (job := self._homes.get(match)) is None:
            job = min(self._jobs, key=lambda job: (not job.is_ready, job.matches / job.width))
            self._homes[match] = job
            job.matches += 1
        return job


class _Job:
    """One place in a pool, and the worker that fills it for now."""

    def __init__(self, spec: WorkerSpec, on_change: Callable[[], object]) -> None:
        self.matches = 0
        self.waiting: dict[str, TurnRequest] = {}
        self.width = 1
        """How many matches the worker can serve at once."""
        self.failure: str | None = None
        self._spec = spec
        self._on_change = on_change
        self._sent: dict[str, TurnRequest] = {}
        self._alarms: dict[str, asyncio.TimerHandle] = {}
        """At most one for each turn that was sent. They go with its answer."""
        self._late: set[str] = set()
        """The turns that were sent, and whose time is nearly or wholly up."""
        self._stale: set[str] = set()
        """The turns that were sent, and whose matches are over."""
        self._suspects: set[str] = set()
        """The turns that a worker had when it died. They go one at a time, to find the cause."""
        self._widths: deque[int] = deque(maxlen=_TURNS_REMEMBERED)
        self._awaits = False
        self._process: WorkerProcess | None = None
        self._loaded = False
        self._wanted = asyncio.Event()
        self._supervisor: asyncio.Task[None] | None = None

    @property
    def is_ready(self) -> bool:
        return self._loaded and not self._late and not self._stale

    def start(self, deliver: Deliver) -> None:
        self._deliver = deliver
        self._supervisor = asyncio.create_task(self._supervise())

    def feed(self) -> None:
        if not self.waiting:
            return
        if not self._loaded:
            self._wanted.set()
            return
        if not self._suspects:
            turns = list(self.waiting.values())
            self.waiting.clear()
        elif not self._sent:
            turns = [self.waiting.pop(next(iter(self.waiting)))]
        else:
            return
        for turn in turns:
            self._sent[turn.match] = turn
            warning = min(_WARNING_SECONDS, turn.seconds / 2)
            self._set_alarm(turn.match, turn.deadline - warning - time.monotonic(), self._on_late)
        self.write(WorkerInput(token=self._spec.token, turns=turns))
        self._hurry()

    def forget(self, matches: list[str]) -> None:
        self.matches -= len(matches)
        for match in matches:
            self.waiting.pop(match, None)
            if (turn := self._sent.get(match)) is not None:
                self._stale.add(match)
                grace = max(_LAST_WORDS_SECONDS, min(_STUCK_SECONDS, _STUCK_MOVES * turn.seconds))
                self._set_alarm(match, grace, self._on_stuck)
                self._on_change()
        self._suspects.difference_update(matches)
        self.write(WorkerInput(forget=matches))
        self._hurry()
        self.feed()

    def write(self, message: WorkerInput) -> None:
        if self._loaded and self._process is not None:
            self._process.write(msgspec.json.encode(message))

    async def launch(self) -> Loaded:
        spec = self._spec
        variables = {**spec.variables, "PENCILPIT_URL": spec.url}
        if spec.token is not None:
            variables["PENCILPIT_TOKEN"] = spec.token
        self._process = await WorkerProcess.start(spec.arguments, variables, spec.on_output)
        try:
            async with asyncio.timeout(_LOADING_SECONDS):
                line = await self._process.read()
        except TimeoutError:
            await self._end()
            return Loaded(failure=f"The bot was still loading after {_LOADING_SECONDS} s")
        if not line:
            return Loaded(failure=f"The bot's process {await self._end()} while loading")
        loaded = msgspec.json.decode(line, type=Loaded)
        if loaded.failure is None and spec.version not in (None, loaded.version):
            loaded.failure = "The bot's code has changed since it started; run the command again"
        if loaded.failure is None:
            spec.version, self._loaded = loaded.version, True
            self._on_change()
        else:
            await self._end()
        return loaded

    async def stop(self) -> None:
        if self._supervisor is not None:
            self._supervisor.cancel()
            await asyncio.wait([self._supervisor])
        await self._end()

    async def _supervise(self) -> None:
        while True:
            if self._process is None:
                while not self.waiting and (self._spec.idle_seconds or self.failure):
                    self._wanted.clear()
                    await self._wanted.wait()
                self.failure = (await self.launch()).failure
                if self.failure is not None:
                    self._on_change()
                    failed, self.waiting = self.waiting, {}
                    self._deliver([Decision(match, fault=self.failure) for match in failed])
                    continue
            has_died = await self._listen()
            how = await self._end()
            lost = {match: turn for match, turn in self._sent.items() if match not in self._stale}
            if self._suspects.intersection(lost):
                self._deliver([Decision(each, fault=f"The bot's process {how}") for each in lost])
                self._suspects.difference_update(lost)
            else:
                self._suspects.update(lost)
                self.waiting = lost | self.waiting
                if has_died and self._spec.on_restart:
                    self._spec.on_restart(how)
            for each in (self._sent, self._late, self._stale):
                each.clear()

    async def _listen(self) -> bool:
        """Return when the worker is done with. True if it has died, and that is news."""
        assert self._process is not None
        self.feed()
        while self._loaded:
            try:
                async with asyncio.timeout(self._spec.idle_seconds):
                    line = await self._process.read()
            except TimeoutError:
                if self.matches:
                    continue
                return False
            if not line:
                return self._loaded
            decisions = _decisions(line)
            for decision in decisions:
                self._answered(decision)
            self._deliver(decisions)
            self.feed()
        return False

    def _answered(self, decision: Decision) -> None:
        match = decision.match
        if (turn := self._sent.pop(match, None)) is None:
            return
        self._alarms.pop(match).cancel()
        self._suspects.discard(match)
        if decision.last:
            self._loaded = False
        if match in self._late or match in self._stale or decision.last:
            self._late.discard(match)
            self._stale.discard(match)
            self._on_change()
        if decision.blocked is not None:
            self._weigh(turn, decision.blocked)

    def _weigh(self, turn: TurnRequest, blocked: float) -> None:
        """`async def` proves nothing: turns overlap only while the bot really awaits."""
        self._awaits |= blocked < (time.monotonic() - turn.received) / 2
        fits = int(min(MOST_OVERLAPPING, turn.seconds * _BLOCKED_SHARE / max(blocked, 1e-6)))
        self._widths.append(1 << max(0, fits.bit_length() - 1))
        if self._awaits and self.width != (width := min(self._widths)):
            self.width = width
            self._on_change()

    def _set_alarm(self, match: str, seconds: float, ring: Callable[[str], object]) -> None:
        if (earlier := self._alarms.get(match)) is not None:
            earlier.cancel()
        self._alarms[match] = asyncio.get_running_loop().call_later(seconds, ring, match)

    def _on_late(self, match: str) -> None:
        self._late.add(match)
        self._on_change()

    def _hurry(self) -> None:
        """Have thinking that can no longer count give way to turns that can."""
        if self._stale and (live := self._sent.keys() - self._stale):
            seconds = _YIELD_SHARE * min(self._sent[match].seconds for match in live)
            asyncio.get_running_loop().call_later(seconds, self._interrupt)

    def _interrupt(self) -> None:
        if self._stale:
            self.write(WorkerInput(interrupt=list(self._stale)))

    def _on_stuck(self, match: str) -> None:
        self.write(WorkerInput(stuck=match))
        self._set_alarm(match, _LAST_WORDS_SECONDS, self._on_silent)

    def _on_silent(self, match: str) -> None:
        """Native code that keeps the interpreter's lock cannot even be asked where it is."""
        assert self._process is not None
        self._process.kill()
        self._loaded = False
        self._deliver([Decision(match, fault=STUCK)])

    async def _end(self) -> str:
        """Say how the worker ended."""
        self._loaded = False
        self._on_change()
        while self._alarms:
            self._alarms.popitem()[1].cancel()
        if self._process is None:
            return ""
        how = await self._process.end()
        self._process = None
        return how
