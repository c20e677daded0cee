"""The last resort against a rule that no exception ends: abort its match, and start afresh.

Such a rule catches everything, or is inside C code that never lets Python handle a signal. A timer
of CPU time, which the guard keeps putting off, then runs out. Its handler is installed below
Python, through ctypes, so it runs even there. That may be unsafe for the interpreter, but the
process is lost already, and faulthandler ends it if the handler does not.
"""

import asyncio
import ctypes
import faulthandler
import logging
import os
import signal
import sys
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NoReturn, Self

from pencilpit.match.guard import give_up_on_running_call
from pencilpit.match.time_limits import Place

logger = logging.getLogger(__name__)

_LAST_SECONDS = 10
_AGAIN_SECONDS = 1


class Restart:
    """A `LastResort`. `abort` runs on an event loop of its own."""

    def __init__(
        self, abort: Callable[[Place], Awaitable[None]], start_afresh: Callable[[], NoReturn]
    ) -> None:
        self._abort = abort
        self._start_afresh = start_afresh

    def __enter__(self) -> Self:
        ctypes.CDLL(None).signal(signal.SIGPROF, _on_cpu_timer)
        return self

    def __exit__(self, *_: object) -> None:
        self.expect_tick(0)
        signal.signal(signal.SIGPROF, signal.SIG_DFL)

    def expect_tick(self, seconds: float) -> None:
        signal.setitimer(signal.ITIMER_PROF, seconds, _AGAIN_SECONDS)

    def __call__(self, place: Place) -> NoReturn:
        self.expect_tick(0)
        faulthandler.dump_traceback_later(_LAST_SECONDS, exit=True)
        try:
            if place.match:
                ThreadPoolExecutor().submit(asyncio.run, self._end_match(place)).result()
        finally:
            # A signal is blocked while its handler runs, and would stay so in the new program.
            # This handler may have started on top of another, such as the tick's.
            signal.pthread_sigmask(signal.SIG_SETMASK, [])
            self._start_afresh()

    async def _end_match(self, place: Place) -> None:
        try:
            await self._abort(place)
        except Exception as error:
            logger.error("Match %s could not be aborted: %s", place.match, error)


@ctypes.CFUNCTYPE(None, ctypes.c_int)  # type: ignore[untyped-decorator]
def _on_cpu_timer(_: int) -> None:
    give_up_on_running_call()


def restart_server(port: int) -> NoReturn:
    """A server that is its own worker becomes a new one, with the same process id and port."""
    # Whoever read where it serves may have stopped reading.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.execv(sys.executable, [*sys.orig_argv, "--port", str(port)])
