"""The lanes' processes, as the referee sees them.

A lane ends its bots when its socket closes, which happens however the referee ends.
"""

import gc
import os
import selectors
import signal
import socket
import sys
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from time import monotonic
from typing import NoReturn, Self

from pencilpit.local.descendants import adopt_orphans, kill_orphans
from pencilpit.local.lane import Lane
from pencilpit.local.messages import LaneSetup, Link, Loads, Order, Played
from pencilpit.match.guard import rule_time_limit
from pencilpit_client.errors import PencilpitError

_EXIT_SECONDS = 5
_LONGEST_LINE = 1 << 16


class Lanes:
    """Enter it before any thread has started. `on_output` gets what bots print, in whole lines.

    A spare lane starts its bots only when it is woken, and is used only if they load as before.
    """

    def __init__(
        self, setup: LaneSetup, count: int, spares: int, on_output: Callable[[str], object]
    ) -> None:
        self._counts = count, spares
        self._in_use: list[Link[Loads | Played]] = []
        self._asleep: list[Link[Loads | Played]] = []
        self._versions: dict[str, str] = {}
        self._setup = setup
        self._on_output = on_output
        self._links: list[Link[Loads | Played]] = []
        self._pids: list[int] = []
        self._unfinished: dict[int, bytes] = {}
        """By the pipe of a bot's stderr, what it has printed since its last newline."""

    def __enter__(self) -> Self:
        pipes = {player: os.pipe() for player in self._setup.sources}
        self._unfinished = {reading: b"" for reading, _ in pipes.values()}
        logs = {player: writing for player, (_, writing) in pipes.items()}
        count, spares = self._counts
        gc.freeze()  # Or each lane would walk, and so copy, all that has been imported.
        for number in range(count + spares):
            own, theirs = socket.socketpair()
            self._links.append(Link(own, Loads | Played))
            if (pid := os.fork()) == 0:
                self._be_a_lane(Link(theirs, Order), logs, is_spare=number >= count)
            self._pids.append(pid)
            theirs.close()
            own.setblocking(False)
        self._in_use, self._asleep = self._links[:count], self._links[count:]
        self._selector = selectors.DefaultSelector()
        for link in self._links:
            self._selector.register(link.socket, selectors.EVENT_READ, link)
        for reading, writing in pipes.values():
            os.close(writing)
            self._selector.register(reading, selectors.EVENT_READ)
        return self

    def __exit__(self, *exception: object) -> None:
        for link in self._links:
            with suppress(OSError):
                link.socket.shutdown(socket.SHUT_WR)
        running, deadline = set(self._links), monotonic() + _EXIT_SECONDS
        try:
            while running and monotonic() < deadline:
                for link in self._select(deadline - monotonic()):
                    try:
                        link.receive()
                    except EOFError:
                        running.remove(link)
                        self._selector.unregister(link.socket)
            self._select(0)
        finally:
            self._selector.close()
            for link, pid in zip(self._links, self._pids, strict=True):
                link.socket.close()
                if link in running:
                    os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, 0)
            for pipe in list(self._unfinished):
                self._end_output(pipe)

    @property
    def count(self) -> int:
        return len(self._in_use)

    def send(self, lane: int, order: Order) -> None:
        self._in_use[lane].put(order)

    def wake_spares(self) -> None:
        while self._asleep:
            self._asleep.pop().put(Order())

    def receive(self, seconds: float) -> list[Loads | Played]:
        """Send what is due, and wait that long at most for reports."""
        try:
            for link in self._links:
                link.flush()
            if any(link.unsent for link in self._links):
                seconds = min(seconds, 0.001)
            return [report for link in self._select(seconds) for report in self._reports(link)]
        except EOFError:
            raise PencilpitError("A process of the referee has died") from None

    def _reports(self, link: Link[Loads | Played]) -> list[Loads | Played]:
        reports = link.receive()
        if reports and isinstance(loads := reports[0], Loads):
            if link not in self._in_use:
                if loads.versions == self._versions:
                    self._in_use.append(link)
                return []
            self._versions = loads.versions
        return reports

    def _select(self, seconds: float) -> list[Link[Loads | Played]]:
        links = []
        for key, _ in self._selector.select(seconds):
            if key.data is not None:
                links.append(key.data)
            elif printed := os.read(key.fd, _LONGEST_LINE):
                lines, newline, rest = (self._unfinished[key.fd] + printed).rpartition(b"\n")
                if not newline and len(rest) >= _LONGEST_LINE:
                    lines, newline, rest = rest, b"\n", b""
                self._unfinished[key.fd] = rest
                if newline:
                    self._on_output(lines.decode(errors="replace"))
            else:
                self._selector.unregister(key.fd)
                self._end_output(key.fd)
        return links

    def _end_output(self, pipe: int) -> None:
        os.close(pipe)
        if rest := self._unfinished.pop(pipe):
            self._on_output(rest.decode(errors="replace"))

    def _be_a_lane(self, link: Link[Order], logs: Mapping[str, int], is_spare: bool) -> NoReturn:
        try:
            os.setsid()  # Ctrl-C is for the referee to act on.
            for each in self._links:
                each.socket.close()
            for pipe in self._unfinished:
                os.close(pipe)
            os.dup2(2, 1)  # What a plugin prints is no part of the result.
            while is_spare and not link.receive():
                pass
            adopt_orphans()
            lane = Lane(self._setup, link, logs)
            try:
                with suppress(EOFError), rule_time_limit():
                    lane.run()
            finally:
                lane.close()
                kill_orphans()
        except EOFError:
            pass
        except BaseException:
            traceback.print_exc()
        finally:
            with suppress(Exception):
                sys.stdout.flush()
            os._exit(0)
