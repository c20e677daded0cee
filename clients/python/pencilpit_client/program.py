"""A bot in any language: it reads a Match as a line of JSON, and writes a move as one."""

import atexit
import subprocess
import sys
import threading
from contextlib import suppress
from typing import IO, Any

import msgspec

from pencilpit_client.errors import BotError
from pencilpit_client.match import Match
from pencilpit_client.source import Source

_SILENCE_SECONDS = 5
_EXIT_SECONDS = 1
_SILENCE = (
    "The program has not answered yet. It must write each move as one line of JSON, "
    "and then flush its output."
)


class Program:
    """A `play` function. The program starts at the first turn, and again if it exits."""

    def __init__(self, source: Source) -> None:
        self._command = source.command
        self._process: subprocess.Popen[bytes] | None = None
        atexit.register(self._stop)

    def __call__(self, match: Match) -> Any:
        line = msgspec.json.encode(match) + b"\n"
        if self._process is not None:
            # One that answers a single turn and exits is slow, but not wrong.
            with suppress(EOFError):
                return _ask(self._process, line)
            if status := self._stop():
                raise BotError(_exited(status))
        hint = threading.Timer(_SILENCE_SECONDS, print, (_SILENCE,), {"file": sys.stderr})
        hint.daemon = True
        hint.start()
        try:
            return _ask(self._start(), line)
        except EOFError:
            raise BotError(_exited(self._stop())) from None
        finally:
            hint.cancel()

    def _start(self) -> "subprocess.Popen[bytes]":
        try:
            self._process = subprocess.Popen(
                self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE
            )
        except OSError as error:
            raise BotError(f"Cannot run {self._command[0]}: {error.strerror}") from None
        return self._process

    def _stop(self) -> int:
        if (process := self._process) is None:
            return 0
        self._process = None
        try:
            process.communicate(timeout=_EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
        return process.wait()


def _ask(process: "subprocess.Popen[bytes]", line: bytes) -> Any:
    assert process.stdin is not None and process.stdout is not None
    with suppress(OSError):  # If it has exited, what it wrote first still counts.
        process.stdin.write(line)
        process.stdin.flush()
    return _read_move(process.stdout)


def _read_move(output: IO[bytes]) -> Any:
    for line in output:
        text = line.decode("utf-8-sig", errors="replace").strip()
        try:
            return msgspec.json.decode(text)
        except (ValueError, RecursionError):
            if text.startswith("{"):
                raise BotError(f"The program's move is not JSON: {text[:200]}") from None
            print(text, file=sys.stderr)
    raise EOFError


def _exited(status: int) -> str:
    return f"The program exited with status {status}, and wrote no move"
