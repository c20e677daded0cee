"""A bot's process on pipes that never block, so that one loop can talk to many.

Whatever must wait is a generator of `Steps`. It yields the time by which it must be resumed, and
is resumed sooner when the process has written something. `Child.run` does that for one process.
"""

import os
import select
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import suppress
from time import monotonic, sleep
from typing import TypeAlias, TypeVar

from pencilpit_client.errors import BotError

if sys.platform == "win32":
    import _winapi
    import msvcrt
else:
    import fcntl
    import termios

T = TypeVar("T")

Steps: TypeAlias = Generator[float, None, T]

CAN_SEE_READING = sys.platform != "win32"
"""Whether `Child.drained` can tell that the process has read its input."""

_CHUNK = 1 << 16
_LONGEST_LINE = 1 << 22
_CHECK_SECONDS = 0.5
"""Between looks at whether it has exited. A child of its own may keep the pipe from saying so."""
_GLANCE_SECONDS = 0.001
_LONGEST_GLANCE_SECONDS = 0.02


class Exited(Exception):
    """The process has closed its output, and all of that has been read."""


class Child:
    """It may be launched again once it has stopped.

    With `log`, a file descriptor for its stderr, it leads a session of its own, and whatever it
    has started in its process group ends with it.
    """

    def __init__(
        self, command: Sequence[str], env: Mapping[str, str] | None = None, log: int | None = None
    ) -> None:
        self.lines: deque[bytes] = deque()
        """Received and not yet taken."""
        self.heard_at = 0.0
        """When the latest of them came, by `time.monotonic`."""
        self.output = -1
        """The file descriptor to watch, or -1 when there is nothing more to hear."""
        self.on_output_change: Callable[[int, int], object] = lambda old, new: None
        self.passes_on_lines = True
        """Whether `stop` logs the lines that are left. An answer that nobody awaits is no news."""
        self.process: subprocess.Popen[bytes] | None = None
        self._command = command
        self._env = env
        self._log = log
        self._input = -1
        self._unsent = b""
        self._rest = b""
        self._check_at = 0.0

    def launch(self) -> None:
        self.process = process = self._spawn()
        assert process.stdin is not None and process.stdout is not None
        self._input = process.stdin.fileno()
        self._watch(process.stdout.fileno())
        if sys.platform != "win32":
            os.set_blocking(self._input, False)
            os.set_blocking(self.output, False)

    def write(self, data: bytes) -> None:
        """What does not fit in the pipe goes later, while something is waited for."""
        if self._unsent:
            data = self._unsent + data
        try:
            self._unsent = data[os.write(self._input, data) :]
        except BlockingIOError:
            self._unsent = data
        except OSError:
            self._unsent = b""  # It has exited, but what it wrote first still counts.

    def receive(self, now: float) -> None:
        """Take in what the process has written, if anything."""
        if self.output < 0:
            return
        try:
            if sys.platform == "win32":
                if not _winapi.PeekNamedPipe(msvcrt.get_osfhandle(self.output))[0]:
                    return
            data = os.read(self.output, _CHUNK)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        self.heard_at = now
        if not data:
            self._end_output()
            return
        if self._rest:
            data, self._rest = self._rest + data, b""
        self.lines += data.splitlines()
        if data[-1] not in b"\r\n" and len(self.lines[-1]) < _LONGEST_LINE:
            self._rest = self.lines.pop()

    def wait(self, until: float) -> Steps[bool]:
        """Until there are `lines`. False if the time comes first. Raises `Exited`."""
        while not self.lines and (wake_at := self.due(until)) is not None:
            yield wake_at
        return bool(self.lines)

    def due(self, until: float) -> float | None:
        """One step of `wait`: when to look again, or None if the waiting is over."""
        if self.heard_at >= until:
            return None  # Or one that writes without end would never be late.
        if (now := monotonic()) >= self._check_at or now >= until:
            self._check_at = now + _CHECK_SECONDS
            has_exited = self.process is None or self.process.poll() is not None
            self.receive(now)
            if has_exited and not self.lines:
                self._end_output()
            if self.lines:
                return None
        if self.output < 0:
            raise Exited
        if now >= until:
            return None
        if self._unsent:
            self.write(b"")
            return now + _GLANCE_SECONDS
        return until if until < self._check_at else self._check_at

    def send_signal(self, number: int) -> None:
        if self.process is not None:
            self.process.send_signal(number)

    def drained(self, until: float, sooner: Callable[[], object]) -> Steps[bool]:
        """Until it has read all that it was sent, and all that it wrote before is in `lines`.

        False if it exits, the time comes or `sooner` holds. That is asked at every look.
        """
        began = monotonic()
        while True:
            if self._unsent:
                self.write(b"")
            done = not (self._unsent or self._unread())
            self.receive(now := monotonic())
            if sooner() or not (done or (self.output >= 0 and now < until)):
                return False
            if done:
                return True
            yield now + min(max((now - began) / 8, _GLANCE_SECONDS), _LONGEST_GLANCE_SECONDS)

    def log(self, line: bytes) -> None:
        """Pass on a line that is no part of the protocol, as if it had gone to stderr."""
        if self._log is None:
            print(line.decode(errors="replace"), file=sys.stderr)
        else:
            with suppress(OSError):
                os.write(self._log, line[:_CHUNK] + b"\n")

    def stop(self, patience: float = 0) -> Steps[int]:
        """Close its input, give it that many seconds to exit, and return its exit status."""
        if (process := self.process) is None:
            return 0
        assert process.stdin is not None and process.stdout is not None
        began = monotonic()
        if patience:
            self._input = -1
            process.stdin.close()
        while process.poll() is None and (now := monotonic()) < began + patience:
            self._log_lines()
            yield now + min(max((now - began) / 8, _GLANCE_SECONDS), _LONGEST_GLANCE_SECONDS)
        status = self._kill(process)
        self.receive(monotonic())
        self._end_output()
        self._log_lines()
        process.stdin.close()
        process.stdout.close()
        self.process, self._input, self._unsent = None, -1, b""
        return status

    def run(self, steps: Steps[T]) -> T:
        """Block until the steps are done."""
        try:
            while True:
                seconds = max(0.0, next(steps) - monotonic())
                if sys.platform == "win32" or self.output < 0:
                    sleep(min(seconds, _GLANCE_SECONDS))
                else:
                    poll = select.poll()
                    poll.register(self.output, select.POLLIN)
                    poll.poll(seconds * 1000)
                self.receive(monotonic())
        except StopIteration as done:
            result: T = done.value
            return result

    def _spawn(self) -> subprocess.Popen[bytes]:
        try:
            return subprocess.Popen(
                self._command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                env=self._env,
                bufsize=0,
                start_new_session=self._log is not None,
            )
        except OSError as error:
            raise BotError(f"Cannot run {self._command[0]}: {error.strerror}") from None

    def _kill(self, process: subprocess.Popen[bytes]) -> int:
        if self._log is not None and sys.platform != "win32":
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        return process.wait()

    def _unread(self) -> int:
        if sys.platform == "win32":
            return 0
        count = fcntl.ioctl(self._input, termios.FIONREAD, bytes(4))
        return int.from_bytes(count, sys.byteorder)

    def _log_lines(self) -> None:
        for line in self.lines if self.passes_on_lines else ():
            self.log(line)
        self.lines.clear()

    def _end_output(self) -> None:
        if self._rest:
            self.lines.append(self._rest)
        self._rest = b""
        self._watch(-1)

    def _watch(self, output: int) -> None:
        if output != self.output:
            self.on_output_change(self.output, output)
            self.output = output


def how_it_ended(status: int) -> str:
    return f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
