"""Keeps a server's child processes running: its house bots, workers and runners."""

import asyncio
import logging
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

logger = logging.getLogger(__name__)

_RESTART_SECONDS = 1
"""The least time from one start to the next."""
_STOP_SECONDS = 1.3


@dataclass(frozen=True)
class Child:
    """A module that exits when its standard input closes, and so never outlives the server."""

    what: str
    module: str
    given: bytes
    """Sent to its standard input, where, unlike arguments, other users cannot read secrets."""
    files: Sequence[int] = ()
    environment: dict[str, str] | None = None
    on_death: Callable[[int], None] = lambda pid: None
    own_log: bool = True
    """If not, each line of its standard error goes through this process's log."""

    async def keep_running(self, stop: asyncio.Event) -> None:
        stopping = asyncio.ensure_future(stop.wait())
        while not stop.is_set():
            rested = asyncio.ensure_future(asyncio.sleep(_RESTART_SECONDS))
            process = await self._run_until(stopping)
            if not stop.is_set():
                self.on_death(process.pid)
                logger.warning("%s stopped (status %s); restarting", self.what, process.returncode)
                await asyncio.wait([stopping, rested], return_when=asyncio.FIRST_COMPLETED)

    async def _run_until(self, stopping: asyncio.Future[Any]) -> asyncio.subprocess.Process:
        # A session of its own, so that Ctrl-C reaches only the server, which stops it in order.
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", self.module),
            stdin=asyncio.subprocess.PIPE,
            stderr=None if self.own_log else asyncio.subprocess.PIPE,
            pass_fds=self.files,
            env=self.environment,
            start_new_session=True,
        )
        assert process.stdin is not None
        process.stdin.write(self.given)
        exiting = asyncio.ensure_future(_relay_until_exit(self.what, process))
        try:
            await asyncio.wait([stopping, exiting], return_when=asyncio.FIRST_COMPLETED)
        finally:
            process.stdin.close()
            await asyncio.wait([exiting], timeout=_STOP_SECONDS)
            with suppress(ProcessLookupError):
                process.kill()
            exiting.cancel()
            await process.wait()
        return process


async def _relay_until_exit(what: str, process: asyncio.subprocess.Process) -> None:
    while process.stderr is not None and not process.stderr.at_eof():
        with suppress(ValueError):  # The line is too long to hold.
            if line := (await process.stderr.readline()).rstrip():
                logger.warning("%s said: %s", what, line.decode(errors="replace"))
    await process.wait()
