"""A worker process, as its pool sees it: lines in, lines out, and an exit."""

import asyncio
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from subprocess import PIPE
from typing import Self, cast

from pencilpit_client.worker import EXIT_SECONDS, kill_group

_DRAIN_SECONDS = 0.1
"""How long the pipes may stay open after the exit. A bot's child can hold them for ever."""


class WorkerProcess(asyncio.SubprocessProtocol):
    def __init__(self, on_output: Callable[[str], object] | None) -> None:
        self._on_output = on_output
        self._lines: asyncio.Queue[bytes] = asyncio.Queue()
        self._unfinished = {1: bytearray(), 2: bytearray()}
        self._closed = asyncio.Event()

    @classmethod
    async def start(
        cls,
        arguments: Sequence[str],
        variables: Mapping[str, str],
        on_output: Callable[[str], object] | None,
    ) -> Self:
        _, process = await asyncio.get_running_loop().subprocess_exec(
            lambda: cls(on_output),
            *(sys.executable, "-P", "-m", *arguments),
            stdin=PIPE,
            stdout=PIPE,
            stderr=on_output and PIPE,
            env={**os.environ, **variables},
            start_new_session=True,  # Ctrl-C is for the command to act on.
        )
        return process

    async def read(self) -> bytes:
        """The next line, or nothing once the process has ended."""
        return await self._lines.get()

    def write(self, line: bytes) -> None:
        if not self._stdin.is_closing():
            self._stdin.write(line + b"\n")

    def kill(self) -> None:
        kill_group(self._transport.get_pid())

    async def end(self) -> str:
        """Let it exit, or else make it. Says how it ended."""
        self._stdin.close()
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._closed.wait(), EXIT_SECONDS)
        finally:
            if not self._closed.is_set():
                self.kill()
        await self._closed.wait()
        status = self._transport.get_returncode() or 0
        return f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.SubprocessTransport, transport)
        self._stdin = cast(asyncio.WriteTransport, self._transport.get_pipe_transport(0))

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        last, newline, rest = data.rpartition(b"\n")
        if newline:
            self._pass_on(fd, bytes(self._unfinished[fd]) + last)
            self._unfinished[fd].clear()
        self._unfinished[fd] += rest

    def process_exited(self) -> None:
        self.kill()  # What it has started.
        asyncio.get_running_loop().call_later(_DRAIN_SECONDS, self._transport.close)

    def connection_lost(self, error: Exception | None) -> None:
        if self._unfinished[2]:
            self._pass_on(2, bytes(self._unfinished[2]))
        self._transport.close()
        self._lines.put_nowait(b"")
        self._closed.set()

    def _pass_on(self, fd: int, lines: bytes) -> None:
        if fd == 1:
            for line in lines.split(b"\n"):
                self._lines.put_nowait(line)
        elif self._on_output is not None:
            self._on_output(lines.decode(errors="replace"))
