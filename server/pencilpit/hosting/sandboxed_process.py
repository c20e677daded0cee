"""One sandbox while it runs. A thread takes its stderr, accepts its calls and watches its use."""

import os
import select
import signal
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from time import monotonic

from pencilpit.hosting.bubblewrap import HeldStart, set_rlimits
from pencilpit.hosting.cgroups import Cgroup
from pencilpit.hosting.limits import Limits
from pencilpit.hosting.loopback import listen_inside
from pencilpit.hosting.output import Output
from pencilpit.hosting.usage import holds_more_than

_WATCH_SECONDS = 0.1
_MOST_CONNECTIONS = 16
_END_SECONDS = 5
_KILLED_BY = 128
"""bubblewrap exits with this plus the number of the signal that killed its command."""


class SandboxedProcess:
    """Raises `OSError` if any limit cannot be set, and then nothing has run.

    It dies with the thread that starts it. `serve` gets each connection to its loopback.
    """

    def __init__(
        self,
        held: HeldStart,
        cgroup: Cgroup | None,
        core: int | None,
        limits: Limits,
        output: Output,
        serve: Callable[[socket.socket], object] | None,
    ) -> None:
        self.process = held.process
        self.breach: str | None = None
        """The limit for which it was killed, as in "used more than ..."."""
        self._cgroup = cgroup
        self._limits = limits
        self._output = output
        self._serve = serve
        self._listener: socket.socket | None = None
        self._connections = threading.Semaphore(_MOST_CONNECTIONS)
        self._thread = threading.Thread(target=self._attend, name="sandbox", daemon=True)
        self._pid = 0
        try:
            self._pid = pid = held.first_pid()
            set_rlimits(pid, limits, cgroup is not None)
            if serve is not None:
                self._listener = listen_inside(pid)
            if core is not None:
                os.sched_setaffinity(pid, {core})
            held.release(pid)
            self._thread.start()
        except BaseException:
            self.end()
            self.close_pipes()
            raise
        finally:
            held.close()

    def pause(self) -> None:
        self._signal(signal.SIGSTOP)

    def resume(self) -> None:
        self._signal(signal.SIGCONT)

    def spend_output(self, size: int) -> None:
        self._output.spent += size
        if self._output.spent > self._limits.output_mb << 20:
            self._kill_for(f"printed more than {self._limits.output_mb} MB")

    def end(self) -> int:
        """Kill all that is left of it, and return its exit status, which is minus a signal."""
        self._kill()
        if self._thread.is_alive():
            self._thread.join(_END_SECONDS)
        self._signal(signal.SIGKILL)
        status = self.process.wait()
        if self._listener is not None:
            self._listener.close()
        if self._cgroup is not None:
            if status and self._cgroup.ran_out_of_memory():
                self.breach = self.breach or self._out_of_memory
            self._cgroup.remove()
        return _KILLED_BY - status if 0 < status - _KILLED_BY < signal.NSIG else status

    def close_pipes(self) -> None:
        for pipe in (self.process.stdin, self.process.stdout, self.process.stderr):
            assert pipe is not None
            pipe.close()

    @property
    def _out_of_memory(self) -> str:
        return f"used more than {self._limits.memory_mb} MB of memory"

    def _signal(self, number: int) -> None:
        if self.process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, number)

    def _kill(self) -> None:
        """From the inside out, so that bubblewrap reaps it and leaves no orphan."""
        if self._pid and self.process.returncode is None:
            with suppress(ProcessLookupError):
                os.kill(self._pid, signal.SIGKILL)
                os.kill(self.process.pid, signal.SIGCONT)

    def _kill_for(self, breach: str) -> None:
        self.breach = self.breach or breach
        self._kill()

    def _attend(self) -> None:
        """Until every process has closed its stderr. The first never does while it lives."""
        assert self.process.stderr is not None
        stderr, poll = self.process.stderr.fileno(), select.poll()
        poll.register(stderr, select.POLLIN)
        if self._listener is not None:
            poll.register(self._listener, select.POLLIN)
        watch_at = monotonic() + _WATCH_SECONDS
        while True:
            for fd, _ in poll.poll(None if self._cgroup else _WATCH_SECONDS * 1000):
                if fd != stderr:
                    self._accept()
                elif printed := os.read(stderr, 1 << 16):
                    self._output.keep(printed)
                    self.spend_output(len(printed))
                else:
                    return
            if self._cgroup is None and monotonic() >= watch_at:
                if holds_more_than(self._pid, self._limits.memory_mb << 20):
                    self._kill_for(self._out_of_memory)
                watch_at = monotonic() + _WATCH_SECONDS

    def _accept(self) -> None:
        assert self._listener is not None
        with suppress(OSError):
            connection = self._listener.accept()[0]
            if self._connections.acquire(blocking=False):
                threading.Thread(target=self._converse, args=(connection,), daemon=True).start()
            else:
                connection.close()

    def _converse(self, connection: socket.socket) -> None:
        assert self._serve is not None
        try:
            self._serve(connection)
        finally:
            self._connections.release()
