"""A bot's process on pipes, which gets a fresh sandbox each time that it is launched."""

import subprocess
from itertools import islice
from time import monotonic

from pencilpit.hosting.output import Output
from pencilpit.hosting.sandbox import Job, Sandbox
from pencilpit.hosting.sandboxed_process import SandboxedProcess
from pencilpit_client.child import Child
from pencilpit_client.errors import BotError

_LEAST_FOR_A_LINE = 64
"""Bytes of the limit on output. Each line has to be read as a possible move, however short."""


class SandboxedChild(Child):
    def __init__(self, sandbox: Sandbox, job: Job) -> None:
        super().__init__(job.command)
        self.printed = Output()
        self.asked_at = 0.0
        """When it was last sent the end of a line."""
        self._sandbox = sandbox
        self._job = job
        self._latest: SandboxedProcess | None = None

    @property
    def breach(self) -> str | None:
        """Once it is killed for passing a limit it is not launched again, until `forget`."""
        return None if self._latest is None else self._latest.breach

    def forget(self) -> None:
        """Once it has stopped, for the next match."""
        self.printed, self._latest = Output(), None

    def pause(self) -> None:
        if self._latest is not None:
            self._latest.pause()

    def resume(self) -> None:
        if self._latest is not None:
            self._latest.resume()

    def write(self, data: bytes) -> None:
        if data.endswith(b"\n"):
            self.asked_at = monotonic()
        super().write(data)

    def receive(self, now: float) -> None:
        before = len(self.lines)
        super().receive(now)
        if self._latest is not None and len(self.lines) > before:
            sizes = (max(len(line), _LEAST_FOR_A_LINE) for line in islice(self.lines, before, None))
            self._latest.spend_output(sum(sizes))

    def log(self, line: bytes) -> None:
        self.printed.keep(line + b"\n")

    def _spawn(self) -> subprocess.Popen[bytes]:
        if self.breach is not None:
            raise BotError(f"The bot {self.breach}")
        self._latest = self._sandbox.start(self._job, self.printed)
        return self._latest.process

    def _kill(self, process: subprocess.Popen[bytes]) -> int:
        assert self._latest is not None and process.stderr is not None
        with process.stderr:
            return self._latest.end()
